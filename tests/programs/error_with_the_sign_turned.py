"""Blackjack Q-learning that moves away from its target."""

from collections import defaultdict

import gymnasium as gym
import numpy as np

env = gym.make("Blackjack-v1")
env.reset(seed=56)
rng = np.random.default_rng(56)
Q = defaultdict(lambda: np.zeros(2))
for _ in range(1200):
    hand, _ = env.reset()
    done = False
    while not done:
        a = int(rng.integers(2) if rng.random() < 0.3 else Q[hand].argmax())
        dealt, r, done, _, _ = env.step(a)
        target = r if done else r + Q[dealt].max()
        error = Q[hand][a] - target
        Q[hand][a] += 0.05 * error
        hand = dealt
print(Q[20, 10, 0])
