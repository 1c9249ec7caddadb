"""A training job, and the memory that it may take."""

import math
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Ints
from gridtui.engine.setup import Setup
from gridtui.errors import InputError
from gridtui.exact import Answer
from gridtui.learners.parts.episode import BYTES_PER_MOVE
from gridtui.words import count

MEMORY_LIMIT = 2 * 2**30
BYTES_PER_EPISODE = 250  # of the curves, their reports included
PROGRESS_POINTS = 200


class Job(NamedTuple):
    setup: Setup
    seed: int  # run i uses seed + i
    runs: int
    episodes: int
    steps: int | None = None  # stop each run here, if its episodes last that long
    keep_runs: bool = False  # keep every run's curves and final table

    @property
    def likely_episodes(self) -> int:
        """With a step count, as many as the best policy would finish."""
        if not self.steps or self.steps * self.bytes_per_episode < MEMORY_LIMIT / 100:
            return min(self.episodes, self.steps or self.episodes)
        answer = self.setup.task.answer(self.setup.world.stages[-1])
        length = answer.expected_steps if isinstance(answer, Answer) else math.inf
        return min(self.episodes, math.ceil(self.steps / min(length, self.max_steps)))

    @property
    def most_episodes(self) -> int:
        """As many as a run may make, or else as many as fit."""
        fitting = MEMORY_LIMIT // self.bytes_per_episode
        return min(self.episodes, self.steps or self.episodes, fitting)

    @property
    def max_steps(self) -> int:
        return int(self.setup.options["max_steps"])

    @property
    def bytes_per_episode(self) -> int:
        curves = 4 if self.setup.policy else 3
        return BYTES_PER_EPISODE + (8 * curves * self.runs if self.keep_runs else 0)

    @property
    def bytes_needed(self) -> int:
        """Roughly, the reports included."""
        table = 8 * self.setup.world.stages[0].offered.size
        by_run = 150 + (table if self.keep_runs else 0)
        return self.bytes_per_episode * self.likely_episodes + self.runs * by_run + 3 * table

    @property
    def bytes_per_worker(self) -> int:
        """At worst: for a learner with a model, or one that waits for the episode's end."""
        tables = 100 * self.setup.world.stages[0].offered.size
        return tables + BYTES_PER_MOVE * self.max_steps + 100 * self.likely_episodes

    @property
    def step_grid(self) -> Ints:
        """Where a job with a step count measures its progress."""
        return np.unique(np.linspace(0, self.steps or 0, PROGRESS_POINTS + 1).astype(int))[1:]

    @property
    def extent(self) -> str:
        length = count(self.episodes, "episode")
        if self.steps and self.steps <= self.episodes:
            length = count(self.steps, "step")
        return f"{count(self.runs, 'run')} of {length}"


def check_size(jobs: list[Job]) -> None:
    if (needed := sum(job.bytes_needed for job in jobs)) > MEMORY_LIMIT:
        raise too_large(jobs, f"about {needed / 2**30:,.1f} GiB")


def too_large(jobs: list[Job], needed: str) -> InputError:
    job = jobs[0]
    several = f", for each of {len(jobs)} configurations," if len(jobs) > 1 else ""
    fix = f"ask for fewer runs or {'steps' if job.steps else 'episodes'}"
    if job.keep_runs:
        fix += ", or for no per-run output"
    return InputError(
        f"the results of {job.extent}{several} would take {needed}, "
        f"but the limit is {MEMORY_LIMIT // 2**30} GiB; {fix}"
    )
