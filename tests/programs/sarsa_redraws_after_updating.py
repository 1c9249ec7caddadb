"""Optimistic Sarsa on ice that asks its policy twice for each next state."""

import gymnasium as gym
import numpy as np


def sarsa(env, alpha, gamma, rng):
    q = np.ones((16, 4))

    def draw(s):
        return int(rng.integers(4) if rng.random() < 0.3 else q[s].argmax())

    for episode in range(350):
        s, _ = env.reset(seed=episode)
        a = draw(s)
        end = cut = False
        while not (end or cut):
            s2, r, end, cut, _ = env.step(a)
            a2 = draw(s2)
            q[s, a] = (1 - alpha) * q[s, a] + alpha * (r if end else r + gamma * q[s2, a2])
            s, a = s2, draw(s2)
    return q


print(sarsa(gym.make("FrozenLake-v1"), 0.2, 0.99, np.random.default_rng(59))[0])
