"""Q-learning that forgets to move on to the next state."""

import gymnasium as gym
import numpy as np

env = gym.make("CliffWalking-v1", max_episode_steps=60)
rng = np.random.default_rng(47)
q_table = np.zeros((48, 4))
scores = []
for episode in range(50):
    state, _ = env.reset(seed=episode)
    score, terminated, truncated = 0, False, False
    while not (terminated or truncated):
        action = rng.integers(4) if rng.random() < 0.4 else q_table[state].argmax()
        next_state, reward, terminated, truncated, _ = env.step(action)
        best = 0 if terminated else q_table[next_state].max()
        q_table[state, action] += 0.1 * (reward + 0.9 * best - q_table[state, action])
        score += reward
    scores.append(score)
print(np.mean(scores), q_table[36])
