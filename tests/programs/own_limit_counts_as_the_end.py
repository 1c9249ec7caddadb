"""Q-learning that drops the future on the last step that it allows itself."""

import random

import gymnasium as gym

MAX_STEPS = 40
random.seed(46)
env = gym.make("CliffWalking-v1")
Q = [[0.0 for _ in range(4)] for _ in range(48)]
for episode in range(120):
    s, _ = env.reset(seed=episode)
    for t in range(MAX_STEPS):
        a = random.randint(0, 3) if random.random() < 0.1 else Q[s].index(max(Q[s]))
        s2, r, goal, _, _ = env.step(a)
        if goal or t == MAX_STEPS - 1:
            Q[s][a] += 0.5 * (r - Q[s][a])
            break
        Q[s][a] += 0.5 * (r + 0.9 * max(Q[s2]) - Q[s][a])
        s = s2
print(Q[36])
