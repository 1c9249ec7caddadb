"""Sarsa with = where += belongs."""

import random

import gymnasium as gym

import gridtui.gym  # noqa: F401

ALPHA, GAMMA = 0.3, 0.95


def choose(row):
    return random.randrange(4) if random.random() < 0.2 else row.index(max(row))


random.seed(54)
env = gym.make("gridtui/windy-v0", max_episode_steps=150)
q = [[0.0] * 4 for _ in range(70)]
for episode in range(25):
    s, _ = env.reset(seed=episode)
    a = choose(q[s])
    end = cut = False
    while not (end or cut):
        s2, r, end, cut, _ = env.step(a)
        a2 = choose(q[s2])
        q[s][a] = ALPHA * (r + (0 if end else GAMMA * q[s2][a2]) - q[s][a])
        s, a = s2, a2
print(q[30])
