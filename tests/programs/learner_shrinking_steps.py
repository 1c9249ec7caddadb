"""Q-learning whose step size falls with the root of the visits."""

from collections import Counter

from gridtui.learners import Memory, first_values


def new_memory(offered, settings, rng):
    return Memory(first_values(offered, settings, rng), offered, own=Counter())


def learn(memory, settings, move, rng):
    pair = (move.state, move.action)
    memory.own[pair] += 1
    best = 0.0 if move.ended else max(memory.q[move.next_state])
    error = move.reward + settings.gamma * best - memory.q[pair]
    memory.q[pair] += error / memory.own[pair] ** 0.5
