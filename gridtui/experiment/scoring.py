"""What each task makes of a batch's runs, under the names that `Results` gives it."""

from collections.abc import Sequence

import numpy as np

from gridtui.exact import best_actions, solve
from gridtui.experiment.batch import ByRun, StoppedRun, Sums
from gridtui.experiment.job import Job
from gridtui.experiment.statistics import Tally
from gridtui.judging import Judgement
from gridtui.judging.scores import value_errors


def score_control(job: Job, stopped: Sequence[StoppedRun]) -> Sums:
    """How good each final greedy policy is."""
    task = job.setup.task
    stages = [task.world.stages[run.phase] for run in stopped]
    answers = {stage: task.answer(stage) for stage in set(stages)}
    # All at once, as one tall table: for small worlds, NumPy's cost is per call.
    offered = np.concatenate([stage.offered for stage in stages])
    tall = best_actions(np.concatenate([run.table for run in stopped]), offered)
    steps, are_optimal = [], []
    for stage, greedy in zip(stages, tall.reshape(len(stopped), -1, tall.shape[1]), strict=True):
        judgement = Judgement(stage, task.gamma, greedy)
        steps.append(judgement.steps)
        are_optimal.append(judgement.is_optimal(answers[stage]))
    by_run = {"greedy_steps": np.array(steps), "optimal": np.array(are_optimal)}
    if job.keep_runs:
        by_run["q"] = np.array([stages[0].on_map(run.written) for run in stopped])
    return by_run, {}


def score_prediction(job: Job, stopped: Sequence[StoppedRun]) -> Sums:
    """How far its values were from the true ones: at first, after each episode and in the end."""
    stages, gamma, policy = job.setup.world.stages, job.setup.gamma, job.setup.policy
    lengths = np.array([run.position.episodes for run in stopped])
    errors = np.array([run.record.errors[: lengths.max()] for run in stopped])
    phases, values = (
        np.array([run.phase for run in stopped]),
        np.array([r.written for r in stopped]),
    )
    first_values = np.array([run.first_table for run in stopped])

    final_error, active = np.zeros(len(stopped)), np.zeros(values.shape, bool)
    for phase in set(phases.tolist()):
        stage, runs = stages[phase], phases == phase
        final_error[runs] = value_errors(values[runs], solve(stage, gamma, policy))
        active[runs] = stage.active
    by_run: ByRun = {
        "first_error": value_errors(first_values, solve(stages[0], gamma, policy)),
        "learning_error": np.where(
            lengths, errors.sum(axis=1) / np.maximum(lengths, 1), final_error
        ),
        "final_error": final_error,
        "diverged": job.setup.have_diverged(np.hstack([errors, values])),  # now, or on the way
    }
    if job.keep_runs:
        on_map = np.moveaxis(stages[0].on_map(np.where(active, values, 0).T), -1, 0)
        by_run |= {
            "errors": np.where(np.arange(errors.shape[1]) < lengths[:, None], errors, np.nan),
            "values": on_map,
        }
    return by_run, {"error_curve": Tally.of(errors, lengths)}


SCORING = {"control": score_control, "prediction": score_prediction}
