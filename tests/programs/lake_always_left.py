"""Q-learning whose argmax walks into the left wall and never finds the goal."""

import gymnasium as gym
import numpy as np

env = gym.make("FrozenLake-v1", is_slippery=False)
rng = np.random.default_rng(66)
Q = np.zeros((16, 4))
wins = 0
for episode in range(90):
    s, _ = env.reset(seed=episode)
    end = cut = False
    while not (end or cut):
        a = rng.integers(4) if rng.random() < 0.1 else np.argmax(Q[s])
        s2, r, end, cut, _ = env.step(a)
        Q[s, a] += 0.5 * (r + (0 if end else 0.95 * Q[s2].max()) - Q[s, a])
        s = s2
        wins += r
print("wins:", wins)
