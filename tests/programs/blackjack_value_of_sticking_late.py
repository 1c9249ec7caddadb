"""Monte Carlo values of the policy that sticks on 18 or more."""

import gymnasium as gym

env = gym.make("Blackjack-v1")
env.reset(seed=26)
value, seen = {}, {}
for _ in range(1500):
    hand, _ = env.reset()
    hands, done = [], False
    while not done:
        hands.append(hand)
        hand, outcome, done, _, _ = env.step(int(hand[0] < 18))
    for h in hands:
        seen[h] = seen.get(h, 0) + 1
        old = value.get(h, 0.0)
        value[h] = old + (outcome - old) / seen[h]
for total in range(12, 22):
    print(total, round(value.get((total, 10, 0), 0.0), 2))
