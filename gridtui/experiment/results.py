"""A training job, and what comes of it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Flags, Floats, Ints
from gridtui.engine import compiler
from gridtui.engine.run import NEVER, Run
from gridtui.engine.setup import Setup
from gridtui.errors import InputError
from gridtui.experiment.statistics import Tally
from gridtui.settings import Values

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


class Batch(NamedTuple):
    """Some consecutive runs. Each array is by run."""

    first: int
    steps: Ints  # [run, episode]
    returns: Floats  # [run, episode]
    tables: Floats  # [run, state, action]
    episodes_run: Ints
    total_steps: Ints
    cuts: Ints
    greedy_steps: Floats
    optimal: Flags


class Results:
    """What training gave. Arrays are by run, unless they say otherwise."""

    def __init__(self, job: Job) -> None:
        self.job = job
        runs, episodes = job.runs, job.episodes
        self.episodes_run: Ints = np.zeros(runs, int)
        self.total_steps: Ints = np.zeros(runs, int)
        self.episodes_cut: Ints = np.zeros(runs, int)
        self.total_return: Floats = np.zeros(runs)
        self.final_return: Floats = np.zeros(runs)  # the mean of a run's last tenth of episodes
        self.greedy_steps: Floats = np.zeros(runs)  # inf where the policy may never finish
        self.optimal: Flags = np.zeros(runs, bool)  # the final greedy policy, from the start

        kept, stage = runs * job.keep_runs, job.setup.world.stages[0]
        self.steps: Ints = np.zeros((kept, episodes), int)  # [run, episode]
        self.returns: Floats = np.zeros((kept, episodes))  # [run, episode]
        self.q: Floats = np.zeros((kept, *stage.layout.shape, len(stage.directions)))

        self.step_curve, self.return_curve = Tally(episodes), Tally(episodes)
        # Steps by the end of each episode; with a step count, episodes by each step of its grid.
        self.progress_curve = Tally(len(job.step_grid) if job.steps else episodes)
        self.first_run: Run

    def __repr__(self) -> str:
        setup = self.job.setup
        return f"<Results of {setup.algorithm.name} in {setup.world.name}, runs={self.job.runs}>"

    def add(self, batch: Batch) -> None:
        these, lengths = slice(batch.first, batch.first + len(batch.steps)), batch.episodes_run
        self.episodes_run[these], self.total_steps[these] = lengths, batch.total_steps
        self.episodes_cut[these], self.optimal[these] = batch.cuts, batch.optimal
        self.greedy_steps[these] = batch.greedy_steps
        self.total_return[these] = batch.returns.sum(axis=1)
        tenth, episode = -(-lengths // 10), np.arange(self.job.episodes)
        late = batch.returns.sum(axis=1, where=episode >= (lengths - tenth)[:, None])
        self.final_return[these] = late / np.maximum(tenth, 1)

        self.step_curve.add(batch.steps, lengths)
        self.return_curve.add(batch.returns, lengths)
        ends = batch.steps.cumsum(axis=1)
        if self.job.steps:
            grid = self.job.step_grid
            done = [e[:n].searchsorted(grid, "right") for e, n in zip(ends, lengths, strict=True)]
            self.progress_curve.add(np.array(done), np.full(len(done), len(grid)))
        else:
            self.progress_curve.add(ends * (batch.steps > 0), lengths)

        if self.job.keep_runs:
            self.steps[these], self.returns[these] = batch.steps, batch.returns
            self.q[these] = batch.tables.reshape(-1, *self.q.shape[1:])

    @property
    def settings(self) -> Values:
        return self.job.setup.values

    @property
    def mean_steps(self) -> Floats:
        """By episode, over the runs still going."""
        return self.step_curve.mean

    @property
    def mean_return(self) -> Floats:
        """By episode, over the runs still going. Undiscounted."""
        return self.return_curve.mean

    @property
    def learning_return(self) -> Floats:
        """The return per episode; with a step count, all the return collected in those steps."""
        return self.total_return / (1 if self.job.steps else np.maximum(self.episodes_run, 1))

    @cached_property
    def history(self) -> Floats:
        """The first run's V (or π) before any episode and after each: [episode, row, column]."""
        job, learner = self.job, self.first_run.learner
        if self.episodes_run[0] * self.first_run.q.nbytes > MEMORY_LIMIT:
            raise InputError("the history of every episode would not fit in memory; train fewer")
        run = Run(job.setup, learner, job.seed)
        history = []
        for episodes in range(self.episodes_run[0] + 1):
            run.advance(NEVER, episodes, compiler.loaded(learner))
            history.append(np.array(run.values if run.policy is None else run.policy))
        return np.reshape(history, (len(history), *job.setup.world.shape, *history[0].shape[1:]))

    @property
    def change(self) -> Floats:
        """The first run's Σ|ΔV| (or Σ|Δπ|), by episode."""
        steps = np.abs(np.diff(self.history, axis=0))
        change: Floats = steps.sum(axis=tuple(range(1, steps.ndim)))
        return change
