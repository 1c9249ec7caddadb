"""Q-learning that takes its maximum in the state it has just left."""

import random
from collections import defaultdict

import gymnasium as gym

random.seed(51)
Q = defaultdict(float)


def best(state):
    return max(Q[state, a] for a in range(4))


env = gym.make("CliffWalking-v1")
for episode in range(40):
    state, _ = env.reset(seed=episode)
    for _ in range(120):
        greedy = [a for a in range(4) if Q[state, a] == best(state)]
        action = random.choice(range(4) if random.random() < 0.1 else greedy)
        landed, reward, done, _, _ = env.step(action)
        future = 0 if done else best(state)
        Q[state, action] += 0.5 * (reward + 0.9 * future - Q[state, action])
        state = landed
        if done:
            break
print(best(36))
