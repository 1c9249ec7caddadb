"""Which results come first, and whether the gaps between them are more than noise."""

import math
from collections.abc import Callable, Sequence
from functools import cmp_to_key
from itertools import pairwise
from typing import NamedTuple

from gridtui.arrays import Floats
from gridtui.experiment.results import Results
from gridtui.experiment.statistics import differ


class Measure(NamedTuple):
    name: str
    by_run: Callable[[Results], Floats]
    sign: int  # 1 if more is better


STEPS = Measure("steps", lambda results: results.steps_per_episode, -1)
FINISHED = Measure("episodes", lambda results: results.episodes_finished, 1)
RETURN = Measure("return", lambda results: results.learning_return, 1)
ERROR = Measure("error", lambda results: results.learning_error, -1)
FINAL_ERROR = Measure("final error", lambda results: results.final_error, -1)


def measures_for(everyone: Sequence[Results]) -> tuple[Measure, Measure]:
    """The second breaks ties. Where only speed counts, --steps is a race to finish most."""
    scores = {results.job.setup.task.score for results in everyone}
    if scores == {"error"}:
        return ERROR, FINAL_ERROR
    is_a_race = everyone[0].job.steps and scores == {"steps"}
    return (FINISHED, RETURN) if is_a_race else (RETURN, STEPS)


class Ranking:
    def __init__(self, everyone: Sequence[Results]) -> None:
        self._measures = measures_for(everyone)
        self.order = sorted(everyone, key=cmp_to_key(self._compare))
        self.measure = self.decider(self.order[0], self.order[-1]) or self._measures[0]

    def decider(self, one: Results, other: Results) -> Measure | None:
        """The first measure on which two results differ by more than rounding."""
        for measure in self._measures:
            means = (measure.by_run(results).mean() for results in (one, other))
            if not math.isclose(*means, rel_tol=1e-12):
                return measure
        return None

    def _compare(self, one: Results, other: Results) -> int:
        measure = self.decider(one, other)
        if measure is None:
            return 0
        is_more = measure.by_run(one).mean() > measure.by_run(other).mean()
        return -measure.sign if is_more else measure.sign

    def place(self, results: Results) -> int:
        return self.order.index(results) + 1

    @property
    def close_places(self) -> list[int]:
        """Each place that is within the noise of the next."""
        neighbours = enumerate(pairwise(self.order), 1)
        return [place for place, pair in neighbours if not self._differ(*pair)]

    def _differ(self, one: Results, other: Results) -> bool:
        measure = self.decider(one, other)
        if measure is None:
            return False
        if measure in (ERROR, FINAL_ERROR) and (one.diverged.any() or other.diverged.any()):
            return True  # one wild run would make any gap look like noise
        scores = [measure.by_run(results) for results in (one, other)]
        is_a_cost = all(-math.inf < measure.sign * score.mean() < 0 for score in scores)
        if (
            is_a_cost
            and measure in (RETURN, STEPS)
            and (one.has_unfinished or other.has_unfinished)
        ):
            # A cost per finished episode is wild where few finish. Its inverse is steady.
            scores = [_inverted(score) for score in scores]
        return differ(*scores)


def _inverted(by_run: Floats) -> Floats:
    """Numbers whose mean is 1 / the mean of these, with the spread of that."""
    mean = float(by_run.mean())
    return 1 / mean - (by_run - mean) / mean**2
