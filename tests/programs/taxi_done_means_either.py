"""Taxi Q-learning that treats running out of time as an ending."""

import gymnasium as gym
import numpy as np


def train(episodes, lr, gamma):
    env = gym.make("Taxi-v4")
    rng = np.random.default_rng(44)
    q = np.zeros((env.observation_space.n, env.action_space.n))
    for i in range(episodes):
        s, _ = env.reset(seed=i % 4)
        done = False
        while not done:
            a = int(rng.integers(6) if rng.random() < 0.2 else q[s].argmax())
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            q[s, a] += lr * (r + gamma * (1 - done) * q[s2].max() - q[s, a])
            s = s2
    return q


print(train(30, 0.5, 0.95).sum())
