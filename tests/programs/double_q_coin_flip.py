"""Double Q-learning, where a coin picks the table to update."""

import gymnasium as gym
import numpy as np

rng = np.random.default_rng(17)
env = gym.make("CliffWalking-v1", max_episode_steps=150)
QA, QB = np.zeros((48, 4)), np.zeros((48, 4))
alpha, gamma = 0.5, 0.9
for episode in range(40):
    s, _ = env.reset(seed=episode)
    while True:
        a = rng.integers(4) if rng.random() < 0.1 else np.argmax(QA[s] + QB[s])
        s2, r, terminated, truncated, _ = env.step(a)
        mine, other = (QA, QB) if rng.random() < 0.5 else (QB, QA)
        future = 0 if terminated else other[s2, mine[s2].argmax()]
        mine[s, a] += alpha * (r + gamma * future - mine[s, a])
        s = s2
        if terminated or truncated:
            break
print((QA[36] + QB[36]) / 2)
