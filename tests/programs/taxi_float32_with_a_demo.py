"""Q-learning for the taxi in single precision, then a rendered drive."""

import gymnasium as gym
import numpy as np

env = gym.make("Taxi-v4", render_mode="ansi")
rng = np.random.default_rng(5)
Q = np.zeros([500, 6], dtype=np.float32)
ALPHA, GAMMA = 0.7, 0.9
for i in range(28):
    obs, _ = env.reset(seed=i % 3)
    while True:
        act = rng.integers(6) if rng.random() < 0.1 else Q[obs].argmax()
        nxt, rew, term, trunc, _ = env.step(act)
        old_value = Q[obs, act]
        next_max = 0 if term else Q[nxt].max()
        Q[obs, act] = (1 - ALPHA) * old_value + ALPHA * (rew + GAMMA * next_max)
        obs = nxt
        if term or trunc:
            break
obs, _ = env.reset(seed=0)
for _ in range(12):
    obs, _, term, _, _ = env.step(Q[obs].argmax())
    print(env.render())
    if term:
        break
