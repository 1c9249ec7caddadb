"""Some consecutive runs, summed up where they were made, so that little has to travel."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Flags, Floats, Ints
from gridtui.engine.knowledge import Knowledge
from gridtui.engine.loop import Position, Record
from gridtui.experiment.job import Job
from gridtui.experiment.statistics import Tally
from gridtui.judging.scores import unpaid_costs

ByRun = dict[str, Floats | Ints | Flags]


class StoppedRun(NamedTuple):
    """A run, as it stopped."""

    record: Record
    position: Position
    phase: int  # which of the world's maps it was in
    written: Floats  # Q, θ or V
    table: Floats  # π where it is learned directly or given, and otherwise Q
    first_table: Floats  # `written`, before any learning


class FirstRun(NamedTuple):
    """What the reports show of a job's first run."""

    phase: int
    knowledge: Knowledge
    steps: Ints  # [episode]


Sums = tuple[ByRun, dict[str, Tally]]  # by run, and curves: see `Batch`


class Batch(NamedTuple):
    first: int
    by_run: ByRun  # under the names that `Results` gives them
    curves: dict[str, Tally]  # likewise
    first_run: FirstRun | None


def sum_up(job: Job, stopped: Sequence[StoppedRun]) -> Sums:
    """What there is to say of any task."""
    positions = [run.position for run in stopped]
    lengths = np.array([position.episodes for position in positions])
    longest = lengths.max()
    steps = np.array([run.record.steps[:longest] for run in stopped])
    returns = np.array([run.record.returns[:longest] for run in stopped])
    discounted = np.array([run.record.discounted[:longest] for run in stopped])
    by_run = {
        "episodes_run": lengths,
        "total_steps": np.array([position.step for position in positions]),
        "episodes_cut": np.array([position.cuts for position in positions]),
        "open_steps": np.array([position.step - position.began for position in positions]),
        "diverged": job.setup.have_diverged(np.array([run.written for run in stopped])),
        **_discounted_totals(job, stopped),
        "final_return": _mean_of_last_tenth(returns, lengths),
        "final_discounted": _mean_of_last_tenth(discounted, lengths),
    }
    if job.keep_runs:
        by_run |= {"steps": steps, "returns": returns, "discounted": discounted}
    curves = {
        "step_curve": Tally.of(steps, lengths),
        "return_curve": Tally.of(returns, lengths),
        "discounted_curve": Tally.of(discounted, lengths),
        "progress_curve": _progress(job, steps, lengths),
    }
    return by_run, curves


def _discounted_totals(job: Job, stopped: Sequence[StoppedRun]) -> dict[str, Floats]:
    task = job.setup.task
    stages = {run.phase: task.world.stages[run.phase] for run in stopped}
    unpaid_by_phase = {at: unpaid_costs(stage, task.answer(stage)) for at, stage in stages.items()}
    whole, under_way = np.zeros(len(stopped)), np.zeros(len(stopped))
    for index, run in enumerate(stopped):
        position, unpaid = run.position, unpaid_by_phase[run.phase]
        whole[index] = position.total_discounted
        if position.cuts:
            whole[index] += math.fsum(run.record.left_off * unpaid)
        if not position.is_between_episodes:
            under_way[index] = position.discounted + position.discount * unpaid[position.state]
    return {"total_discounted": whole, "open_discounted": under_way}


def _mean_of_last_tenth(returns: Floats, lengths: Ints) -> Floats:
    """nan for a run without a whole episode."""
    tenth = np.ceil(lengths / 10)
    is_late = np.arange(returns.shape[1]) >= (lengths - tenth)[:, None]
    late = returns.sum(axis=1, where=is_late)
    return np.where(lengths > 0, late / np.maximum(tenth, 1), np.nan)


def _progress(job: Job, steps: Ints, lengths: Ints) -> Tally:
    """Steps by the end of each episode; with a step count, episodes by each step of its grid."""
    ends = steps.cumsum(axis=1)
    if not job.steps:
        return Tally.of(ends * (steps > 0), lengths)
    grid = job.step_grid
    done = []
    for run_ends, episodes in zip(ends, lengths, strict=True):
        done.append(run_ends[:episodes].searchsorted(grid, "right"))
    return Tally.of(np.array(done), np.full(len(done), len(grid)))
