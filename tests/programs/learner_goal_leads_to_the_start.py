"""Q-learning that values an ending as the start of the next episode."""

from gridtui.learners import Memory, best_value, first_values, update

RULE = "Q <- Q + alpha (R + gamma max Q' - Q)"


def new_memory(offered, settings, rng):
    return Memory(first_values(offered, settings, rng), offered, own={})


def learn(memory, settings, move, rng):
    start = memory.own.setdefault("start", move.state)
    after = start if move.ended else move.next_state
    future = best_value(memory, after)
    update(memory.q, move.state, move.action, move.reward, future, settings.alpha, settings.gamma)
