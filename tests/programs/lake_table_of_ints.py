"""Lake Q-learning whose every update is rounded down to nothing."""

import random

import gymnasium as gym
import numpy as np


class Skater:
    def __init__(self, n):
        self.table = np.zeros((n, 4), dtype=int)

    def move(self, s):
        row = self.table[s]
        return random.choice([a for a in range(4) if row[a] == row.max()])

    def learn(self, s, a, r, s2, end):
        target = r if end else r + 0.9 * self.table[s2].max()
        self.table[s][a] += 0.5 * (target - self.table[s][a])


random.seed(61)
env = gym.make("FrozenLake-v1", desc=["SFF", "FFF", "HFG"], is_slippery=False)
skater = Skater(9)
for episode in range(150):
    s, _ = env.reset(seed=episode)
    end = cut = False
    while not (end or cut):
        a = random.randrange(4) if random.random() < 0.1 else skater.move(s)
        s2, r, end, cut, _ = env.step(a)
        skater.learn(s, a, r, s2, end)
        s = s2
print(skater.table)
