"""Sarsa behind an old-style wrapper that merges the two kinds of stop."""

from collections import defaultdict

import gymnasium as gym
import numpy as np

import gridtui.gym  # noqa: F401


class Legacy:
    def __init__(self, env):
        self.env = env

    def reset(self):
        return self.env.reset(seed=45)[0]

    def step(self, action):
        obs, reward, terminated, truncated, info = self.env.step(action)
        return obs, reward, terminated or truncated, info


def policy(cell):
    return int(rng.integers(4) if rng.random() < 0.1 else Q[cell].argmax())


rng = np.random.default_rng(45)
env = Legacy(gym.make("gridtui/windy-v0", max_episode_steps=80))
Q = defaultdict(lambda: np.zeros(4))
for _ in range(70):
    cell = env.reset()
    move, done = policy(cell), False
    while not done:
        cell2, reward, done, _ = env.step(move)
        move2 = policy(cell2)
        target = reward if done else reward + Q[cell2][move2]
        Q[cell][move] += 0.5 * (target - Q[cell][move])
        cell, move = cell2, move2
print(Q[30])
