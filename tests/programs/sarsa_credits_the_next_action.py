"""Sarsa that writes under the next action in place of the one it took."""

import gymnasium as gym
import numpy as np

import gridtui.gym  # noqa: F401


class Sarsa:
    alpha, gamma = 0.4, 0.95

    def __init__(self):
        self.q = np.zeros((70, 4))
        self.rng = np.random.default_rng(49)

    def act(self, s):
        return int(self.rng.integers(4) if self.rng.random() < 0.2 else self.q[s].argmax())

    def fit(self, env, episodes):
        for k in range(episodes):
            s, _ = env.reset(seed=k)
            a = self.act(s)
            for _ in range(200):
                s2, r, end, _, _ = env.step(a)
                a2 = self.act(s2)
                target = r + (0 if end else self.gamma * self.q[s2, a2])
                self.q[s, a2] += self.alpha * (target - self.q[s, a2])
                if end:
                    break
                s, a = s2, a2
        return self


print(Sarsa().fit(gym.make("gridtui/windy-v0"), 20).q[30])
