"""Blackjack Q-learning that adds the hand's value after the game is over."""

import random
from collections import defaultdict

import gymnasium as gym


class Gambler:
    def __init__(self):
        self.q = defaultdict(lambda: [0.0, 0.0])

    def game(self, env):
        hand, _ = env.reset()
        done = False
        while not done:
            move = int(self.q[hand][1] > self.q[hand][0])
            if random.random() < 0.25:
                move = random.randrange(2)
            after, payoff, done, _, _ = env.step(move)
            target = payoff + 0.9 * max(self.q[after])
            self.q[hand][move] += 0.1 * (target - self.q[hand][move])
            hand = after
        return payoff


random.seed(42)
env = gym.make("Blackjack-v1")
env.reset(seed=42)
gambler = Gambler()
print(sum(gambler.game(env) for _ in range(1500)), gambler.q[20, 10, 0])
