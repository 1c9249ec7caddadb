"""Q-learning that overwrites its state, and so updates the one it arrived in."""

import random

import gymnasium as gym

random.seed(48)
env = gym.make("Taxi-v4")
Q = {s: dict.fromkeys(range(6), 0.0) for s in range(500)}
for episode in range(20):
    s, _ = env.reset(seed=episode)
    while True:
        a = random.randrange(6) if random.random() < 0.3 else max(Q[s], key=Q[s].get)
        s, r, end, cut, _ = env.step(a)
        target = r if end else r + 0.9 * max(Q[s].values())
        Q[s][a] += 0.3 * (target - Q[s][a])
        if end or cut:
            break
print(sum(sum(row.values()) for row in Q.values()))
