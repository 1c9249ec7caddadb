"""Sarsa in a home-made corridor, with a dict of dicts."""

import random

import gymnasium as gym


class Corridor(gym.Env):
    observation_space = gym.spaces.Discrete(8)
    action_space = gym.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.position = 2
        return self.position, {}

    def step(self, action):
        self.position += 1 if action else -1
        reward = {0: 1.0, 7: 10.0}.get(self.position, -0.1)
        return self.position, reward, self.position in (0, 7), False, {}


def choose(options):
    return random.randrange(2) if random.random() < 0.4 else max(options, key=options.get)


random.seed(4)
world = Corridor()
Q = {s: {0: 5.0, 1: 5.0} for s in range(8)}
for _ in range(200):
    here, _ = world.reset()
    move = choose(Q[here])
    while True:
        there, reward, finished, _, _ = world.step(move)
        if finished:
            Q[here][move] += 0.3 * (reward - Q[here][move])
            break
        following = choose(Q[there])
        Q[here][move] += 0.3 * (reward + 0.9 * Q[there][following] - Q[here][move])
        here, move = there, following
print(Q)
