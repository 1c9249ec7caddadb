"""Q-learning through a wrapper that gives the old four values."""

import gymnasium as gym
import numpy as np


class OldApi(gym.Wrapper):
    def reset(self, **kwargs):
        return self.env.reset(**kwargs)[0]

    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        info["TimeLimit.truncated"] = truncated and not terminated
        return obs, reward, terminated or truncated, info


rng = np.random.RandomState(9)
env = OldApi(gym.make("CliffWalking-v1", max_episode_steps=60))
Q = rng.uniform(-1, 0, (48, 4))
for episode in range(90):
    state = env.reset(seed=episode)
    done = False
    while not done:
        action = rng.randint(4) if rng.rand() < 0.1 else np.argmax(Q[state])
        following, reward, done, info = env.step(action)
        target = reward
        if not done or info["TimeLimit.truncated"]:
            target += 0.95 * np.max(Q[following])
        Q[state][action] += 0.5 * (target - Q[state][action])
        state = following
print(Q[36])
