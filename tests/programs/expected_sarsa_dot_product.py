"""Expected Sarsa, with the expectation as a dot product."""

import gymnasium as gym
import numpy as np

EPSILON, STEP, GAMMA = 0.1, 0.5, 0.95


def probabilities(row):
    best = row == row.max()
    return EPSILON / 4 + (1 - EPSILON) * best / best.sum()


rng = np.random.default_rng(15)
env = gym.make("CliffWalking-v1")
Q = np.zeros((48, 4))
for episode in range(40):
    s, _ = env.reset(seed=episode)
    done = False
    while not done:
        a = rng.choice(4, p=probabilities(Q[s]))
        s2, r, done, _, _ = env.step(a)
        expected = 0 if done else probabilities(Q[s2]) @ Q[s2]
        Q[s, a] += STEP * (r + GAMMA * expected - Q[s, a])
        s = s2
print(Q[36])
