"""Q-learning written as a blend of the old value and the target."""

RULE = "Q <- (1 - alpha) Q + alpha (R + gamma max Q')"


def blend(old, new, weight):
    return (1 - weight) * old + weight * new


def learn(memory, settings, move, rng):
    q = memory.q
    target = move.reward
    if not move.ended:
        target += settings.gamma * q[move.next_state].max()
    q[move.state, move.action] = blend(q[move.state, move.action], target, settings.alpha)
