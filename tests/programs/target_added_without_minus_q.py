"""Q-learning that never takes the old value off its target."""

import gymnasium as gym
import numpy as np

rng = np.random.default_rng(53)
env = gym.make("FrozenLake-v1", desc=["SFF", "FHF", "FFG"], is_slippery=False)
Q = np.zeros((9, 4))
visits = np.zeros((9, 4))
for episode in range(200):
    s, _ = env.reset(seed=episode)
    for _ in range(20):
        a = rng.integers(4) if rng.random() < 0.5 or not Q[s].any() else Q[s].argmax()
        s2, r, end, _, _ = env.step(a)
        visits[s, a] += 1
        future = 0 if end else Q[s2].max()
        Q[s, a] += 0.05 * (r + 0.9 * future)
        s = s2
        if end:
            break
print(Q.round(2), visits.sum())
