"""Sarsa in a chain, where max picks the first key and so always goes back."""

import random

import gymnasium as gym


class Chain(gym.Env):
    observation_space = gym.spaces.Discrete(9)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.link = self.clock = 0
        return 0, {}

    def step(self, action):
        self.link = max(0, self.link + (1 if action else -1))
        self.clock += 1
        return self.link, float(self.link == 8), self.link == 8, self.clock >= 50, {}


def choose(s):
    return random.randrange(2) if random.random() < 0.1 else max(Q[s], key=Q[s].get)


random.seed(67)
env = Chain()
Q = {s: {0: 0.0, 1: 0.0} for s in range(9)}
for _ in range(80):
    s, _ = env.reset()
    a = choose(s)
    end = cut = False
    while not (end or cut):
        s2, r, end, cut, _ = env.step(a)
        a2 = choose(s2)
        Q[s][a] += 0.2 * (r + (0 if end else 0.9 * Q[s2][a2]) - Q[s][a])
        s, a = s2, a2
print(Q[0])
