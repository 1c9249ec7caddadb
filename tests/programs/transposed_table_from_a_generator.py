"""Q-learning with alpha 1, actions as rows, and steps from a generator."""

import gymnasium as gym
import numpy as np

import gridtui.gym  # noqa: F401


def experience(env, table, steps):
    rng = np.random.default_rng(29)
    s, _ = env.reset(seed=29)
    for _ in range(steps):
        a = int(rng.integers(4) if rng.random() < 0.1 else table[:, s].argmax())
        s2, r, end, cut, _ = env.step(a)
        yield s, a, r, s2, end
        s = env.reset()[0] if end or cut else s2


table = np.zeros((4, 70))
for s, a, r, s2, end in experience(gym.make("gridtui/windy-v0"), table, 4500):
    table[a, s] = r if end else r + 0.9 * table[:, s2].max()
print(table[:, 30])
