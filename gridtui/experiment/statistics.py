"""Means with 95% intervals, and whether two of them differ."""

import math
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats, Ints


class Estimate(NamedTuple):
    mean: float
    error: float  # the standard error; nan for a single run
    runs: int

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return float(_student(self.runs - 1)) * self.error


def estimate(samples: Floats | Ints) -> Estimate:
    runs, mean = len(samples), float(samples.mean())
    if runs < 2 or not math.isfinite(mean):
        return Estimate(mean, math.nan, runs)
    size = float(np.abs(samples).max()) or 1  # the squares of tiny returns would be 0
    return Estimate(mean, size * float((samples / size).std(ddof=1)) / math.sqrt(runs), runs)


def differ(one: Floats, other: Floats) -> bool:
    """Student's paired test at 95%. Run i of both has the same seed, and so they go together."""
    gap = estimate(one - other)
    return math.isinf(gap.mean) or abs(gap.mean) > gap.margin


def _student(freedom: float | Ints) -> Floats:
    """The multiple of the standard error that a 95% interval reaches to either side."""
    from scipy.special import stdtrit

    distinct, places = np.unique(freedom, return_inverse=True)
    quantile: Floats = stdtrit(distinct, 0.975)[places].reshape(np.shape(freedom))
    return quantile


class Tally:
    """A curve's mean and spread over runs, without keeping the runs."""

    def __init__(self, length: int = 0) -> None:
        self._runs = np.zeros(length, int)
        self._sum, self._squares = np.zeros(length), np.zeros(length)

    @classmethod
    def of(cls, curves: Floats | Ints, lengths: Ints) -> "Tally":
        """Each row is a run's curve, and is 0 beyond its length."""
        tally = cls(curves.shape[1])
        stopped_by = np.bincount(lengths, minlength=curves.shape[1] + 1).cumsum()[:-1]
        tally._runs += len(lengths) - stopped_by
        tally._sum += curves.sum(axis=0)
        tally._squares += np.einsum("re,re->e", curves, curves, dtype=float)
        return tally

    def add(self, other: "Tally") -> None:
        length = len(other._runs)
        if (more := length - len(self._runs)) > 0:
            parts = self._runs, self._sum, self._squares
            self._runs, self._sum, self._squares = (np.pad(part, (0, more)) for part in parts)
        self._runs[:length] += other._runs
        self._sum[:length] += other._sum
        self._squares[:length] += other._squares

    @property
    def mean(self) -> Floats:
        """Over the runs still going, for as long as any is."""
        going = self._runs > 0
        return self._sum[going] / self._runs[going]

    @property
    def band(self) -> tuple[Floats, Floats] | None:
        """The 95% interval of the mean; None for a single run."""
        mean, runs = self.mean, self._runs[self._runs > 0]
        if not (runs > 1).any():
            return None
        with np.errstate(invalid="ignore"):  # an infinite error has no interval
            spread = np.maximum(self._squares[: len(runs)] / runs - mean**2, 0)
        margin = _student(runs - 1) * np.sqrt(spread / np.maximum(runs - 1, 1))
        return mean - margin, mean + margin
