"""Q-learning on a small lake, with a fine for holes and for each step."""

import random

import gymnasium as gym

random.seed(11)
env = gym.make("FrozenLake-v1", desc=["SFFF", "FHFF", "FFFH", "HFFG"], is_slippery=False)
q = [[0.0] * 4 for _ in range(16)]
for game in range(300):
    s = env.reset(seed=game)[0]
    playing = True
    while playing:
        a = random.randrange(4) if random.random() < 0.2 else q[s].index(max(q[s]))
        s1, r, terminated, truncated, _ = env.step(a)
        if r == 0:
            r = -1.0 if terminated else -0.01
        best = 0.0 if terminated else max(q[s1])
        q[s][a] += 0.25 * (r + 0.9 * best - q[s][a])
        s = s1
        playing = not (terminated or truncated)
print("".join("<v>^"[row.index(max(row))] for row in q))
