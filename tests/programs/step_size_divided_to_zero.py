"""Blackjack Q-learning whose step size is floored to zero."""

import gymnasium as gym
import numpy as np

env = gym.make("Blackjack-v1")
env.reset(seed=65)
rng = np.random.default_rng(65)
Q = np.zeros((32, 11, 2, 2))
for game in range(1, 1001):
    alpha = 1 // (2 + game / 100)
    hand, _ = env.reset()
    done = False
    while not done:
        tied = Q[hand][0] == Q[hand][1]
        a = int(rng.integers(2) if tied or rng.random() < 0.1 else Q[hand].argmax())
        dealt, r, done, _, _ = env.step(a)
        Q[hand][a] += alpha * (r + (0 if done else Q[dealt].max()) - Q[hand][a])
        hand = dealt
print(np.abs(Q).sum())
