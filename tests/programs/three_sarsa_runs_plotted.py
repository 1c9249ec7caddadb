"""Three runs of Sarsa, averaged into one learning curve."""

import gymnasium as gym
import matplotlib.pyplot as plt
import numpy as np


def egreedy(values, rng):
    return int(rng.integers(4) if rng.random() < 0.1 else values.argmax())


def run(seed, alpha=0.5, gamma=0.98):
    env = gym.make("CliffWalking-v1", max_episode_steps=80)
    rng = np.random.default_rng(seed)
    q = np.zeros((48, 4))
    returns = np.zeros(25)
    for i in range(25):
        s, _ = env.reset(seed=seed)
        a = egreedy(q[s], rng)
        ended = cut = False
        while not (ended or cut):
            s_, r, ended, cut, _ = env.step(a)
            a_ = egreedy(q[s_], rng)
            q[s, a] += alpha * (r + gamma * q[s_, a_] * (not ended) - q[s, a])
            s, a = s_, a_
            returns[i] += r
    return returns


plt.plot(np.mean([run(seed) for seed in range(3)], axis=0))
plt.xlabel("episode")
plt.show()
