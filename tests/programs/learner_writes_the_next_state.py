"""Q-learning that gives the target to the state it arrived in."""

import numpy as np

DEFAULTS = {"alpha": 0.5, "epsilon": 0.1, "max_steps": 300}
RULE = "Q <- Q + alpha (R + gamma max Q' - Q)"


def learn(memory, settings, move, rng):
    q = memory.q
    future = 0.0 if move.ended else np.max(q[move.next_state])
    target = move.reward + settings.gamma * future
    entry = (move.next_state, move.action)
    error = target - q[entry]
    q[entry] += settings.alpha * error
