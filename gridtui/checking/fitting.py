"""Finds weights for which an update is new = old + α_t(a·old + d + c·future), to the last digits.

A right rule has a = −α, d = α·R and c = α·γ, with α_t = 1; or its step size is in α_t. d is left
free, so that a reward may be shaped.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Flags, Floats, Ints
from gridtui.checking.futures import Future
from gridtui.checking.ledger import Ledger, times_so_far
from gridtui.checking.samples import Samples, snapped

SPARE_SAMPLES = 4  # beyond those that any weights could be made to fit
VOTERS = 400  # each is as few samples as settle the weights
USUAL_GAMMAS = (*(np.arange(100, 49, -1) / 100), 0.999, 0.9999, 0.995, 0.975, 0.4, 0.3, 0.2, 0.1)


class Fit(NamedTuple):
    future: Future
    on_old: float  # a
    on_future: float  # c
    schedule: Floats | None = None  # α_t, by step
    kept: float = 1  # 0, if the old value is thrown away
    share: float = 0  # of the future's spread
    is_one_of_many: bool = False  # a replay may change its entry again on the same step
    is_rough: bool = False  # its schedule is drawn through some of the updates

    def sizes(self, samples: Samples) -> Floats:
        return np.ones(len(samples)) if self.schedule is None else self.schedule[samples.steps]

    def future_of(self, samples: Samples) -> Floats:
        value, spread = self.future.value(samples), self.future.spread
        return value + self.share * spread(samples) if spread else value

    def rest(self, samples: Samples, future: Floats | float) -> Floats:
        """d: what is left for the reward."""
        moved = (samples.new - self.kept * samples.old) / self.sizes(samples)
        rest: Floats = moved - self.on_old * samples.old - self.on_future * future
        return rest

    def slack(self, samples: Samples) -> Floats:
        slack = samples.slack + self.is_rough * 0.01 * abs(samples.new - samples.old)
        return slack / self.sizes(samples)


def schedules(ledger: Ledger) -> Iterator[Floats | None]:
    """The step sizes to try: a constant, the script's own variables, and 1/N."""
    yield None
    for alphas in ledger.numbers("alpha"):
        if 0 < alphas.min() < alphas.max():  # as it was before the step, or after
            yield from (alphas, alphas[1:])
    times = times_so_far(ledger.own_entry)
    yield from (1 / times, 1 / (times + 1))


def fit_exactly(
    samples: Samples, ends: Samples, future: Future, schedule: Floats | None, kept: float = 1
) -> Fit | None:
    """`samples` are from mid-episode. `ends` help out where those do not settle the weights."""
    blank = Fit(future, 0, 0, schedule, kept)
    columns = [future.value(samples), *([future.spread(samples)] if future.spread else [])]
    is_known = np.isfinite(columns).all(axis=0)
    if is_known.sum() < len(samples) / 5:
        return None

    def solved(columns: list[Floats], kinds: Ints | None = None) -> Floats | None:
        terms = np.column_stack([samples.old, *columns, blank.rest(samples, 0)])[is_known]
        return _solve(terms, blank.slack(samples)[is_known], kinds)

    def with_ends() -> Floats | None:
        mid = [samples.old - samples.reward, *columns, blank.rest(samples, 0)]
        last = [ends.old - ends.reward, *(0 * ends.old for _ in columns), blank.rest(ends, 0)]
        terms = np.concatenate([np.column_stack(mid)[is_known], np.column_stack(last)])
        return _solve(terms, np.append(blank.slack(samples)[is_known], blank.slack(ends)))

    rewards = [samples.reward] if samples.reward.any() else []
    weights = solved(columns + rewards)
    if weights is None and len(ends):
        weights = with_ends()
    if weights is None:
        weights = solved(columns, samples.kinds[is_known])
    if weights is None:
        return None
    on_old, on_future = snapped(weights[0], 6), snapped(weights[1], 6)
    share = snapped(weights[2] / on_future) if future.spread and on_future else 0
    return Fit(future, on_old, on_future, schedule, kept, share)


def fit_last_steps(ends: Samples, future: Future) -> Fit | None:
    """For a table that changes only where an episode ends."""
    terms = np.column_stack([ends.old, ends.reward, ends.new - ends.old])
    weights = _solve(terms, ends.slack)
    return None if weights is None else Fit(future, snapped(weights[0], 6), 0)


