"""TD(0) for the values of a five-state random walk."""

import gymnasium as gym
import numpy as np


class Walk(gym.Env):
    def __init__(self):
        self.observation_space = gym.spaces.Discrete(7)
        self.action_space = gym.spaces.Discrete(2, seed=25)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.x = 3
        return self.x, {}

    def step(self, action):
        self.x += 2 * int(action) - 1
        return self.x, float(self.x == 6), self.x in (0, 6), False, {}


env = Walk()
V = np.array([0, 0.5, 0.5, 0.5, 0.5, 0.5, 0])
for _ in range(200):
    x, _ = env.reset()
    done = False
    while not done:
        y, r, done, _, _ = env.step(env.action_space.sample())
        V[x] += 0.1 * (r + V[y] - V[x])
        x = y
print("rms", np.sqrt(np.mean((V[1:6] - np.arange(1, 6) / 6) ** 2)))
