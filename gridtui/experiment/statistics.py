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
    runs = len(samples)
    error = float(samples.std(ddof=1)) / math.sqrt(runs) if runs > 1 else math.nan
    return Estimate(float(samples.mean()), error, runs)


def differ(one: Estimate, other: Estimate) -> bool:
    """Welch's test at 95%."""
    gap, variance = abs(one.mean - other.mean), one.error**2 + other.error**2
    if not variance > 0:
        return variance == 0 and gap > 0
    freedom = variance**2 / (one.error**4 / (one.runs - 1) + other.error**4 / (other.runs - 1))
    return bool(gap > _student(freedom) * math.sqrt(variance))


def _student(freedom: float | Ints) -> Floats:
    from scipy.special import stdtrit

    distinct, places = np.unique(freedom, return_inverse=True)
    quantile: Floats = stdtrit(distinct, 0.975)[places].reshape(np.shape(freedom))
    return quantile


class Tally:
    """A curve's mean and spread over runs, without keeping the runs."""

    def __init__(self, length: int) -> None:
        self._runs = np.zeros(length, int)
        self._sum, self._squares = np.zeros(length), np.zeros(length)

    @classmethod
    def of(cls, curves: Floats | Ints, lengths: Ints) -> "Tally":
        """Each row is a run's curve, and is 0 beyond its length."""
        tally = cls(curves.shape[1])
        tally._runs += np.bincount(lengths, minlength=curves.shape[1] + 1)[:0:-1].cumsum()[::-1]
        tally._sum += curves.sum(axis=0)
        tally._squares += np.einsum("re,re->e", curves, curves, dtype=float)
        return tally

    def add(self, other: "Tally") -> None:
        self._runs += other._runs
        self._sum += other._sum
        self._squares += other._squares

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
        spread = np.maximum(self._squares[: len(runs)] / runs - mean**2, 0)
        margin = _student(runs - 1) * np.sqrt(spread / np.maximum(runs - 1, 1))
        return mean - margin, mean + margin
