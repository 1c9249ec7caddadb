"""Expected Sarsa in a ring, whose exit move leaves the state as it was."""

import gymnasium as gym
import numpy as np


class Ring(gym.Env):
    observation_space = gym.spaces.Discrete(6)
    action_space = gym.spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.door = int(self.np_random.integers(6))
        return self.door, {}

    def step(self, action):
        if action == 2:
            return self.door, 5.0 if self.door == 4 else -2.0, True, False, {}
        self.door = (self.door + 2 * action - 1) % 6
        return self.door, -0.5, False, False, {}


def expected(row):
    return 0.8 * row.max() + 0.2 * row.mean()


env, rng = Ring(), np.random.default_rng(69)
Q = np.zeros((6, 3))
for episode in range(250):
    s, _ = env.reset(seed=episode)
    out = False
    while not out:
        a = int(rng.integers(3) if rng.random() < 0.2 else Q[s].argmax())
        s2, r, out, _, _ = env.step(a)
        Q[s, a] += 0.2 * (r + 0.9 * expected(Q[s2]) - Q[s, a])
        s = s2
print(Q.round(1))
