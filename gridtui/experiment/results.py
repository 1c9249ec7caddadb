"""What comes of a training job."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gridtui.arrays import Flags, Floats, Ints
from gridtui.display import Displayed
from gridtui.engine import compiler
from gridtui.engine.run import NEVER
from gridtui.engine.runs import start_run
from gridtui.engine.setup import require_learner
from gridtui.errors import InputError
from gridtui.experiment.batch import Batch, FirstRun
from gridtui.experiment.job import MEMORY_LIMIT, Job
from gridtui.experiment.statistics import Tally
from gridtui.judging.scores import Totals, episodes_finished, return_per_episode, steps_per_episode
from gridtui.settings import OptionValues
from gridtui.worlds import Stage


class Results(Displayed):
    """What training gave. Arrays are by run, unless they say otherwise."""

    def __init__(self, job: Job) -> None:
        self.job = job
        runs = job.runs
        self.episodes_run: Ints = np.zeros(runs, int)
        self.total_steps: Ints = np.zeros(runs, int)
        self.episodes_cut: Ints = np.zeros(runs, int)
        self.open_steps: Ints = np.zeros(runs, int)  # of an episode that a step count broke off
        self.total_discounted: Floats = np.zeros(runs)
        self.open_discounted: Floats = np.zeros(runs)
        self.final_return: Floats = np.zeros(runs)  # the mean of a run's last tenth of episodes
        self.final_discounted: Floats = np.zeros(runs)
        self.diverged: Flags = np.zeros(runs, bool)
        # In control:
        self.greedy_steps: Floats = np.full(runs, np.nan)  # inf where the policy may never finish
        self.optimal: Flags = np.zeros(runs, bool)  # the final greedy policy, from the start
        # In prediction:
        self.first_error: Floats = np.full(runs, np.nan)
        self.learning_error: Floats = np.full(runs, np.nan)  # the mean over a run's episodes
        self.final_error: Floats = np.full(runs, np.nan)

        kept = runs if job.keep_runs else 0
        stage = job.setup.world.stages[0]
        episodes = 0 if job.steps else job.episodes  # with a step count, they grow as needed
        self.steps: Ints = np.zeros((kept, episodes), int)  # [run, episode]
        self.returns: Floats = np.zeros((kept, episodes))  # [run, episode]
        self.discounted: Floats = np.zeros((kept, episodes))  # [run, episode]
        with_v, with_q = (kept, 0) if job.setup.policy else (0, kept)
        self.q: Floats = np.zeros((with_q, *stage.layout.shape, len(stage.directions)))
        self.values: Floats = np.zeros((with_v, *stage.layout.shape))
        self.errors: Floats = np.full((with_v, episodes), np.nan)  # [run, episode]

        self.step_curve, self.progress_curve, self.error_curve = Tally(), Tally(), Tally()
        self.return_curve, self.discounted_curve = Tally(), Tally()
        self.first_run: FirstRun

    def __repr__(self) -> str:
        setup = self.job.setup
        return f"<Results of {setup.algorithm.name} in {setup.world.name}, runs={self.job.runs}>"

    def add(self, batch: Batch) -> None:
        for name, values in batch.by_run.items():
            runs = slice(batch.first, batch.first + len(values))
            if values.ndim == 2:  # [run, episode], and perhaps longer than any so far
                episodes = values.shape[1]
                setattr(self, name, self.widened(name, episodes))
                getattr(self, name)[runs, :episodes] = values
            else:
                getattr(self, name)[runs] = values
        for name, curve in batch.curves.items():
            getattr(self, name).add(curve)
        if batch.first_run:
            self.first_run = batch.first_run

    def widened(self, name: str, episodes: int) -> NDArray[np.generic]:
        """An array by run and episode, with at least this many."""
        array: NDArray[np.generic] = getattr(self, name)
        if (missing := episodes - array.shape[1]) <= 0:
            return array
        filling = np.nan if name == "errors" else 0  # an error of 0 would look perfect
        return np.pad(array, ((0, 0), (0, missing)), constant_values=filling)

    @property
    def last_stage(self) -> Stage:
        """The map on which the first run ended."""
        return self.job.setup.world.stages[self.first_run.phase]

    @property
    def settings(self) -> OptionValues:
        return self.job.setup.all_options

    @property
    def mean_steps(self) -> Floats:
        """By episode, over the runs still going."""
        return self.step_curve.mean

    @property
    def mean_return(self) -> Floats:
        """By episode, over the runs still going. Undiscounted."""
        return self.return_curve.mean

    @property
    def mean_error(self) -> Floats:
        """By episode, over the runs still going. Empty, except in prediction."""
        return self.error_curve.mean

    @property
    def _totals(self) -> Totals:
        counts = self.total_steps, self.episodes_run, self.episodes_cut, self.open_steps
        return Totals(*counts, self.total_discounted, self.open_discounted)

    @cached_property
    def learning_return(self) -> Floats:
        return return_per_episode(self._totals, self.job.setup.task.must_finish)

    @cached_property
    def episodes_finished(self) -> Floats:
        return episodes_finished(self._totals, self.job.steps or 1)

    @property
    def has_unfinished(self) -> bool:
        return bool(self.episodes_cut.any() or self.open_steps.any())

    @cached_property
    def steps_per_episode(self) -> Floats:
        return steps_per_episode(self._totals)

    @cached_property
    def history(self) -> Floats:
        """The first run's V (or π) before any episode and after each: [episode, row, column]."""
        if self.episodes_run[0] * self.first_run.knowledge.table.nbytes > MEMORY_LIMIT:
            raise InputError("the history of every episode would not fit in memory; train fewer")
        return self.history_after(range(self.episodes_run[0] + 1))

    def history_after(self, episodes: Iterable[int]) -> Floats:
        """The same, after only these rising numbers of episodes."""
        setup = self.job.setup
        learner = require_learner(setup.algorithm, setup.world.name)
        run, history = start_run(setup, learner, self.job.seed), []
        for finished in episodes:
            run.advance(NEVER, finished, compiler.loaded(learner))
            history.append(run.stage.on_map(run.estimate))
        return np.array(history)

    @property
    def change(self) -> Floats:
        """The first run's Σ|ΔV| (or Σ|Δπ|), by episode."""
        with np.errstate(all="ignore"):  # they may have diverged
            differences = np.abs(np.diff(self.history, axis=0))
            change: Floats = differences.sum(axis=tuple(range(1, differences.ndim)))
        return change
