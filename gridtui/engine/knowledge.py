"""What a learner or a planner knows at one moment, in the form that is drawn and reported."""

from functools import reduce

import numpy as np
from msgspec import Struct

from gridtui.arrays import Flags, Floats


class Knowledge(Struct, frozen=True, eq=False):
    """What a run has learned so far."""

    written: Floats  # the table that its updates change: Q or θ [state, action], or V [state]
    policy: Floats | None  # π[state, action], where it is learned directly or given
    values: Floats | None  # V[state], where there is an estimate of it
    learned: Flags  # [state]: there is something to show of its moves
    valued: Flags  # [state]: its value is worth writing down
    first_values: Floats | None = None  # V before it had learned anything, in prediction

    @property
    def is_only_of_values(self) -> bool:
        """As with a user's learner that keeps V, but does not say that it `LEARNS` it."""
        return self.policy is None and bool(self.valued.any()) and not self.learned.any()

    @property
    def table(self) -> Floats:
        """What greedy moves are read from."""
        return self.written if self.policy is None else self.policy


def rows_differ(table: Floats | Flags, other: Floats | Flags) -> Flags:
    """For each state, whether the two tables differ in its row."""
    columns = (table != other).reshape(len(table), -1).T
    differs: Flags = reduce(np.logical_or, columns)  # NumPy is slow along a short last axis
    return differs
