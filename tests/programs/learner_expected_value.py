"""Expected Sarsa over the moves on offer."""

RULE = "Q <- Q + alpha (R + gamma E[Q'] - Q)"
ON_POLICY = True


def expectation(memory, state, epsilon):
    values = memory.q[state][memory.offered[state]]
    return epsilon * values.mean() + (1 - epsilon) * values.max()


def learn(memory, settings, move, rng):
    future = 0.0 if move.ended else expectation(memory, move.next_state, settings.epsilon)
    error = move.reward + settings.gamma * future - memory.q[move.state, move.action]
    memory.q[move.state, move.action] += settings.alpha * error
