"""Finds the rule of updates that look one step ahead, and holds it against the book."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from gridtui.arrays import Flags, Floats
from gridtui.checking import futures
from gridtui.checking.fitting import (
    Fit,
    clocks_of,
    fit_exactly,
    fit_last_steps,
    gammas_to_try,
    orderly_sizes,
    schedules,
    vote,
)
from gridtui.checking.futures import MAX, NEXT_MOVE, NOTHING, Future
from gridtui.checking.ledger import Ledger
from gridtui.checking.samples import Samples

FITTED, VERIFIED = 600, 20_000  # samples
FEWEST_VALUES = 8  # fewer could be found in the next row by chance
RESAMPLED = "some move other than the next"
Split = tuple[Samples, Samples]  # from mid-episode, and from steps that end one


def split(ledger: Ledger, chosen: Flags, most: int = FITTED) -> Split:
    moves = ledger.moves
    middle, ends = chosen & ~(moves.is_last | moves.ended), chosen & moves.ended
    return (
        Samples(ledger, np.flatnonzero(middle)).few(most),
        Samples(ledger, np.flatnonzero(ends)).few(most),
    )


def find_fit(ledger: Ledger, chosen: Flags) -> Fit | None:
    """The likelier rules are tried first, and the right ones before any slip."""
    samples, ends = split(ledger, chosen)
    if not len(samples):
        return None
    right, wrong = list(futures.right_futures(ledger)), list(futures.wrong_futures(ledger))
    constant, *varying = schedules(ledger)

    def exact(among: list[Future], sizes: list[Floats | None], kept: float = 1) -> Iterator[Fit]:
        for schedule, future in product(sizes, among):
            if fit := fit_exactly(samples, ends, future, schedule, kept):
                yield _simplest(fit)

    def in_turn() -> Iterator[Fit]:
        yield from exact(right, [constant, *varying])
        yield from exact(wrong, [constant])
        usual = _with_the_usual_reward(samples)
        yield from _with_orderly_sizes(usual, right)
        yield from _with_some_next_move(usual, [constant, *varying])
        yield from exact(wrong, varying)
        yield from exact(right[:2], varying, kept=0)
        yield from _with_orderly_sizes(usual, wrong)

    return next((fit for fit in in_turn() if _is_sound(fit, samples)), None)


def _with_the_usual_reward(samples: Samples) -> Samples:
    """The rare ones are those that a script is likeliest to have changed."""
    rewards, times = np.unique(samples.reward, return_counts=True)
    return samples.only(samples.reward == rewards[times.argmax()])


def _simplest(fit: Fit) -> Fit:
    if not fit.on_future:
        return fit._replace(future=NOTHING)
    if fit.future is futures.EXPECTED and fit.share == 1:
        return fit._replace(future=futures.MEAN, share=0)
    return fit


def _is_sound(fit: Fit, samples: Samples) -> bool:
    """An expectation must be over chances."""
    if not fit.future.spread:
        return True
    return bool(
        (fit.future_of(samples) >= samples.next_row.min(axis=1) - samples.slack).all()
    ) and (fit.share > 0)


def _with_orderly_sizes(samples: Samples, among: list[Future]) -> Iterator[Fit]:
    """For a step size that shrinks by some formula of the script's own."""
    clocks, ledger = clocks_of(samples.ledger), samples.ledger
    for future in among:
        for share in [1, *ledger.constants("epsilon")] if future.spread else [0]:
            fit = Fit(future, -1, 0, share=share)
            values = fit.future_of(samples)
            if not (known := np.isfinite(values)).any() or not values[known].any():
                continue
            some = samples if known.all() else samples.only(known)
            for gamma in gammas_to_try(ledger):
                sizes = orderly_sizes(some, some.reward + gamma * values[known], clocks)
                if sizes is not None:
                    yield _simplest(fit._replace(on_future=gamma, schedule=sizes, is_rough=True))


def _with_some_next_move(samples: Samples, sizes: list[Floats | None]) -> Iterator[Fit]:
    """Its future is always an entry of the next row, though not always that of the next move."""
    ledger = samples.ledger
    if ledger.width == 1 or (samples.next_row.min(axis=1) < MAX.value(samples)).sum() < 10:
        return
    votes = (vote(samples, one, paid=paid) for paid in (True, False) for one in (MAX, NEXT_MOVE))
    fits = [found[0] for found in votes if found]
    for gamma in ledger.constants("gamma"):
        fits += [Fit(MAX, -alpha, alpha * gamma) for alpha in ledger.constants("alpha") if alpha]
        fits += [Fit(MAX, -1, gamma, schedule) for schedule in sizes[1:]]
    for fit in fits:
        unpaid = fit.rest(samples, MAX.value(samples)) / -fit.on_old - samples.reward
        shifts, times = np.unique(np.round(unpaid, 6), return_counts=True)
        for shift in {0.0, float(shifts[times.argmax()])}:  # as for a cost on each step
            future = Future(NEXT_MOVE.symbols, _SomeEntry(fit, shift), "sarsa", slip=RESAMPLED)
            values = future.value(samples)
            if np.isfinite(values).all() and len(set(values.tolist())) > FEWEST_VALUES:
                yield fit._replace(future=future)


class _SomeEntry:
    """The entry of the next row that gives the update; nan if none does."""

    def __init__(self, fit: Fit, shift: float) -> None:
        self._fit, self._shift = fit, shift

    def __call__(self, samples: Samples) -> Floats:
        fit, rows = self._fit, samples.next_row
        if samples.ledger.steps == 1:  # on screen, where each entry is tried anyway
            return NEXT_MOVE.value(samples)
        needed = fit.rest(samples, 0) + fit.on_old * (samples.reward + self._shift)
        misses = abs(fit.on_future * rows - needed[:, None])
        nearest = np.nan_to_num(misses, nan=np.inf).argmin(axis=1)
        is_found = samples.pick(misses, nearest) <= fit.slack(samples)
        return np.where(is_found, samples.pick(rows, nearest), np.nan)


def fit_without_a_future(ledger: Ledger) -> Fit | None:
    """Where hardly anything changes in mid-episode, what stays as it is tells as much."""
    samples, ends = split(ledger, ledger.is_learning)
    if len(samples) and (fit := fit_exactly(samples, ends, MAX, None)):
        return _simplest(fit)
    return fit_last_steps(ends, MAX) if len(ends) else None


def fit_by_vote(ledger: Ledger) -> tuple[Fit, Flags] | None:
    """Where replays may change the same entry again. Also, the steps that show the rule."""
    samples, _ = split(ledger, ledger.has_own_update, 4 * FITTED)
    best, most = None, len(samples) / 10
    for future in [MAX, NEXT_MOVE, *futures.wrong_futures(ledger)][: 1 if ledger.width == 1 else 6]:
        found = vote(samples, future)
        # A slip often agrees with the right future by chance, so it must do clearly better.
        if found and found[1].sum() > most * (1.5 if best else 1):
            best, most = found, found[1].sum()
    if best is None:
        return None
    shows = np.zeros(ledger.steps, bool)
    shows[samples.steps[best[1]]] = True
    return best[0], shows
