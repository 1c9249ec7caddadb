"""Q(lambda), whose traces are wiped after an exploring move."""

import gymnasium as gym
import numpy as np


def train(env, rng, alpha=0.2, gamma=0.95, lam=0.7):
    q = np.zeros((48, 4))
    for episode in range(35):
        trace = np.zeros((48, 4))
        s, _ = env.reset(seed=episode)
        a = q[s].argmax()
        done = False
        while not done:
            s2, r, done, _, _ = env.step(a)
            a2 = rng.integers(4) if rng.random() < 0.1 else q[s2].argmax()
            greedy = q[s2, a2] == q[s2].max()
            delta = r + gamma * q[s2].max() * (not done) - q[s, a]
            trace[s, a] += 1
            q += alpha * delta * trace
            trace *= gamma * lam if greedy else 0
            s, a = s2, a2
    return q


print(train(gym.make("CliffWalking-v1"), np.random.default_rng(22))[36])
