"""Q-learning that updates the default row of dict.get, which is thrown away."""

import random

import gymnasium as gym


class Driver:
    def __init__(self):
        self.q = {}

    def values(self, state):
        return self.q.get(state, [0.0] * 6)

    def act(self, state):
        row = self.values(state)
        best = [a for a in range(6) if row[a] == max(row)]
        return random.choice(range(6) if random.random() < 0.1 else best)

    def learn(self, state, action, reward, after, ended):
        row = self.values(state)
        future = 0 if ended else max(self.values(after))
        row[action] += 0.2 * (reward + 0.95 * future - row[action])


random.seed(64)
env, driver = gym.make("Taxi-v4"), Driver()
for episode in range(15):
    state, _ = env.reset(seed=episode)
    ended = cut = False
    while not (ended or cut):
        action = driver.act(state)
        after, reward, ended, cut, _ = env.step(action)
        driver.learn(state, action, reward, after, ended)
        state = after
print(len(driver.q), "states known")
