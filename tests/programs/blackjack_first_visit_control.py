"""First-visit Monte Carlo control, from sums and counts of returns."""

from collections import defaultdict

import gymnasium as gym
import numpy as np


def play(env, Q, rng):
    history, done = [], False
    state, _ = env.reset()
    while not done:
        action = int(rng.integers(2) if rng.random() < 0.2 else Q[state].argmax())
        following, reward, done, _, _ = env.step(action)
        history.append((state, action, reward))
        state = following
    return history


env = gym.make("Blackjack-v1")
env.reset(seed=18)
rng = np.random.default_rng(18)
Q = defaultdict(lambda: np.zeros(2))
total, count = defaultdict(float), defaultdict(int)
for _ in range(1200):
    history = play(env, Q, rng)
    seen = set()
    for t, (s, a, _) in enumerate(history):
        if (s, a) not in seen:
            seen.add((s, a))
            total[s, a] += sum(step[2] for step in history[t:])
            count[s, a] += 1
            Q[s][a] = total[s, a] / count[s, a]
print(Q[20, 10, 0])
