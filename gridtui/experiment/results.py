"""What comes of a training job."""

from functools import cached_property

import numpy as np

from gridtui.arrays import Flags, Floats, Ints
from gridtui.engine import compiler
from gridtui.engine.run import NEVER, Run
from gridtui.errors import InputError
from gridtui.experiment.batch import Batch
from gridtui.experiment.job import MEMORY_LIMIT, Job
from gridtui.experiment.statistics import Tally
from gridtui.settings import Values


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
        self.progress_curve = Tally(len(job.step_grid) if job.steps else episodes)
        self.first_run: Run

    def __repr__(self) -> str:
        setup = self.job.setup
        return f"<Results of {setup.algorithm.name} in {setup.world.name}, runs={self.job.runs}>"

    def add(self, batch: Batch) -> None:
        for name, values in batch.by_run.items():
            getattr(self, name)[batch.first : batch.first + len(values)] = values
        curves = self.step_curve, self.return_curve, self.progress_curve
        for curve, more in zip(curves, batch.curves, strict=True):
            curve.add(more)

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
            history.append(run.estimate)
        return np.reshape(history, (len(history), *job.setup.world.shape, *history[0].shape[1:]))

    @property
    def change(self) -> Floats:
        """The first run's Σ|ΔV| (or Σ|Δπ|), by episode."""
        steps = np.abs(np.diff(self.history, axis=0))
        change: Floats = steps.sum(axis=tuple(range(1, steps.ndim)))
        return change
