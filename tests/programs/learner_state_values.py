"""TD(0) for the policy that it is given."""

LEARNS = "V"
DEFAULTS = {"alpha": 0.1, "max_steps": 500}


def td_error(v, move, gamma):
    if move.ended:
        return move.reward - v[move.state]
    return move.reward + gamma * v[move.next_state] - v[move.state]


def learn(memory, settings, move, rng):
    error = td_error(memory.v, move, settings.gamma)
    memory.v[move.state] += settings.alpha * error
