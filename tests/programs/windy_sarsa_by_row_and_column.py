"""Sarsa in the wind, with a table indexed by row, column and move."""

import gymnasium as gym
import numpy as np

import gridtui.gym  # noqa: F401

rng = np.random.default_rng(2)
env = gym.make("gridtui/windy-v0")
Q = np.zeros((7, 10, 4))


def policy(row, col):
    if rng.random() < 0.1:
        return rng.integers(4)
    return rng.choice(np.flatnonzero(Q[row, col] == Q[row, col].max()))


row, col = divmod(env.reset(seed=2)[0], 10)
move = policy(row, col)
arrivals = 0
for _ in range(5000):
    cell, reward, arrived, _, _ = env.step(move)
    row2, col2 = divmod(cell, 10)
    move2 = policy(row2, col2)
    ahead = 0.0 if arrived else Q[row2, col2, move2]
    Q[row, col, move] += 0.5 * (reward + ahead - Q[row, col, move])
    row, col, move = row2, col2, move2
    if arrived:
        arrivals += 1
        row, col = divmod(env.reset()[0], 10)
        move = policy(row, col)
print(arrivals, "episodes")
