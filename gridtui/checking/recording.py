"""What a program did: its steps, and each change to its tables and to its α, γ and ε."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from gridtui.arrays import Flags, Floats, Ints
from gridtui.worlds import World

VariableRole = Literal["table", "alpha", "gamma", "epsilon"]


class Moves(NamedTuple):
    """By step, from the first. States and actions have the program's own numbers."""

    state: Ints
    action: Ints
    reward: Floats
    next_state: Ints
    ended: Flags
    is_last: Flags  # of its episode, whether that ended or was cut
    next_action: Ints  # the one that was really made; NONE on an episode's last step

    @property
    def steps(self) -> int:
        return len(self.state)

    def at(self, places: Ints | Flags | slice) -> "Moves":
        return Moves._make(column[places] for column in self)


class Changes(NamedTuple):
    """In the order in which they were made."""

    step: Ints  # from 0: the move after which it was made
    variable: Ints
    entry: Ints  # state × width + action
    value: Floats  # nan, where a dict has lost the entry

    def at(self, places: Ints | Flags | slice) -> "Changes":
        return Changes._make(column[places] for column in self)

    def between(self, first: int, end: int) -> "Changes":
        return self.at(slice(*self.step.searchsorted([first, end])))


class Variable(Struct, frozen=True, eq=False):
    role: VariableRole
    first: Floats  # by entry; nan for one that a dict does not have yet
    since: int = 0  # the steps that were made before it was found
    names: tuple[str, ...] = ()
    width: int = 1  # the actions in a row of Q; 1 for V, and for a number
    type: str = "float64"
    is_a_dict: bool = False  # its entries may come and go


class Venue(Struct, frozen=True, eq=False):
    """Where a program learns."""

    name: str
    states: int
    world: World
    actions: tuple[int, ...]  # for each of the program's actions, ours


class Recording(Struct, frozen=True, eq=False):
    venue: Venue
    moves: Moves
    changes: Changes
    variables: Sequence[Variable]
    is_whole: bool = True  # the program was not stopped early
    is_given_gamma: bool = False  # as a learner file is; a script's γ is known only by its name


def joined(parts: Sequence[tuple[Moves, Changes]]) -> tuple[Moves, Changes]:
    moves, changes = zip(*parts, strict=True)
    return (
        Moves._make(map(np.concatenate, zip(*moves, strict=True))),
        Changes._make(map(np.concatenate, zip(*changes, strict=True))),
    )


def from_rows(moves: Floats, changes: Floats, first_step: int = 0) -> tuple[Moves, Changes]:
    """A row of `moves` ends in the number of rows in `changes` that belong to it."""
    *columns, counts = moves.reshape(-1, 8).T
    kinds = int, int, float, int, bool, bool, int
    typed = Moves._make(column.astype(kind) for column, kind in zip(columns, kinds, strict=True))
    variable, entry, value = changes.reshape(-1, 3).T
    steps = np.repeat(first_step + np.arange(len(counts)), counts.astype(int))
    return typed, Changes(steps, variable.astype(int), entry.astype(int), value.copy())
