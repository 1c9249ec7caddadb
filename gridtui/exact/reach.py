"""What some moves can and cannot lead to, whatever they earn. `moves` are by state and action."""

import numpy as np

from gridtui.arrays import Flags, Ints, distinct
from gridtui.worlds import Stage


class _Sources:
    """For each state, the states from which one of the moves can land on it."""

    def __init__(self, stage: Stage, moves: Flags) -> None:
        sources, outcomes = np.nonzero(stage.possible(moves))
        landings = stage.dynamics.next_state[sources, outcomes]
        self._sources = sources[np.argsort(landings, kind="stable")]
        self._counts = np.bincount(landings, minlength=len(moves))
        self._ends = self._counts.cumsum()

    def of(self, states: Ints) -> Ints:
        """Each state's sources are a slice of one array. This takes all the slices at once."""
        counts = self._counts[states]
        shifts = self._ends[states] - counts.cumsum()
        places = np.arange(counts.sum()) + np.repeat(shifts, counts)
        return distinct(self._sources[places])


def may_reach(stage: Stage, moves: Flags, targets: Flags) -> Flags:
    """The targets, and the states from which the moves have a chance of getting to one."""
    sources, found = _Sources(stage, moves), targets.copy()
    fresh = np.flatnonzero(targets)
    while len(fresh):
        fresh = sources.of(fresh)
        fresh = fresh[~found[fresh]]
        found[fresh] = True
    return found


def staying(stage: Stage, moves: Flags, havens: Flags | None = None) -> Flags:
    """Those of the moves after which, come what may, another follows or a haven is reached."""
    sources, moves = _Sources(stage, moves), moves.copy()
    havens = np.zeros(len(moves), bool) if havens is None else havens
    inside = moves.any(axis=1) | havens
    doubtful = np.flatnonzero(inside & ~havens)
    while len(doubtful):
        moves[doubtful] &= ~stage.may(~inside[stage.dynamics.next_state[doubtful]])
        lost = doubtful[~moves[doubtful].any(axis=1)]
        inside[lost] = False
        doubtful = sources.of(lost)
        doubtful = doubtful[inside[doubtful] & ~havens[doubtful]]
    moves &= ~stage.may(~inside[stage.dynamics.next_state])
    return moves


def sure_to_reach(stage: Stage, moves: Flags, targets: Flags) -> Flags:
    """Those of the moves after which the rest can still get to a target for certain."""
    while True:
        hopeful = moves & may_reach(stage, moves, targets)[:, None]
        if (hopeful == moves).all() and _stay_among(stage, moves, targets):
            return moves
        moves = staying(stage, hopeful, targets)


def _stay_among(stage: Stage, moves: Flags, targets: Flags) -> bool:
    inside = moves.any(axis=1) | targets
    return not (moves & stage.may(~inside[stage.dynamics.next_state])).any()


def has_any(moves: Flags) -> Flags:
    """The states that have one of the moves."""
    return np.asarray(moves.any(axis=1))
