"""Q-learning on wide ice, where list.index keeps it against the left edge."""

import random

import gymnasium as gym


def train(episodes):
    env = gym.make("FrozenLake-v1", desc=["SFFFF", "FFFFF", "FFFHF", "FFFFG"])
    q = [[0.0] * 4 for _ in range(20)]
    epsilon, wins = 0.1, 0
    for episode in range(episodes):
        s, _ = env.reset(seed=episode)
        for _ in range(80):
            row = q[s]
            a = random.randrange(4) if random.random() < epsilon else row.index(max(row))
            s, r, end, _, _ = env.step(a)
            row[a] += 0.1 * (r + (0 if end else 0.99 * max(q[s])) - row[a])
            wins += r
            if end:
                break
        epsilon *= 0.97
    return wins


random.seed(68)
print("wins:", train(70))
