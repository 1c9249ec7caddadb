"""How a learner shows its working. The screen prints its very numbers, from these notes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from gridtui.arrays import Floats
from gridtui.learners.parts.kernels import commentary
from gridtui.learners.parts.memory import NONE

MOST_UPDATES = 40_000  # of one step, such as the end of a vast episode


class Update(NamedTuple):
    state: int
    action: int  # NONE in a table of V
    new: float
    working: str  # a format string that turns `terms` into the sum that gave `new`
    terms: Mapping[str, float]  # by name; the first is `old`, the value before

    @property
    def old(self) -> float:
        return self.terms["old"]

    @property
    def operands(self) -> tuple[float, ...]:
        """The terms in order, for a `working` that numbers them."""
        return tuple(self.terms.values())


class Aside(NamedTuple):
    """What sets a learner apart on this step: one line, and marks on the grid."""

    text: str
    glow: Mapping[int, float] = {}  # by state, from 0 to 1
    tags: Mapping[int, float] = {}  # by state, a number to write in the cell
    is_deferred: bool = False  # the updates come from past moves, and none is the last move's own
    glow_name: str = "also updated"  # for the legend
    subject: int = NONE  # the state whose update is best worked out, if not that of the last move


class Notes:
    """What a learner says in the course of one step."""

    def __init__(self, working: str) -> None:
        self.reasons: list[str] = []  # for each move chosen
        self.updates: list[Update] = []
        self.is_whole = True  # no update has been left out
        self._working = working
        self._being_written: Floats | None = None  # the table, until the last update is made

    def announce(self, table: Floats, state: int, action: int, terms: dict[str, float]) -> None:
        self.read_result()
        old = _entry(table, state, action)
        self.add(Update(state, action, old, self._working, {"old": old, **terms}))
        self._being_written = table

    def add(self, update: Update) -> None:
        self.read_result()
        self.updates.append(update)
        if len(self.updates) > MOST_UPDATES:  # keep the first and the last
            del self.updates[MOST_UPDATES // 4 : -MOST_UPDATES // 4]
            self.is_whole = False

    def follow(self, old: Floats, new: Floats) -> None:
        if self._being_written is old:
            self._being_written = new

    def read_result(self) -> None:
        """An update's result is whatever the learner really wrote."""
        if self._being_written is not None:
            last = self.updates[-1]
            self.updates[-1] = last._replace(new=_entry(self._being_written, *last[:2]))
            self._being_written = None


def _entry(table: Floats, state: int, action: int) -> float:
    return float(table[state, action] if table.ndim > 1 else table[state])


_listener: ContextVar[Notes | None] = ContextVar("listener", default=None)


@contextmanager
def listening(working: str) -> Iterator[Notes]:
    """`working` is the learner's WORKING."""
    notes = Notes(working)
    token = _listener.set(notes)
    try:
        yield notes
        notes.read_result()
    finally:
        _listener.reset(token)


def note_new_table(old: Floats, new: Floats) -> None:
    """After `memory.q = memory.q + ...`, an update's result is in another array."""
    if notes := _listener.get():
        notes.follow(old, new)


@commentary
def explain(table: Floats, state: int, action: int = NONE, **terms: float) -> None:
    """Call it just before changing the entry. The screen puts `terms` into the file's WORKING."""
    if notes := _listener.get():
        notes.announce(table, state, action, terms)


@commentary
def note_choice(why: str, amount: float) -> None:
    """The reason for a move. `why` is a format string for `amount`."""
    if notes := _listener.get():
        notes.reasons.append(why.format(amount))


@commentary
def note_update(
    state: int, action: int, new: float, working: str, operands: tuple[float, ...]
) -> None:
    """An update that has been made, with its own working. The first operand is the old value."""
    if notes := _listener.get():
        old, *others = operands or (new,)
        terms = {"old": float(old)} | {str(place): term for place, term in enumerate(others, 1)}
        notes.add(Update(int(state), int(action), float(new), working, terms))
