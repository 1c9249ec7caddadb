"""Softmax Sarsa for the taxi, on legal moves only and a tenth of the reward."""

from dataclasses import dataclass

import gymnasium as gym
import numpy as np


@dataclass
class Config:
    alpha: float = 0.2
    gamma: float = 0.99
    temperature: float = 0.1


def sample(row, mask):
    weights = np.exp((row - row.max()) / cfg.temperature) * mask
    return int(rng.choice(6, p=weights / weights.sum()))


cfg = Config()
rng = np.random.default_rng(14)
env = gym.make("Taxi-v4")
Q = np.zeros((500, 6))
for trip in range(15):
    s, info = env.reset(seed=trip)
    a = sample(Q[s], info["action_mask"])
    delivered = late = False
    while not delivered and not late:
        s2, r, delivered, late, info = env.step(a)
        a2 = sample(Q[s2], info["action_mask"])
        target = r / 10 + (0 if delivered else cfg.gamma * Q[s2, a2])
        Q[s, a] += cfg.alpha * (target - Q[s, a])
        s, a = s2, a2
print(np.count_nonzero(Q), Q.min())
