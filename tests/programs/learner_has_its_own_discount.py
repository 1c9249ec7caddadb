"""Sarsa that discounts by a constant and ignores the gamma in its settings."""

LOOKS_AHEAD = True
ON_POLICY = True
DISCOUNT = 0.85


def learn(memory, settings, move, rng):
    q = memory.q
    future = 0.0
    if not move.ended:
        future = q[move.next_state, move.next_action]
    target = move.reward + DISCOUNT * future
    old = q[move.state, move.action]
    q[move.state, move.action] = old + settings.alpha * (target - old)
