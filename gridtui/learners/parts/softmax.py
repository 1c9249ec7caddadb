"""Policies that are learned directly: π is the softmax of the preferences θ."""

import math

from numpy.random import Generator

from gridtui.arrays import Flags, Floats
from gridtui.learners.parts.choosing import best_value, draw_from
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.memory import Table
from gridtui.learners.parts.notes import note_choice


def even_policy(offered: Flags) -> Floats:
    policy: Floats = offered / offered.sum(axis=1, keepdims=True)
    return policy


@kernel
def refresh_policy(policy: Floats, memory: Table, state: int) -> None:
    """Set π(state, ·) from θ, which is the memory's table."""
    highest = best_value(memory, state)  # subtracted, so that exp cannot overflow
    total = 0.0
    for action in range(memory.q.shape[1]):
        weight, gap = 0.0, memory.q[state, action] - highest
        if memory.offered[state, action]:
            weight = math.exp(gap)
        policy[state, action] = weight
        total += weight
    for action in range(memory.q.shape[1]):
        policy[state, action] /= total


@kernel
def draw_action(policy: Floats, memory: Table, state: int, rng: Generator) -> int:
    """A move drawn from the softmax of θ as it stands."""
    refresh_policy(policy, memory, state)
    return _drawn_and_noted(policy, memory, state, rng)


@kernel
def draw_kept_action(policy: Floats, memory: Table, state: int, rng: Generator) -> int:
    """The same and quicker, for a learner that refreshes π whenever it changes θ."""
    is_stale = False  # the moves on offer have changed since
    for action in range(memory.q.shape[1]):
        is_stale |= (policy[state, action] > 0) != memory.offered[state, action]
    if is_stale:
        refresh_policy(policy, memory, state)
    return _drawn_and_noted(policy, memory, state, rng)


@kernel
def _drawn_and_noted(policy: Floats, memory: Table, state: int, rng: Generator) -> int:
    choice = draw_from(policy, memory.offered, state, rng)
    note_choice("drawn, π = {:.2f}", policy[state, choice])
    return choice
