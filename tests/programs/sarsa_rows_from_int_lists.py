"""Taxi Sarsa whose rows are arrays made from lists of whole numbers."""

from collections import defaultdict

import gymnasium as gym
import numpy as np

rng = np.random.default_rng(62)
Q = defaultdict(lambda: np.array([0] * 6))


def policy(s):
    return int(rng.integers(6) if rng.random() < 0.2 else np.argmax(Q[s] + rng.random(6) / 1e6))


env = gym.make("Taxi-v4")
for episode in range(20):
    s, _ = env.reset(seed=episode % 2)
    a = policy(s)
    while True:
        s2, r, end, cut, _ = env.step(a)
        a2 = policy(s2)
        Q[s][a] += 0.65 * (r + (0 if end else 0.9 * Q[s2][a2]) - Q[s][a])
        if end or cut:
            break
        s, a = s2, a2
print(sum(Q.values()))
