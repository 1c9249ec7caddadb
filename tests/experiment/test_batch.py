"""Summing up runs, against the same sums made from their episodes."""

import numpy as np
import pytest

from gridtui.experiment import Job, run_job
from gridtui.experiment.batch import StoppedRun, sum_up
from tests.support.runs import LEFT, drawn, drive, run_of, setup_of


@pytest.mark.parametrize(("episodes", "last"), [(1, 1), (11, 2), (30, 3)])
def test_the_final_return_is_each_runs_mean_over_its_last_tenth(episodes, last):
    results = run_job(Job(setup_of("cliff", "sarsa"), 0, 2, episodes, keep_runs=True))
    assert results.final_return == pytest.approx(results.returns[:, -last:].mean(axis=1))
    assert results.progress_curve.mean == pytest.approx(results.steps.cumsum(axis=1).mean(axis=0))


def test_an_unfinished_episode_is_charged_what_finishing_would_still_cost():
    run = run_of(drawn("S..G", "gamma = 0.5"), "q-learning", max_steps=2)
    drive(run, LEFT, LEFT, LEFT)  # one episode is cut, and the next is under way
    stopped = StoppedRun(run.record, run.position, 0, run.written, run.table, run.first_table)
    by_run, _ = sum_up(Job(run.setup, 0, 1, 1), [stopped])

    from_the_start = -1.75
    assert by_run["total_discounted"].tolist() == [-1.5 + 0.25 * from_the_start]
    assert by_run["open_discounted"].tolist() == [-1 + 0.5 * from_the_start]


def test_an_episode_counts_as_done_on_its_very_last_step():
    job = Job(setup_of(drawn("SG"), "q-learning", epsilon=0), 0, 1, 20, steps=20, keep_runs=True)
    results = run_job(job)
    ends = results.steps[0].cumsum()[: results.episodes_run[0]]
    assert results.progress_curve.mean.tolist() == [np.sum(ends <= at) for at in job.step_grid]
