"""Q-learning tried with three step sizes, each followed by a greedy test."""

import gymnasium as gym
import numpy as np

env = gym.make("FrozenLake-v1", is_slippery=False)
rng = np.random.default_rng(28)


def episode(q, alpha, training):
    s, _ = env.reset(seed=0)
    while True:
        a = int(rng.integers(4) if training and rng.random() < 0.1 else q[s].argmax())
        s2, r, end, cut, _ = env.step(a)
        if training:
            q[s, a] += alpha * (r + (0 if end else 0.9 * q[s2].max()) - q[s, a])
        if end or cut:
            return r
        s = s2


for alpha in (0.2, 0.5, 0.9):
    q = np.ones((16, 4))
    for _ in range(130):
        episode(q, alpha, True)
    print(alpha, sum(episode(q, alpha, False) for _ in range(3)))
