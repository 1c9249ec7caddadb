"""Taxi Q-learning whose bracket discounts the old value too."""

import gymnasium as gym
import numpy as np


def update(table, s, a, r, future, alpha=0.4, gamma=0.8):
    table[s, a] += alpha * (r + gamma * (future - table[s, a]))


env = gym.make("Taxi-v4")
rng = np.random.default_rng(55)
table = np.zeros((500, 6), dtype=np.float32)
s, _ = env.reset(seed=55)
for step in range(5000):
    explore = rng.random() < max(0.1, 1 - step / 2000)
    a = int(rng.integers(6) if explore else table[s].argmax())
    s2, r, end, cut, _ = env.step(a)
    update(table, s, a, r, 0 if end else table[s2].max())
    s = env.reset()[0] if end or cut else s2
print(table.sum())
