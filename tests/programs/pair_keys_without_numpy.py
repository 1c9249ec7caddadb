"""Q-learning with a plain dict whose keys are (state, action)."""

import random

import gymnasium as gym

random.seed(8)
ACTIONS = range(4)
table = {}


def get(s, a):
    return table.get((s, a), 0.0)


env = gym.make("CliffWalking-v1")
for n in range(60):
    s, _ = env.reset(seed=n)
    for _ in range(100):
        a = max(ACTIONS, key=lambda b: get(s, b))
        if random.random() < 0.15:
            a = random.choice(ACTIONS)
        t, r, end, _, _ = env.step(a)
        sample = r + (0 if end else 0.99 * max(get(t, b) for b in ACTIONS))
        table[s, a] = 0.6 * get(s, a) + 0.4 * sample
        if end:
            break
        s = t
print([round(get(36, a), 2) for a in ACTIONS])
