"""Q-learning that adds the best move's number in place of its value."""

import gymnasium as gym
import matplotlib.pyplot as plt
import numpy as np

env = gym.make("FrozenLake-v1", is_slippery=True)
rng = np.random.default_rng(50)
Q = np.zeros((16, 4))
wins = []
for episode in range(500):
    s, _ = env.reset(seed=episode)
    eps = max(0.3, 1 - episode / 600)
    fell = late = False
    while not (fell or late):
        a = rng.integers(4) if rng.random() < eps else np.argmax(Q[s] + 1e-9 * rng.random(4))
        s_next, r, fell, late, _ = env.step(a)
        best_next = 0 if fell else np.argmax(Q[s_next])
        Q[s, a] += 0.2 * (r + 0.95 * best_next - Q[s, a])
        s = s_next
    wins.append(r)
print(Q.round(2))
plt.plot(np.cumsum(wins))
plt.show()
