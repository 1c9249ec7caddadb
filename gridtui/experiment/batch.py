"""Some consecutive runs, summed up where they were made, so that little has to travel."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats, Ints
from gridtui.engine.loop import Position, Record
from gridtui.experiment.job import Job
from gridtui.experiment.statistics import Tally


class Batch(NamedTuple):
    first: int
    by_run: dict[str, Floats | Ints]  # under the names that `Results` gives them
    curves: tuple[Tally, Tally, Tally]  # steps, return and progress


def sum_up(
    job: Job,
    first: int,
    records: Sequence[Record],
    positions: Sequence[Position],
    tables: Floats,
    verdicts: Sequence[tuple[float, bool]],
) -> Batch:
    steps = np.array([record.steps for record in records])
    returns = np.array([record.returns for record in records])
    lengths = np.array([position.episodes for position in positions])
    tenth = -(-lengths // 10)
    late = returns.sum(axis=1, where=np.arange(job.episodes) >= (lengths - tenth)[:, None])
    by_run = {
        "episodes_run": lengths,
        "total_steps": np.array([position.step for position in positions]),
        "episodes_cut": np.array([position.cuts for position in positions]),
        "total_return": returns.sum(axis=1),
        "final_return": late / np.maximum(tenth, 1),
        "greedy_steps": np.array([greedy_steps for greedy_steps, _ in verdicts]),
        "optimal": np.array([is_optimal for _, is_optimal in verdicts]),
    }
    if job.keep_runs:
        q = tables.reshape(len(tables), *job.setup.world.shape, -1)
        by_run |= {"steps": steps, "returns": returns, "q": q}
    curves = Tally.of(steps, lengths), Tally.of(returns, lengths), _progress(job, steps, lengths)
    return Batch(first, by_run, curves)


def _progress(job: Job, steps: Ints, lengths: Ints) -> Tally:
    """Steps by the end of each episode; with a step count, episodes by each step of its grid."""
    ends = steps.cumsum(axis=1)
    if not job.steps:
        return Tally.of(ends * (steps > 0), lengths)
    grid = job.step_grid
    done = [
        run[:length].searchsorted(grid, "right") for run, length in zip(ends, lengths, strict=True)
    ]
    return Tally.of(np.array(done), np.full(len(done), len(grid)))
