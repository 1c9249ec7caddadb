"""Two tables, to pick and to judge: luck is not overrated.

Sutton & Barto, §6.7.
gridtui runs the loop. It starts each episode in a state S, has `choose` pick A, takes it, and
calls `learn` with the reward R and the next state S′. Then S ← S′, until the episode ends.
"""

from typing import NamedTuple

import numpy as np

from gridtui.learners import (
    EPSILON_GREEDY,
    Aside,
    Flags,
    Floats,
    Generator,
    Ints,
    Memory,
    Move,
    Settings,
    Update,
    epsilon_greedy,
    explain,
    first_values,
    greedy_action,
    kernel,
    number,
)

NAME = "double-q"  # worlds give their defaults by this name
TITLE = "Double Q"
LEARNS = "Q"
DEFAULTS = {**EPSILON_GREEDY, "alpha": 0.5}


class TwoTables(NamedTuple):
    q1: Floats
    q2: Floats
    last_updated: Ints  # one number, 1 or 2


def new_memory(offered: Flags, settings: Settings, rng: Generator) -> Memory[TwoTables]:
    """Q₁(s,a) and Q₂(s,a) ← their first values. `memory.q` is their mean."""
    q = first_values(offered, settings, rng)
    return Memory(q, offered, TwoTables(q.copy(), q.copy(), np.zeros(1, int)))


choose = epsilon_greedy  # a move from the mean, which ranks the moves as Q₁ + Q₂ does


@kernel
def learn(memory: Memory[TwoTables], settings: Settings, move: Move, rng: Generator) -> None:
    q1, q2, last_updated = memory.own
    alpha, gamma = settings.alpha, settings.gamma
    state, action, reward = move.state, move.action, move.reward

    # With chance ½, Q₁(S,A) ← Q₁(S,A) + α[R + γQ₂(S′, argmax Q₁(S′,·)) − Q₁(S,A)].
    # Otherwise the same, with Q₁ and Q₂ changing places.
    heads = rng.random() < 0.5
    q, other = (q1, q2) if heads else (q2, q1)
    future = 0.0
    if not move.ended:
        best_action = greedy_action(q, memory.offered, move.next_state, rng)
        future = other[move.next_state, best_action]
    target = reward + gamma * future
    explain(q, state, action, alpha=alpha, reward=reward, gamma=gamma, future=future)
    q[state, action] += alpha * (target - q[state, action])

    memory.q[state, action] = (q1[state, action] + q2[state, action]) / 2
    last_updated[0] = 1 if heads else 2


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "Q ← Q + α(R + γQ″(S′,A*) − Q)"  # Q″ is from the other table
WORKING = "{old} + {alpha}×({reward} + {gamma}×{future} − {old})"
DIFFERS = "One table picks the best next move, A*, and another values it. Sarsa has one table."


def aside(memory: Memory[TwoTables], settings: Settings, updates: list[Update]) -> Aside:
    if not updates:
        return Aside("")
    table, other = (1, 2) if memory.own.last_updated[0] == 1 else (2, 1)
    mean = number(memory.q[updates[0].state, updates[0].action])
    return Aside(
        f"That was table {table}, with Q″ from table {other}. It acts on their mean, {mean}."
    )
