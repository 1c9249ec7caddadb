"""Optimistic Q-learning that counts the first values of holes and the goal."""

import gymnasium as gym
import numpy as np

np.random.seed(41)
env = gym.make("FrozenLake-v1", is_slippery=False)
Q = np.ones((16, 4))
alpha, gamma = 0.5, 0.9
for episode in range(400):
    state, _ = env.reset(seed=episode)
    done = False
    while not done:
        action = np.random.randint(4) if np.random.rand() < 0.3 else np.argmax(Q[state])
        new, reward, terminated, truncated, _ = env.step(action)
        Q[state, action] += alpha * (reward + gamma * np.max(Q[new]) - Q[state, action])
        state = new
        done = terminated or truncated
print(Q.round(2))
