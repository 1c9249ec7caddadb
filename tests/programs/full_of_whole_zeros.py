"""Cliff Q-learning in a table that np.full made of integers."""

import gymnasium as gym
import numpy as np

env = gym.make("CliffWalking-v1")
rng = np.random.default_rng(60)
Q = np.full((48, 4), 0)
lr, gamma = 0.3, 0.9
for episode in range(35):
    s, _ = env.reset(seed=episode)
    for _ in range(100):
        ties = np.flatnonzero(Q[s] == Q[s].max())
        a = rng.integers(4) if rng.random() < 0.2 else rng.choice(ties)
        s2, r, end, _, _ = env.step(a)
        Q[s, a] = Q[s, a] + lr * (r + gamma * Q[s2].max() * (not end) - Q[s, a])
        s = s2
        if end:
            break
print(Q[24:37])
