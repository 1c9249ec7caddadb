"""Q-learning from each new step and from a few replayed ones."""

import random
from collections import deque

import gymnasium as gym
import numpy as np

random.seed(24)
env = gym.make("FrozenLake-v1")
Q = np.ones((16, 4))
buffer = deque(maxlen=300)
state, _ = env.reset(seed=24)
for _ in range(2500):
    action = random.randrange(4) if random.random() < 0.3 else int(Q[state].argmax())
    after, reward, terminated, truncated, _ = env.step(action)
    buffer.append((state, action, reward, after, terminated))
    for s, a, r, s2, end in [buffer[-1], *random.sample(buffer, min(4, len(buffer)))]:
        y = r if end else r + 0.9 * Q[s2].max()
        Q[s, a] += 0.2 * (y - Q[s, a])
    state = env.reset()[0] if terminated or truncated else after
print(Q.max(axis=1).round(2))
