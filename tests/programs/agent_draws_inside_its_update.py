"""A Sarsa agent whose update draws a next action that nobody takes."""

import random

import gymnasium as gym

import gridtui.gym  # noqa: F401


class Agent:
    def __init__(self):
        self.q = {}

    def row(self, s):
        return self.q.setdefault(s, dict.fromkeys(range(4), 0.0))

    def act(self, s):
        row = self.row(s)
        return random.randrange(4) if random.random() < 0.25 else max(row, key=row.get)

    def update(self, s, a, r, s2, end):
        a2 = self.act(s2)
        future = 0 if end else self.row(s2)[a2]
        self.row(s)[a] += 0.5 * (r + future - self.row(s)[a])


random.seed(58)
env, agent = gym.make("gridtui/windy-v0"), Agent()
s, _ = env.reset(seed=58)
for _ in range(5000):
    a = agent.act(s)
    s2, r, end, cut, _ = env.step(a)
    agent.update(s, a, r, s2, end)
    s = env.reset()[0] if end or cut else s2
print(agent.q[30])
