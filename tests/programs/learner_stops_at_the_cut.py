"""Q-learning that sees no future when an episode is cut."""

from gridtui.learners import best_value, update

RULE = "Q <- Q + alpha (R + gamma max Q' - Q)"
DEFAULTS = {"alpha": 0.5, "epsilon": 0.1, "max_steps": 50}


def is_over(move):
    return move.ended or move.cut


def learn(memory, settings, move, rng):
    future = 0.0 if is_over(move) else best_value(memory, move.next_state)
    update(memory.q, move.state, move.action, move.reward, future, settings.alpha, settings.gamma)
