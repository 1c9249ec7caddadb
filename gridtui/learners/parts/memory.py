"""What a learner knows, and what it is told after each step."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from gridtui.arrays import Flags, Floats
from gridtui.settings import Settings

NONE = -1  # in place of a state or an action
# Action masking: a table holds this for a move not on offer, so that max and argmax pass over it.
WITHHELD = -1e300

Own = TypeVar("Own", covariant=True)


class Memory(NamedTuple, Generic[Own]):
    q: Floats  # [state, action]: the table on screen, whose highest entries are the greedy moves
    offered: Flags  # [state, action]: the moves on offer; the engine keeps it up to date
    own: Own  # whatever else the learner needs to remember


Table = Memory[object]  # any learner's memory, where only `q` and `offered` matter


class Move(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    next_action: int  # NONE unless the learner LOOKS_AHEAD and the episode has not ended
    ended: bool  # nothing follows: the future is worth 0
    cut: bool  # the step limit stopped the episode: the future still counts
    step: int  # steps so far, this one included, over all episodes


def first_values(offered: Flags, settings: Settings, rng: Generator) -> Floats:
    low, high = settings.initial_q
    if low == high:
        return np.full(offered.shape, low)
    return rng.uniform(low, high, offered.shape)


def new_table(offered: Flags, settings: Settings, rng: Generator) -> Table:
    """A memory that holds Q and nothing else."""
    return Memory(first_values(offered, settings, rng), offered, own=None)
