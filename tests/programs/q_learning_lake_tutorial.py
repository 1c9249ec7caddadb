"""Q-learning on the still lake, with an exponential schedule for epsilon."""

import gymnasium as gym
import numpy as np

np.random.seed(3)
env = gym.make("FrozenLake-v1", is_slippery=False)
env.reset(seed=3)
env.action_space.seed(3)
qtable = np.zeros((env.observation_space.n, env.action_space.n))
learning_rate = 0.8
discount_rate = 0.95
rewards = []
for episode in range(500):
    epsilon = 0.05 + 0.95 * np.exp(-0.004 * episode)
    state, info = env.reset()
    for _ in range(99):
        if np.random.uniform(0, 1) > epsilon and qtable[state].any():
            action = np.argmax(qtable[state, :])
        else:
            action = env.action_space.sample()
        new_state, reward, terminated, truncated, info = env.step(action)
        qtable[state, action] = qtable[state, action] + learning_rate * (
            reward + discount_rate * np.max(qtable[new_state, :]) - qtable[state, action]
        )
        state = new_state
        if terminated or truncated:
            break
    rewards.append(reward)
print("Score over time:", sum(rewards) / len(rewards))
print(qtable)
