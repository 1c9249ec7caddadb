"""Q-learning with a step size of 1/N, hidden in a closure."""

import gymnasium as gym
import numpy as np


def make_learner(gamma):
    q = np.ones((16, 4))
    visits = np.zeros((16, 4), dtype=int)
    rng = np.random.default_rng(6)

    def act(s):
        return int(rng.integers(4) if rng.random() < 0.2 else q[s].argmax())

    def observe(s, a, r, s2, terminal):
        visits[s, a] += 1
        target = r + gamma * q[s2].max() * (1 - terminal)
        q[s, a] += (target - q[s, a]) / visits[s, a]

    return act, observe


act, observe = make_learner(0.9)
env = gym.make("FrozenLake-v1")
s, _ = env.reset(seed=6)
wins = 0
for _ in range(4000):
    a = act(s)
    s2, r, terminal, timeout, _ = env.step(a)
    observe(s, a, r, s2, terminal)
    wins += r
    s = env.reset()[0] if terminal or timeout else s2
print("wins:", wins)
