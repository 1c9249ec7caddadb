"""A blackjack player that keeps its action values in a defaultdict."""

from collections import defaultdict

import gymnasium as gym
import numpy as np


class Player:
    def __init__(self):
        self.q = defaultdict(lambda: np.zeros(2))
        self.epsilon = 1.0
        self.errors = []

    def pick(self, hand):
        if rng.random() < self.epsilon:
            return int(rng.integers(2))
        return int(np.argmax(self.q[hand]))

    def update(self, hand, move, reward, over, next_hand):
        future = (not over) * np.max(self.q[next_hand])
        error = reward + 0.95 * future - self.q[hand][move]
        self.q[hand][move] += 0.05 * error
        self.errors.append(error)


rng = np.random.default_rng(0)
env = gym.make("Blackjack-v1", sab=True)
env.reset(seed=0)
player = Player()
for _ in range(1200):
    hand, _ = env.reset()
    over = False
    while not over:
        move = player.pick(hand)
        next_hand, reward, over, _, _ = env.step(move)
        player.update(hand, move, reward, over, next_hand)
        hand = next_hand
    player.epsilon = max(0.1, player.epsilon - 0.001)
print(len(player.q), np.mean(np.abs(player.errors)))
