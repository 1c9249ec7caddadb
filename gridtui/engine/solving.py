"""What `solve` is asked for: the exact answer, a planner's sweeps, or both."""

import os
from collections.abc import Callable, Sequence

from gridtui.engine.learner import Planner
from gridtui.engine.planner_run import PlannerRun
from gridtui.engine.setup import configure, load_algorithm
from gridtui.errors import InputError
from gridtui.exact import Answer, solve
from gridtui.settings import MOST_SWEEPS, OptionValues
from gridtui.worlds import Stage, World

MOST_EVALUATING_SWEEPS = 300_000
MOST_VALUES_SWEPT = 200_000_000


def planner_run(
    world: World,
    name: str | os.PathLike[str] | None,
    options: OptionValues,
    place: Callable[[str], str] = str,
) -> PlannerRun:
    """Before its first sweep. Its setup has the task, whether or not it is to sweep."""
    planner = load_algorithm(
        name or ("policy-evaluation" if "policy" in options else "value-iteration")
    )
    if not isinstance(planner, Planner):
        raise InputError(
            f"{place('algo')} {planner.name} learns from experience, but solve takes only a "
            f"planner; use gridtui train {world.name} --algo {planner.name}"
        )
    if "policy" in options and not planner.predicts:
        raise InputError(
            f"{place('policy')} is not used by {planner.name}, which finds a policy of its own; "
            "leave it out, or use policy-evaluation"
        )
    setup = configure(world, planner, {"gamma": world.gamma, **options})
    setup.task.check()
    return PlannerRun(setup, planner)


def exact_answer(run: PlannerRun, stage: Stage) -> Answer:
    try:
        return solve(stage, run.setup.gamma, run.setup.policy)
    except InputError as error:
        raise InputError(f"{run.setup.world.name}: {error}") from None


def sweeps_to_settle(run: PlannerRun) -> int:
    """The most to allow. A random policy needs many in a small world, and too many in a large."""
    if run.setup.policy:
        return min(MOST_EVALUATING_SWEEPS, MOST_VALUES_SWEPT // run.stage.size)
    return MOST_SWEEPS


def after_sweeps(run: PlannerRun, counts: Sequence[int]) -> dict[int, Answer]:
    answers = {}
    for sweeps in sorted(counts):
        run.advance(sweeps)
        answers[sweeps] = run.as_answer()
    return answers
