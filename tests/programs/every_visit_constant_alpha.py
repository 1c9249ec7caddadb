"""Every-visit Monte Carlo with a fixed step size on a three-by-three lake."""

import gymnasium as gym
import numpy as np

env = gym.make("FrozenLake-v1", desc=["SFF", "FFH", "FFG"], is_slippery=False)
rng = np.random.default_rng(19)
Q = np.zeros((9, 4))
for episode in range(300):
    s, _ = env.reset(seed=episode)
    path = []
    done = False
    while not done:
        ties = np.flatnonzero(Q[s] == Q[s].max())
        a = rng.integers(4) if rng.random() < 0.4 else rng.choice(ties)
        s2, r, terminated, truncated, _ = env.step(a)
        path.append((s, a, r))
        s, done = s2, terminated or truncated
    G = 0
    for s, a, r in reversed(path):
        G = r + 0.9 * G
        Q[s, a] += 0.1 * (G - Q[s, a])
print(Q.round(2))
