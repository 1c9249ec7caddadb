"""Dyna-Q that plans three times for each step."""

from gridtui.learners import Memory, best_value, first_values, update


def new_memory(offered, settings, rng):
    return Memory(first_values(offered, settings, rng), offered, own={})


def learn(memory, settings, move, rng):
    model = memory.own
    model[move.state, move.action] = (move.reward, move.next_state, move.ended)
    known = list(model)
    imagined = [known[int(rng.random() * len(known))] for _ in range(3)]
    for s, a in [(move.state, move.action), *imagined]:
        reward, after, ended = model[s, a]
        future = 0.0 if ended else best_value(memory, after)
        update(memory.q, s, a, reward, future, settings.alpha, settings.gamma)
