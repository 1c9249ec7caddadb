"""What an update may take for the value of the future: the right things, and the usual slips."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats
from gridtui.checking.ledger import Ledger
from gridtui.checking.samples import Samples


class Future(NamedTuple):
    symbols: str
    value: Callable[[Samples], Floats]
    rule: str = ""  # the built-in that has it; none, for a slip
    slip: str = ""  # what it takes, in words
    spread: Callable[[Samples], Floats] | None = None  # a second term, whose share is to be found
    partner: int | None = None  # the other table that it reads


def _best(rows: Floats) -> Floats:
    """A script may mark the moves that it forbids with nan."""
    best: Floats = np.fmax.reduce(rows, axis=1)
    return best


def _highest(samples: Samples) -> Floats:
    return _best(samples.next_row)


def _of_the_next_move(samples: Samples) -> Floats:
    return samples.pick(samples.next_row, samples.moves.next_action)


def _toward_the_mean(samples: Samples) -> Floats:
    """An ε-greedy policy expects max + ε(mean − max)."""
    gap: Floats = samples.next_row.mean(axis=1) - _highest(samples)
    return gap


def _times(epsilons: Floats, samples: Samples) -> Floats:
    return epsilons[samples.steps] * _toward_the_mean(samples)


def _of_another(number: int, picked_here: bool, samples: Samples) -> Floats:
    rows = samples.ledger.partners[number].rows_before(samples.steps, samples.moves.next_state)
    if not picked_here:
        return _best(rows)
    # Which of several best moves it picked cannot be seen, unless they all give the same.
    is_best = samples.next_row == _highest(samples)[:, None]
    low, high = np.where(is_best, rows, np.inf).min(axis=1), _best(np.where(is_best, rows, -np.inf))
    return np.where(low == high, high, np.nan)


def _whole_table(samples: Samples) -> Floats:
    """[sample, state, action]."""
    ledger = samples.ledger
    values = ledger.before(samples.steps[:, None], np.arange(len(ledger.first)))
    return values.reshape(len(samples), -1, ledger.width)


MAX = Future(" max Q(S′,a)", _highest, "q-learning")
NEXT_MOVE = Future("Q(S′,A′)", _of_the_next_move, "sarsa")
EXPECTED = Future("Σπ(a)Q(S′,a)", _highest, "expected-sarsa", spread=_toward_the_mean)
NEXT_STATE = Future("V(S′)", _highest, "td")
NOTHING = Future("0", lambda one: 0 * one.reward, slip="0, whatever the next state is worth")
LOWEST = Future(
    " min Q(S′,a)", lambda one: one.next_row.min(axis=1), slip="the next state's lowest value"
)
MEAN = Future(
    " mean Q(S′,a)", lambda one: one.next_row.mean(axis=1), slip="the mean of the next state's row"
)
SLIPS = (
    Future(
        " argmax Q(S′,a)",
        lambda one: one.next_row.argmax(axis=1).astype(float),
        slip="argmax, which is the number of the best move and not its value",
    ),
    Future(" max Q(S,a)", lambda one: _best(one.row), slip="the row of the state that it has left"),
    LOWEST,
    MEAN,
    Future(
        "ΣQ(S′,a)", lambda one: one.next_row.sum(axis=1), slip="the sum of the next state's row"
    ),
    Future(
        "Q(S′,A)",
        lambda one: one.pick(one.next_row, one.moves.action),
        slip="the move just made, in the next state",
    ),
    Future(
        "Q(S,A′)",
        lambda one: one.pick(one.row, one.moves.next_action),
        slip="the next move, but in the state that it has left",
    ),
    Future(
        "Q(S′, argmax Q(S,a))",
        lambda one: one.pick(one.next_row, one.row.argmax(axis=1)),
        slip="the move that is best in the state that it has left, not in the next one",
    ),
    Future(
        "Q(S, argmax Q(S′,a))",
        lambda one: one.pick(one.row, one.next_row.argmax(axis=1)),
        slip="the best next move, but in the state that it has left",
    ),
    Future("Q(S′,0)", lambda one: one.next_row[:, 0], slip="action 0, whichever is best"),
    Future("Q(S′,−1)", lambda one: one.next_row[:, -1], slip="the last action, whichever is best"),
    Future(
        " max Q(A,a)",
        lambda one: _best(
            one.ledger.rows_before(one.steps, one.moves.action % len(one.ledger.last))
        ),
        slip="the row that has the action's number, not the next state's",
    ),
)
SLOW_SLIPS = (
    Future(
        " max Q(s,a)",
        lambda one: _whole_table(one).max(axis=(1, 2)),
        slip="the highest value in the whole table",
    ),
    Future(
        " max Q(s,A)",
        lambda one: one.pick(_whole_table(one).max(axis=1), one.moves.action),
        slip="the highest value in the action's column, not in the next state's row",
    ),
)
MOST_ENTRIES_FOR_SLOW_SLIPS = 400


def right_futures(ledger: Ledger) -> Iterator[Future]:
    if ledger.width == 1:
        yield NEXT_STATE
        return
    yield from (MAX, NEXT_MOVE, EXPECTED)
    for epsilons in ledger.numbers("epsilon"):
        if epsilons.min() < epsilons.max():  # as it was before the step, or after
            for timed in (epsilons, epsilons[1:]):
                yield EXPECTED._replace(spread=partial(_times, timed))
    for other in ledger.partners:
        yield of_the_other_table(other)
        frozen = partial(_of_another, other, False)  # a copy that it takes from time to time
        yield Future(" max Q″(S′,a)", frozen, "q-learning", partner=other)


def of_the_other_table(other: int) -> Future:
    return Future("Q″(S′,A*)", partial(_of_another, other, True), "double-q", partner=other)


def wrong_futures(ledger: Ledger) -> Iterator[Future]:
    if ledger.width > 1:
        yield from SLIPS
        if len(ledger.first) <= MOST_ENTRIES_FOR_SLOW_SLIPS:
            yield from SLOW_SLIPS
