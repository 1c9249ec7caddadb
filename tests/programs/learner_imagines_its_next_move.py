"""Sarsa that draws its own next action, which the run does not take."""

import numpy as np

from gridtui.learners import update

ON_POLICY = True


def pick(memory, settings, state, rng):
    if rng.random() < settings.epsilon:
        return rng.choice(np.flatnonzero(memory.offered[state]))
    return rng.choice(np.flatnonzero(memory.q[state] == memory.q[state].max()))


def learn(memory, settings, move, rng):
    future = 0.0
    if not move.ended:
        action = pick(memory, settings, move.next_state, rng)
        future = memory.q[move.next_state, action]
    update(memory.q, move.state, move.action, move.reward, future, settings.alpha, settings.gamma)
