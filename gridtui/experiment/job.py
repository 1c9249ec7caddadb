"""A training job, and the memory that it may take."""

from typing import NamedTuple

import numpy as np

from gridtui.arrays import Ints
from gridtui.engine.setup import Setup
from gridtui.errors import InputError

MEMORY_LIMIT = 2 * 2**30
PROGRESS_POINTS = 200


class Job(NamedTuple):
    setup: Setup
    seed: int  # run i uses seed + i
    runs: int
    episodes: int
    steps: int | None = None  # stop each run here, if its episodes last that long
    keep_runs: bool = False  # keep every run's curves and final table

    @property
    def bytes_needed(self) -> int:
        """Roughly, the reports included."""
        kept = 16 * self.episodes + 8 * self.setup.world.stages[0].offered.size
        return 200 * self.episodes + self.runs * (150 + kept * self.keep_runs)

    @property
    def step_grid(self) -> Ints:
        """Where a job with a step count measures its progress."""
        return np.unique(np.linspace(0, self.steps or 0, PROGRESS_POINTS + 1).astype(int))[1:]


def check_size(jobs: list[Job]) -> None:
    if (needed := sum(job.bytes_needed for job in jobs)) > MEMORY_LIMIT:
        fix = "ask for fewer runs or episodes"
        if jobs[0].keep_runs:
            fix += ", or for no per-run output"
        raise InputError(
            f"{jobs[0].runs:,} runs of {jobs[0].episodes:,} episodes would take "
            f"{needed / 2**30:,.1f} GiB, but the limit is {MEMORY_LIMIT // 2**30} GiB; {fix}"
        )
