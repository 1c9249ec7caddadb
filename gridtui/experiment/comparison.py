"""Several learners or settings: the jobs to run, and how their results rank."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, overload

import numpy as np

from gridtui.display import Displayed
from gridtui.engine.setup import require_learner
from gridtui.engine.variations import (
    Contender,
    all_failed,
    label_of,
    setups_for,
    variations_in,
    varied_in,
)
from gridtui.errors import InputError, LearnerError
from gridtui.experiment.job import Job, check_size
from gridtui.experiment.ranking import Ranking
from gridtui.experiment.results import Results
from gridtui.experiment.training import Progress, run_jobs
from gridtui.settings import OptionValue
from gridtui.words import number
from gridtui.worlds import World

LEAST_LOG_RANGE = 8  # the largest value over the smallest


class ChartWishes(NamedTuple):
    kind: str | None = None  # of curves
    axis: str | None = None  # the setting to draw the score against
    scale: str | None = None  # of that axis: log or linear


def jobs_for(
    world: World,
    everyone: Sequence[Contender],
    seed: int,
    runs: int,
    episodes: int | None,
    steps: int | None,
    keep_runs: bool,
) -> list[Job]:
    for algorithm, _ in everyone:
        require_learner(algorithm, world.name)
    setups = setups_for(world, everyone)
    episodes = episodes or steps or min(setup.episodes for setup in setups)
    jobs = [Job(setup, seed, runs, episodes, steps, keep_runs) for setup in setups]
    check_size(jobs)
    for setup in setups:
        setup.task.check()
    return jobs


def axis_for(everyone: Sequence[Contender], asked: str | None = None) -> str | None:
    """The setting to draw the score against: by default, the number with the most values."""
    variations = variations_in(everyone)
    swept = [name for name, values in variations.items() if _can_be_an_axis(values)]
    if asked is None:
        return max(swept, key=lambda name: len(variations[name]), default=None)
    name = asked.lstrip("-").replace("-", "_")
    name = name if name in swept else name.lower()
    if name not in swept:
        fix = f"choose {' or '.join(swept)}" if swept else "give some, as in --alpha 0.1,0.2,0.4"
        raise InputError(f"--axis {asked} is not a setting that was given several numbers; {fix}")
    return name


def _can_be_an_axis(values: Sequence[OptionValue]) -> bool:
    return len(values) > 1 and not any(isinstance(value, bool | str) for value in values)


def is_log_spaced(values: Sequence[float]) -> bool:
    """Whether they would stand more evenly on a log axis than on a linear one."""
    ticks = np.sort(values)
    if len(ticks) < 3 or ticks[0] <= 0 or ticks[-1] < LEAST_LOG_RANGE * ticks[0]:
        return False
    linear, log = (np.diff(axis) / np.ptp(axis) for axis in (ticks, np.log(ticks)))
    return bool(log.std() < linear.std())


class Comparison(Sequence[Results], Displayed):
    """The results of each configuration, in the order asked for."""

    def __init__(self, results: Sequence[Results], everyone: Sequence[Contender]) -> None:
        self.results, self.contenders = results, everyone
        self.variations, self.varied = variations_in(everyone), varied_in(everyone)
        self.task = results[0].job.setup.task

    def __len__(self) -> int:
        return len(self.results)

    @overload
    def __getitem__(self, index: int) -> Results: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Results]: ...
    def __getitem__(self, index: int | slice) -> Results | Sequence[Results]:
        return self.results[index]

    def __repr__(self) -> str:
        width = max(map(len, self.labels))
        rows = sorted(zip(self.ranks, self.labels, self.scores, strict=True))
        lines = [f"{rank:>3}  {label:<{width}}  {number(score)}" for rank, label, score in rows]
        return "\n".join([f"{self.task.world.name}, ranked by {self.ranked_by}", *lines])

    def __getstate__(self) -> dict[str, object]:
        """The ranking holds functions, and is soon made again."""
        return {name: value for name, value in vars(self).items() if name != "ranking"}

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.results)

    @property
    def ranked_by(self) -> str:
        return self.ranking.measure.name

    @property
    def ranks(self) -> list[int]:
        return list(map(self.ranking.place, self.results))

    @property
    def scores(self) -> list[float]:
        return [float(self.ranking.measure.by_run(one).mean()) for one in self.results]

    @property
    def labels(self) -> list[str]:
        return list(map(self.label, self.results))

    @property
    def varied_rules(self) -> list[str]:
        """What differs between their tasks. In control, all are judged by one γ."""
        return [name for name in self.varied if name != "gamma" or self.task.policy]

    @property
    def charges_unfinished(self) -> bool:
        """Whether some score is a cost shared among fewer episodes than were begun."""
        return any(
            one.has_unfinished and one.job.setup.task.must_finish and one.learning_return.mean() < 0
            for one in self.results
        )

    def label(self, results: Results) -> str:
        return label_of(results.job.setup, self.varied)

    def curve_name(self, results: Results, leaving_out: str | None = None) -> str:
        """Without the learner's name, where there is only one and a setting tells them apart."""
        varied = [name for name in self.varied if name != leaving_out]
        is_alone = len({one.algorithm for one in self.contenders}) == 1
        return label_of(results.job.setup, varied, with_title=not (is_alone and varied))


def run_comparison(
    jobs: Sequence[Job],
    everyone: Sequence[Contender],
    faults: list[str],
    progress: Progress = lambda share: None,
    threads: int | None = None,
) -> Comparison:
    """Of those that finish. The faults of the others join `faults`, unless none is left."""
    failed: dict[int, LearnerError] = {}
    is_alone = len(jobs) == 1 and not faults
    results = run_jobs(jobs, progress, threads, None if is_alone else failed)
    if not results:
        raise all_failed([*faults, *map(str, failed.values())])
    varied = varied_in(everyone)
    for place, fault in failed.items():
        faults.append(f"{fault} ({label_of(jobs[place].setup, varied)} is left out)")
    return Comparison(results, [one for place, one in enumerate(everyone) if place not in failed])
