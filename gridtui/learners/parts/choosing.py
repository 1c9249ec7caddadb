"""Choosing an action from a table of values. Only moves on offer count."""

import math

from numpy.random import Generator

from gridtui.arrays import Flags, Floats
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.memory import Table
from gridtui.learners.parts.notes import note_choice
from gridtui.settings import Settings

# The reasons for a move, which the screen puts into words.
EXPLORING, GREEDY, TIE = "exploring", "greedy", "a tie of {:.0f}"


@kernel
def epsilon_greedy(memory: Table, settings: Settings, state: int, rng: Generator) -> int:
    """With chance ε any move, the greedy one included; otherwise a greedy one."""
    if rng.random() < settings.epsilon:
        note_choice(EXPLORING, settings.epsilon)
        return random_action(memory.offered, state, rng)
    return greedy_action(memory.q, memory.offered, state, rng)


@kernel
def greedy_action(q: Floats, offered: Flags, state: int, rng: Generator) -> int:
    """The move with the highest value. Ties are broken at random."""
    best, choice, ties = -math.inf, 0, 0
    for action in range(q.shape[1]):
        if offered[state, action]:
            value = q[state, action]
            if value > best:
                best, choice, ties = value, action, 1
            elif value == best:
                ties += 1
    note_choice(TIE if ties > 1 else GREEDY, ties)
    if ties > 1:
        for _ in range(random_index(ties, rng)):  # from the first of them, on to the one drawn
            choice += 1
            while not (offered[state, choice] and q[state, choice] == best):
                choice += 1
    return choice


@kernel
def random_action(among: Flags, state: int, rng: Generator) -> int:
    """One of the state's flagged actions, each as likely as the others."""
    choices = 0
    for action in range(among.shape[1]):
        choices += 1 if among[state, action] else 0
    # Counting without a branch: the processor could never guess one here.
    to_pass, choice = random_index(choices, rng), 0
    for action in range(among.shape[1]):
        to_pass -= 1 if among[state, action] else 0
        choice += 1 if to_pass >= 0 else 0
    return choice


@kernel
def draw_from(policy: Floats, offered: Flags, state: int, rng: Generator) -> int:
    """An action, with the chances in the state's row."""
    left_over, choice = rng.random(), 0
    for action in range(offered.shape[1] - 1):  # again without a branch
        left_over -= policy[state, action]
        choice += 1 if left_over >= 0 else 0
    while policy[state, choice] == 0 and choice > 0:  # rounding has left a little over
        choice -= 1
    return choice


@kernel
def best_value(memory: Table, state: int) -> float:
    """max Q(state, ·)."""
    best = -math.inf
    for action in range(memory.q.shape[1]):
        if memory.offered[state, action] and memory.q[state, action] > best:
            best = memory.q[state, action]
    return best


@kernel
def random_index(size: int, rng: Generator) -> int:
    return int(rng.random() * size)
