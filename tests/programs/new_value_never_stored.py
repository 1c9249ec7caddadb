"""Q-learning that works out the new value and leaves it in a variable."""

import gymnasium as gym
import numpy as np

env = gym.make("CliffWalking-v1", max_episode_steps=100)
rng = np.random.default_rng(63)
Q = np.zeros((48, 4))
changes = []
for episode in range(30):
    s, _ = env.reset(seed=episode)
    end = cut = False
    while not (end or cut):
        ties = np.flatnonzero(Q[s] == Q[s].max())
        a = rng.integers(4) if rng.random() < 0.1 else rng.choice(ties)
        s2, r, end, cut, _ = env.step(a)
        value = Q[s, a]
        step = 0.5 * (r + (0 if end else 0.9 * Q[s2].max()) - value)
        value += step
        changes.append(abs(step))
        s = s2
print(np.mean(changes), Q.sum())
