"""Dyna-Q with five planning updates for each real step."""

import random

import gymnasium as gym
import numpy as np

random.seed(23)
env = gym.make("CliffWalking-v1")
Q = np.zeros((48, 4))
model = {}


def backup(s, a, r, s2, end):
    Q[s, a] += 0.5 * (r + (0 if end else 0.95 * Q[s2].max()) - Q[s, a])


for episode in range(25):
    s, _ = env.reset(seed=episode)
    end = False
    while not end:
        a = random.randrange(4) if random.random() < 0.1 else int(Q[s].argmax())
        s2, r, end, _, _ = env.step(a)
        backup(s, a, r, s2, end)
        model[s, a] = (r, s2, end)
        for pair in random.choices(list(model), k=5):
            backup(*pair, *model[pair])
        s = s2
print(Q[36])
