"""Sarsa on the big slippery lake, where alpha and epsilon both shrink."""

import gymnasium as gym
import numpy as np

env = gym.make("FrozenLake-v1", map_name="8x8")
rng = np.random.default_rng(13)
Q = np.full((64, 4), 0.5)
alpha, epsilon, gamma = 0.6, 0.8, 0.9


def behave(s):
    p = np.full(4, epsilon / 4)
    p[Q[s].argmax()] += 1 - epsilon
    return rng.choice(4, p=p)


for episode in range(110):
    s, _ = env.reset(seed=episode)
    a = behave(s)
    while True:
        sp, r, terminated, truncated, _ = env.step(a)
        ap = behave(sp)
        delta = r - Q[s, a] + (0 if terminated else gamma * Q[sp, ap])
        Q[s, a] += alpha * delta
        if terminated or truncated:
            break
        s, a = sp, ap
    alpha *= 0.99
    epsilon *= 0.99
print(Q[0])
