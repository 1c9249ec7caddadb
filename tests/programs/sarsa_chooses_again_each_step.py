"""Sarsa that draws a fresh action at the top of its loop."""

import gymnasium as gym
import numpy as np

np.random.seed(57)
env = gym.make("CliffWalking-v1")
Q = np.zeros((48, 4))


def epsilon_greedy(state, epsilon=0.15):
    if np.random.random() < epsilon:
        return np.random.randint(4)
    return np.argmax(Q[state])


for episode in range(60):
    state, _ = env.reset(seed=episode)
    done = False
    while not done:
        action = epsilon_greedy(state)
        next_state, reward, done, _, _ = env.step(action)
        next_action = epsilon_greedy(next_state)
        target = reward + 0.95 * Q[next_state, next_action] * (not done)
        Q[state, action] += 0.4 * (target - Q[state, action])
        state = next_state
print(Q[36])
