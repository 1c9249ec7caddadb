"""How well many runs did while they learned."""

import math
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats, Ints
from gridtui.exact import Answer
from gridtui.worlds import Stage

DIVERGED = 1e100  # an error this large counts as infinite, so that it can still be squared


class Totals(NamedTuple):
    """What each run of a job did."""

    steps: Ints
    episodes: Ints  # those that ended, and those that were cut
    cut: Ints
    open_steps: Ints  # of the episode under way when a step count stopped the run
    discounted: Floats  # the sum of the whole episodes' returns, with what they left unpaid
    open_discounted: Floats  # the same, of the episode under way


def value_errors(values: Floats, answer: Answer) -> Floats:
    """The root mean square over the cells that count. The last axis is the state."""
    cells = answer.cells & np.isfinite(answer.values)
    with np.errstate(all="ignore"):  # values may have diverged, and no cell may count
        squares = (values[..., cells] - answer.values[cells]) ** 2
        errors = np.sqrt(squares.sum(axis=-1) / cells.sum())
    return np.where((errors < DIVERGED) | ~cells.any(), errors, math.inf)


def unpaid_costs(stage: Stage, answer: Answer | str) -> Floats:
    """By state, the least that an episode which stops there has still to pay, as a return.

    Without this, it would pay to give up wherever going on is dear.
    """
    if isinstance(answer, str):
        return np.zeros(stage.size)
    worst = answer.values[np.isfinite(answer.values)].min(initial=0)
    return np.clip(answer.values, worst, 0)


def steps_per_episode(totals: Totals) -> Floats:
    """All the steps, shared among the episodes that ended. See `_pooled` for the form."""
    return _pooled(totals.steps, totals.episodes - totals.cut, otherwise=math.inf)


def episodes_finished(totals: Totals, steps: int) -> Floats:
    """In this many steps. A run that stopped by itself is taken to go on at its pace."""
    return _pooled(totals.episodes - totals.cut, totals.steps / steps, otherwise=0)


def return_per_episode(totals: Totals, must_finish: bool) -> Floats:
    """The mean discounted return, in which an episode that did not finish never helps."""
    collected = totals.discounted + totals.open_discounted
    if not must_finish:  # a fragment of an episode is no measure, unless there is nothing else
        if totals.episodes.any():
            return _pooled(totals.discounted, totals.episodes, otherwise=0)
        return collected
    finished = totals.episodes - totals.cut
    if collected.sum() < 0 or not finished.any():  # its costs fall on those that did
        return _pooled(collected, finished, otherwise=-math.inf)
    # Its time earned nothing, and counts as the episodes that would have fitted into it.
    usual_steps = (totals.steps - totals.open_steps).sum() / totals.episodes.sum()
    return _pooled(collected, totals.episodes + totals.open_steps / usual_steps, otherwise=0)


def _pooled(amounts: Floats | Ints, counts: Floats | Ints, otherwise: float) -> Floats:
    """A number for each run, whose mean is Σ amounts / Σ counts, with that ratio's own spread.

    This is the ratio estimator, linearised by the delta method. Where all counts are equal, each
    number is simply the run's own amount / count. It also has a place for a count of 0.
    """
    if not counts.any():
        return np.full(len(counts), otherwise)
    ratio = amounts.sum() / counts.sum()
    shares: Floats = ratio + (amounts - ratio * counts) / counts.mean()
    return shares
