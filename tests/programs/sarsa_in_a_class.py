"""A Sarsa agent object that walks the cliff."""

import gymnasium as gym
import numpy as np


class Agent:
    def __init__(self, states, actions, lr=0.5, discount=1.0):
        self.values = np.zeros((states, actions))
        self.lr, self.discount = lr, discount
        self.rng = np.random.default_rng(1)

    def act(self, s):
        if self.rng.random() < 0.1:
            return int(self.rng.integers(self.values.shape[1]))
        return int(self.values[s].argmax())

    def learn(self, s, a, r, s2, a2, terminal):
        target = r if terminal else r + self.discount * self.values[s2, a2]
        self.values[s, a] += self.lr * (target - self.values[s, a])


def main():
    env = gym.make("CliffWalking-v1")
    agent = Agent(48, 4)
    for episode in range(80):
        s, _ = env.reset(seed=episode)
        a = agent.act(s)
        done = False
        while not done:
            s2, r, done, _, _ = env.step(a)
            a2 = agent.act(s2)
            agent.learn(s, a, r, s2, a2, done)
            s, a = s2, a2
    print(agent.values.max(axis=1).reshape(4, 12).round(1))


if __name__ == "__main__":
    main()