def _solve(terms: Floats, slack: Floats, kinds: Ints | None = None) -> Floats | None:
    """The weights by which the other columns give the last, if there is just one such set.

    With `kinds`, each kind of row may have a constant of its own as well.
    """
    if not np.isfinite(terms).all():
        return None
    scaled, spare = terms / slack[:, None], int(terms.any(axis=1).sum())
    if kinds is not None and len(kinds):  # take away the row that is surest, of each kind
        by_slack = np.argsort(-slack, kind="stable")
        surest = np.zeros(kinds.max() + 1, int)
        surest[kinds[by_slack]] = by_slack
        scaled = (terms - terms[surest[kinds]]) / (2 * slack[:, None])
        spare = int(scaled.any(axis=1).sum())
    given, wanted = scaled[:, :-1], scaled[:, -1]
    if spare < given.shape[1] + SPARE_SAMPLES:
        return None
    weights, _, _, strengths = np.linalg.lstsq(given, wanted, rcond=None)
    is_settled = strengths.min() > 3000  # so that each weight is known to about four places
    is_exact = (abs(given @ weights - wanted) <= 1).all()
    return weights.astype(float) if is_settled and is_exact else None


def vote(
    samples: Samples, future: Future, values: Floats | None = None, paid: bool = True
) -> tuple[Fit, Flags] | None:
    """The right rule that most samples follow, and which those are. The rest may be anything.

    Unless they are `paid` the world's reward, all have the same one, which is not known.
    """
    values = future.value(samples) if values is None else values
    terms = np.column_stack([samples.reward - samples.old, values, 1 + 0 * values][: 3 - paid])
    moved = samples.new - samples.old
    telling = np.flatnonzero(np.isfinite(values) & (values != 0))
    if len(telling) < 2 * SPARE_SAMPLES:
        return None
    voters = np.random.default_rng(0).choice(telling, (VOTERS, terms.shape[1]))
    voters = voters[abs(np.linalg.det(terms[voters])) > 1e-200]
    weights = np.linalg.solve(terms[voters], moved[voters][..., None])[..., 0]
    choices = np.round(np.column_stack([weights[:, 0], weights[:, 1:] / weights[:, :1]]), 4)
    choices = choices[((choices[:, :2] > 0) & (choices[:, :2] <= 1)).all(axis=1)]
    if not len(choices):
        return None
    choices, votes = np.unique(choices, axis=0, return_counts=True)
    alpha, *others = choices[votes.argmax()].tolist()
    agree = samples.match(samples.old + alpha * (terms @ [1, *others])) & (values != 0)
    if len(set(samples.new[agree].tolist())) < 2 * SPARE_SAMPLES:
        return None
    return Fit(future, -alpha, alpha * others[0]), agree


def gammas_to_try(ledger: Ledger) -> list[float]:
    return list(dict.fromkeys([*ledger.constants("gamma"), *map(float, USUAL_GAMMAS)]))


def clocks_of(ledger: Ledger) -> list[Ints]:
    """By step, the counts that a step size may shrink with."""
    first_visits = np.where(ledger.is_first_visit, ledger.own_entry, -1)
    keys = ledger.own_entry, ledger.moves.state, first_visits
    return [ledger.episode, *map(times_so_far, keys), np.arange(ledger.steps)]


def orderly_sizes(samples: Samples, targets: Floats, clocks: list[Ints]) -> Floats | None:
    """By step, the sizes that move the samples to their targets, if some count explains them.

    With a wrong target they would be all over the place.
    """
    gap = targets - samples.old
    sizes, slack = (samples.new - samples.old) / gap, samples.slack / abs(gap)
    if ((sizes < -slack) | (sizes > 1 + slack)).any():
        return None
    is_clear = slack < 0.002 * sizes
    if len(set(gap[is_clear].tolist())) < 3 * SPARE_SAMPLES:
        return None
    sizes, slack = sizes[is_clear], slack[is_clear]
    for clock in clocks:
        times = clock[samples.made_at[is_clear]]
        order = np.argsort(times, kind="stable")
        rise, allowed = np.diff(sizes[order]), slack[order][1:] + slack[order][:-1]
        is_same_time = np.diff(times[order]) == 0
        if (np.where(is_same_time, abs(rise), rise) <= allowed).all():
            by_step: Floats = np.interp(clock, times[order], sizes[order])
            return by_step
    return None
