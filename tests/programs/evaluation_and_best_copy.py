"""Q-learning that is tested every ten episodes and keeps its best table."""

import gymnasium as gym
import numpy as np


def evaluate(table):
    state, _ = test_env.reset(seed=0)
    total = 0
    for _ in range(30):
        state, reward, terminated, _, _ = test_env.step(int(table[state].argmax()))
        total += reward
        if terminated:
            break
    return total


env, test_env = gym.make("CliffWalking-v1"), gym.make("CliffWalking-v1")
rng = np.random.default_rng(12)
q = np.zeros((48, 4))
best_q, best_score = q.copy(), -np.inf
for episode in range(80):
    state, _ = env.reset(seed=episode)
    terminated = False
    while not terminated:
        action = int(rng.integers(4) if rng.random() < 0.1 else q[state].argmax())
        after, reward, terminated, _, _ = env.step(action)
        q[state, action] += 0.6 * (reward + 0.97 * q[after].max() - q[state, action])
        state = after
    if episode % 10 == 9 and (score := evaluate(q)) > best_score:
        best_q, best_score = q.copy(), score
print(best_score, evaluate(best_q))
