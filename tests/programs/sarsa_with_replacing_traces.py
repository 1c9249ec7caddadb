"""Sarsa(lambda) with replacing traces in the windy grid."""

import gymnasium as gym
import numpy as np

import gridtui.gym  # noqa: F401

alpha, gamma, lam = 0.3, 0.99, 0.8
rng = np.random.default_rng(21)
env = gym.make("gridtui/windy-v0", max_episode_steps=400)
Q = np.zeros((70, 4))


def select(s):
    return int(rng.integers(4) if rng.random() < 0.1 else Q[s].argmax())


for episode in range(18):
    E = np.zeros_like(Q)
    s, _ = env.reset(seed=episode)
    a = select(s)
    end = cut = False
    while not (end or cut):
        s2, r, end, cut, _ = env.step(a)
        a2 = select(s2)
        delta = r + (0 if end else gamma * Q[s2, a2]) - Q[s, a]
        E[s, a] = 1
        Q += alpha * delta * E
        E *= gamma * lam
        s, a = s2, a2
print(Q[30])
