"""Sarsa from random values that masks the future with the wrong flag."""

import gymnasium as gym
import numpy as np

GOAL = 47
rng = np.random.default_rng(43)
env = gym.make("CliffWalking-v1")
W = rng.uniform(1, 3, (48, 4)).astype(np.float32)


def pick(obs):
    return int(rng.integers(4) if rng.random() < 0.1 else W[obs].argmax())


for episode in range(60):
    obs, _ = env.reset(seed=episode)
    act = pick(obs)
    while obs != GOAL:
        obs2, r, _, stop, _ = env.step(act)
        act2 = pick(obs2)
        W[obs, act] += 0.5 * (r + 0.95 * (1 - stop) * W[obs2, act2] - W[obs, act])
        obs, act = obs2, act2
print(W[35])
