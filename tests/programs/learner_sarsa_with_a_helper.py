"""Sarsa that leaves the arithmetic to update."""

from gridtui.learners import update

LOOKS_AHEAD = True
ON_POLICY = True


def value_ahead(q, move):
    if move.ended:
        return 0.0
    return q[move.next_state, move.next_action]


def learn(memory, settings, move, rng):
    future = value_ahead(memory.q, move)
    update(memory.q, move.state, move.action, move.reward, future, settings.alpha, settings.gamma)
