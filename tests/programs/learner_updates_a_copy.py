"""Q-learning that changes a copy of the row."""

DEFAULTS = {"alpha": 0.5, "epsilon": 0.1, "max_steps": 300}
RULE = "Q <- Q + alpha (R + gamma max Q' - Q)"


def row_of(memory, state):
    return memory.q[state].copy()


def learn(memory, settings, move, rng):
    row = row_of(memory, move.state)
    future = 0.0 if move.ended else row_of(memory, move.next_state).max()
    target = move.reward + settings.gamma * future
    row[move.action] += settings.alpha * (target - row[move.action])
