"""Q-learning whose maximum is over one entry: the move it has just made."""

import gymnasium as gym
import numpy as np


def main():
    rng = np.random.default_rng(52)
    env = gym.make("CliffWalking-v1", max_episode_steps=100)
    Q = np.zeros((4, 12, 4))
    for episode in range(45):
        y, x = divmod(env.reset(seed=episode)[0], 12)
        end = cut = False
        while not (end or cut):
            a = rng.integers(4) if rng.random() < 0.2 else Q[y, x].argmax()
            obs, r, end, cut, _ = env.step(a)
            y2, x2 = divmod(obs, 12)
            future = 0 if end else np.max(Q[y2, x2, a])
            Q[y, x, a] += 0.3 * (r + 0.9 * future - Q[y, x, a])
            y, x = y2, x2
    print(Q[3, 0])


main()
