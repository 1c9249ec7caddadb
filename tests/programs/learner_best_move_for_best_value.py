"""Q-learning that mixes up the best move and its value."""

import numpy as np

from gridtui.learners import update

DEFAULTS = {"alpha": 0.5, "epsilon": 0.1, "max_steps": 400}
RULE = "Q <- Q + alpha (R + gamma max Q' - Q)"


def best(q, state):
    return float(np.argmax(q[state]))


def learn(memory, settings, move, rng):
    future = 0.0
    if not move.ended:
        future = best(memory.q, move.next_state)
    update(memory.q, move.state, move.action, move.reward, future, settings.alpha, settings.gamma)
