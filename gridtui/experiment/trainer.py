"""Trains one batch of a job's runs, and judges their final policies."""

import math
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache

import numpy as np

from gridtui.arrays import Flags, Floats
from gridtui.engine import compiler
from gridtui.engine.loop import Loop, Position, Record
from gridtui.engine.run import NEVER, Run
from gridtui.engine.setup import require_learner
from gridtui.errors import InputError
from gridtui.exact import best_actions, expected_steps, solve
from gridtui.exact.policies import follow
from gridtui.experiment.batch import Batch, sum_up
from gridtui.experiment.job import Job
from gridtui.worlds import Stage

SLICE_SECONDS = 0.01  # compiled code cannot be interrupted, so it runs this long at a time
INTERPRETED_EPISODES_PER_SECOND = 15_000  # at best


class Trainer:
    def __init__(self, job: Job, in_background: bool, rest: float) -> None:
        self.job, self._rest = job, rest
        self.learner = require_learner(job.setup.algorithm, job.setup.world.name)
        self.stop = threading.Event()
        self.episodes_done = 0
        self.first_run: Run
        self._stride = 64  # steps in a slice
        self._optimal_moves = cache(self._solve)
        self._solving = threading.Lock()

        self.least_seconds = job.runs * job.episodes / INTERPRETED_EPISODES_PER_SECOND

        # Interpret for as long as compiling would take, unless the job is sure to outlast that.
        self._compile_at = math.inf
        if compiler.can_compile(self.learner) and not in_background:
            cost = 0.5 if compiler.is_cached(self.learner) else 2.5
            self._compile_at = time.monotonic() + (0 if self.least_seconds > cost else cost)

    def train(self, first: int, size: int) -> Batch:
        job = self.job
        runs: list[tuple[Record, Position, Floats, Stage]] = []
        run = Run(job.setup, self.learner, job.seed + first, job.episodes)
        for index in range(first, first + size):
            if runs:
                run.restart(job.seed + index)
            self._finish(run)
            runs.append((run.record, run.position, run.q, run.stage))
            if index == 0:
                self.first_run = run.copy()
        records, positions, each_table, stages = zip(*runs, strict=True)
        tables = np.array(each_table)
        # All at once, as one tall table: for small worlds, NumPy's cost is per call.
        offered = np.concatenate([stage.offered for stage in stages])
        greedy = best_actions(tables.reshape(offered.shape), offered).reshape(tables.shape)
        verdicts = list(map(self._judge, stages, greedy))
        return sum_up(job, first, records, positions, tables, verdicts)

    def _finish(self, run: Run) -> None:
        last_step, episodes = self.job.steps or NEVER, self.job.episodes
        while (before := run.position).episodes < episodes:
            if before.settled or before.step == last_step:
                break
            if self.stop.is_set():
                raise CancelledError
            loop, began = self._loop(), time.perf_counter()
            run.advance(min(before.step + self._stride, last_step), episodes, loop)
            spent = time.perf_counter() - began
            pace = (run.position.step - before.step) / max(spent, 1e-6)
            self._stride = max(min(int(pace * SLICE_SECONDS), 64 * self._stride), 1)
            self.episodes_done += run.position.episodes - before.episodes
            if self._rest:
                self.stop.wait(spent * self._rest)
        self.episodes_done += episodes - run.position.episodes

    def _loop(self) -> Loop | None:
        loop = compiler.loaded(self.learner)
        if loop is None and time.monotonic() >= self._compile_at:
            return compiler.load(self.learner)
        if loop is None and compiler.is_loading():
            self.stop.wait(0.1)
        return loop

    def _judge(self, stage: Stage, greedy: Flags) -> tuple[float, bool]:
        """The final greedy policy's expected steps, and whether it is optimal from the start."""
        graph = follow(stage, greedy)
        steps = expected_steps(stage, greedy, graph)
        with self._solving:
            optimal_moves, best_steps = self._optimal_moves(stage)
        only_best = not (greedy > optimal_moves)[list(graph)].any()
        return steps, only_best and (math.isfinite(steps) or math.isinf(best_steps))

    def _solve(self, stage: Stage) -> tuple[Flags, float]:
        with suppress(InputError):
            answer = solve(stage, self.job.setup.settings.gamma)
            return answer.optimal, answer.expected_steps
        return np.zeros_like(stage.offered), math.inf  # no policy is optimal
