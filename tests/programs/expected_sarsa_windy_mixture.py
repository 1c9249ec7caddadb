"""Expected Sarsa in the wind, mixing the best value with the mean."""

import random
from collections import defaultdict

import gymnasium as gym

import gridtui.gym  # noqa: F401


def train(env, episodes, eps):
    q = defaultdict(lambda: [0.0, 0.0, 0.0, 0.0])
    for k in range(episodes):
        s, _ = env.reset(seed=k)
        for _ in range(250):
            a = random.randrange(4) if random.random() < eps else q[s].index(max(q[s]))
            n, r, goal, _, _ = env.step(a)
            v = 0 if goal else (1 - eps) * max(q[n]) + eps * sum(q[n]) / 4
            q[s][a] += 0.4 * (r + v - q[s][a])
            s = n
            if goal:
                break
    return q


random.seed(16)
print(train(gym.make("gridtui/windy-v0"), 25, 0.2)[30])
