"""Some steps, each with the numbers that its update could have used."""

from functools import cached_property

import numpy as np

from gridtui.arrays import Flags, Floats, Ints
from gridtui.checking.ledger import Ledger

LARGEST = 1e30  # beyond this a table has diverged, and its digits tell nothing
NEARLY_ALL = 0.98  # the share of updates that must show a pattern, for it to be the program's


class Samples:
    def __init__(self, ledger: Ledger, steps: Ints, made_at: Ints | None = None) -> None:
        """`made_at` are the moves that are learned from, if those are replayed or held back."""
        self.ledger, self.steps = ledger, steps
        self.made_at = steps if made_at is None else made_at
        self.moves = ledger.moves.at(self.made_at)
        entries = ledger.own_entry[self.made_at]
        self.old, self.new = ledger.before(steps, entries), ledger.before(steps + 1, entries)
        self.reward = self.moves.reward

    def __len__(self) -> int:
        return len(self.steps)

    def only(self, kept: Flags | Ints | slice) -> "Samples":
        return Samples(self.ledger, self.steps[kept], self.made_at[kept])

    def few(self, most: int) -> "Samples":
        """The first, and others from all along the run. None has diverged."""
        sound = np.flatnonzero(np.maximum(abs(self.old), abs(self.new)) < LARGEST)
        if len(sound) > most:
            later = np.linspace(most // 2, len(sound) - 1, most // 2).astype(int)
            sound = np.append(sound[: most // 2], sound[later])
        return self.only(sound)

    @cached_property
    def row(self) -> Floats:
        """[sample, action]: of S."""
        return self.ledger.rows_before(self.steps, self.moves.state)

    @cached_property
    def next_row(self) -> Floats:
        """Of S′."""
        return self.ledger.rows_before(self.steps, self.moves.next_state)

    def pick(self, rows: Floats, actions: Ints) -> Floats:
        return rows[np.arange(len(self)), actions]

    @cached_property
    def kinds(self) -> Ints:
        """A number for each different move and result. Any shaping rewards like ones alike."""
        moves = self.moves
        keys = [moves.state, moves.action, moves.next_state, moves.reward, moves.ended]
        kinds: Ints = np.unique(np.column_stack(keys), axis=0, return_inverse=True)[1].ravel()
        return kinds

    @cached_property
    def slack(self) -> Floats:
        """How far rounding can have moved each new value."""
        nearby = np.where(abs(self.next_row) < LARGEST, abs(self.next_row), 0).max(axis=1)
        size = abs(self.old) + abs(self.new) + abs(self.reward) + nearby
        smallest = {"float16": 1e-6, "float32": 1e-37}.get(self.ledger.variable.type, 1e-290)
        slack: Floats = self._precision * size + smallest
        return slack

    @property
    def _precision(self) -> float:
        """A script may work in single precision, whatever it keeps its table in."""
        return 4e-3 if self.ledger.variable.type == "float16" else 1e-6

    def match(self, expected: Floats) -> Flags:
        return abs(expected - self.new) <= self.slack


def snapped(value: float, digits: int = 5) -> float:
    """To the short number that a person would have typed, if it is that close to one."""
    short = float(f"{value:.3g}")
    for guess in (0.0, short, float(f"{value:.4g}")):
        if abs(value - guess) <= 10.0**-digits * max(abs(value), 0.1):
            return guess
    return float(value)


def is_close(first: float, second: float) -> bool:
    return abs(first - second) <= 2e-5 * max(abs(first), abs(second), 0.01)
