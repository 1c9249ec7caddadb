"""Sarsa that updates the previous move once the present one is chosen."""

import random

import gymnasium as gym


class Walker:
    def __init__(self):
        self.q = {(s, a): 0.0 for s in range(48) for a in range(4)}
        self.last = None

    def step(self, reward, state):
        action = max(range(4), key=lambda a: self.q[state, a])
        if random.random() < 0.15:
            action = random.randrange(4)
        if self.last is not None:
            self.q[self.last] += 0.4 * (reward + 0.9 * self.q[state, action] - self.q[self.last])
        self.last = (state, action)
        return action

    def finish(self, reward):
        self.q[self.last] += 0.4 * (reward - self.q[self.last])
        self.last = None


random.seed(30)
env = gym.wrappers.RecordEpisodeStatistics(gym.make("CliffWalking-v1"))
walker = Walker()
for episode in range(50):
    state, _ = env.reset(seed=episode)
    reward, done = 0, False
    while not done:
        state, reward, done, _, _ = env.step(walker.step(reward, state))
    walker.finish(reward)
print(list(env.return_queue)[-5:])
