"""Trains one batch of a job's runs, and judges their final policies."""

import math
import threading
import time
from concurrent.futures import CancelledError

from gridtui.engine import compiler
from gridtui.engine.run import NEVER, Run
from gridtui.engine.runs import start_run
from gridtui.engine.setup import require_learner
from gridtui.engine.speedup import Compiling, Speedup
from gridtui.engine.stride import Stride
from gridtui.experiment.batch import Batch, FirstRun, StoppedRun, sum_up
from gridtui.experiment.job import Job, too_large
from gridtui.experiment.scoring import SCORING

SLICE_SECONDS = 0.01  # compiled code cannot be interrupted, so it runs this long at a time
INTERPRETED_EPISODES_PER_SECOND = 15_000  # at best
INTERPRETED_STEPS_PER_SECOND = 300_000  # likewise
OWN_SLOWNESS = 2  # a user's learner takes at least so many times as long
PACE_SECONDS = 0.15  # after which the pace so far says enough of the whole job


class Trainer:
    def __init__(self, job: Job, compiling: Compiling, rest: float, alike: int = 1) -> None:
        """`alike` jobs are to come with this learner, this one included."""
        self.job, self._rest = job, rest
        self.learner = require_learner(job.setup.algorithm, job.setup.world.name)
        self.runs_done = 0.0
        self.least_seconds = job.runs * min(
            job.episodes / INTERPRETED_EPISODES_PER_SECOND,
            (job.steps or math.inf) / INTERPRETED_STEPS_PER_SECOND,
        )
        slowness = 1 if self.learner.is_built_in else OWN_SLOWNESS
        self.speedup = Speedup(self.learner, compiling, alike * slowness * self.least_seconds)
        self._alike, self._seconds = alike, 0.0  # spent so far
        self._stride = Stride(SLICE_SECONDS)
        self._cancelled = threading.Event()
        self._solving = threading.Lock()

    def cancel(self) -> None:
        self._cancelled.set()

    def train(self, first: int, size: int) -> Batch:
        job, first_run = self.job, None
        stopped: list[StoppedRun] = []
        run = start_run(job.setup, self.learner, job.seed + first, job.most_episodes)
        for index in range(first, first + size):
            if index > first:
                run.restart(job.seed + index)
            self._finish(run)
            tables = run.written, run.table, run.first_table
            stopped.append(StoppedRun(run.record, run.position, run.phase, *tables))
            if index == 0:
                steps = run.record.steps[: run.position.episodes].copy()
                first_run = FirstRun(run.phase, run.knowledge(), steps)
        task = job.setup.task
        with self._solving:  # once, and not by each thread
            for phase in {run.phase for run in stopped}:
                task.answer(task.world.stages[phase])
        by_run, curves = sum_up(job, stopped)
        scores, more_curves = SCORING[task.name](job, stopped)
        return Batch(first, by_run | scores, curves | more_curves, first_run)

    def _finish(self, run: Run) -> None:
        job, last_step = self.job, self.job.steps or NEVER
        room, share_done = job.most_episodes, 0.0
        while run.position.episodes < job.episodes and run.position.step < last_step:
            if run.position.settled:
                break
            if run.position.episodes == room:
                raise too_large([job], "more than was foreseen")
            self._make_a_slice(run, last_step, room)

            share = max(run.position.episodes / job.episodes, run.position.step / last_step)
            self.runs_done += share - share_done
            share_done = share
        self.runs_done += 1 - share_done

    def _make_a_slice(self, run: Run, last_step: int, episodes: int) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        loop = self.speedup.loop()
        if loop is None and compiler.is_loading():
            self._cancelled.wait(0.1)  # leave it the GIL

        first_step, began = run.position.step, time.perf_counter()
        run.advance(min(first_step + self._stride.steps, last_step), episodes, loop)
        spent = time.perf_counter() - began
        self._stride.adjust(run.position.step - first_step, spent)
        self.speedup.hear(spent)
        self._seconds += spent
        if self._seconds > PACE_SECONDS and self.runs_done >= 1:
            runs_to_come = self._alike * self.job.runs - self.runs_done
            self.speedup.foresee(self._seconds * runs_to_come / self.runs_done)
        if self._rest:
            self._cancelled.wait(spent * self._rest)
