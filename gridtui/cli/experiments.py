"""`train` and `compare`."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from gridtui.cli.loading import world_in
from gridtui.cli.options import Given, variations_given
from gridtui.cli.printing import page_for, print_json, progress_bar, tell
from gridtui.engine import compiler
from gridtui.engine.learner import Learner
from gridtui.engine.setup import opening_algorithm
from gridtui.engine.variations import (
    Contender,
    Variations,
    contenders,
    names_in,
    usual_rivals,
    variations_in,
)
from gridtui.errors import BAD_INPUT, InputError
from gridtui.experiment import Job
from gridtui.experiment.comparison import (
    ChartWishes,
    Comparison,
    axis_for,
    jobs_for,
    run_comparison,
)
from gridtui.report.data import comparison_record, tables_record, training_record
from gridtui.report.output import check_outputs, needs_every_run, write_output
from gridtui.settings import flag


def train(given: Given) -> None:
    (results,), _ = _run(given, [given["algo"]] if given["algo"] else [], many=False, faults=[])
    tables = given["tables"] or results.job.setup.world.spec.labels is True
    if given["json"]:
        record = training_record(results) | (tables_record(results) if tables else {})
        print_json(record, results.job.setup.world.origin.notes)
    else:
        from gridtui.report.training import print_training

        print_training(page_for(given), results, given["chart"], tables)


def compare(given: Given) -> None:
    faults: list[str] = []
    comparison, wishes = _run(given, names_in(given["algo"]), many=True, faults=faults)
    if given["json"]:
        print_json(comparison_record(comparison), comparison.task.world.origin.notes)
    else:
        from gridtui.report.comparing import print_comparison

        print_comparison(page_for(given), comparison, wishes)
    for fault in faults:  # last, where they will be seen
        tell(fault)
    if faults:
        sys.exit(BAD_INPUT)


def _run(
    given: Given, names: Sequence[str], many: bool, faults: list[str]
) -> tuple[Comparison, ChartWishes]:
    """`faults` gets those of the files that are left out."""
    world, variations = world_in(given), variations_given(given)
    paths = [Path(name) for name in given["out"]]
    check_outputs(paths)
    # What a user's learner prints must not end up among the results.
    with redirect_stdout(sys.stderr):
        opening = opening_algorithm(world, variations, must_learn=True)
        usual = usual_rivals(world) if many else [opening.name]
        everyone = contenders(names or usual, variations, flag, faults)
        if len(everyone) > 1 and not many:
            raise InputError("train takes one value for each setting; use compare for several")
        wishes = _wishes(given, everyone, has_losses=bool(faults))
        extent = given["seed"], given["runs"], given["episodes"], given["steps"]
        jobs = jobs_for(world, everyone, *extent, needs_every_run(paths))
        _check_chart(wishes.kind, jobs[0])
        with progress_bar("Training") as show:
            comparison = run_comparison(jobs, everyone, faults, show, given["threads"])
    for cause in set(compiler.failures.values()):
        tell(f"Numba failed ({cause}), so this was interpreted: slower, with the same results")
    for learner in dict.fromkeys(one.job.setup.algorithm for one in comparison):
        if isinstance(learner, Learner) and (why := compiler.why_interpreted(learner)):
            tell(f"{learner.name} was interpreted, and so slower, since {why}")
    wishes = _wishes(given, comparison.contenders, has_losses=bool(faults))
    for path in paths:
        write_output(path, comparison, wishes, stacked=many)
    return comparison, wishes


def _wishes(given: Given, everyone: Sequence[Contender], has_losses: bool) -> ChartWishes:
    try:
        axis = axis_for(everyone, given.get("axis"))
        wishes = ChartWishes(given["chart"], axis, given.get("scale"))
        _check_scale(wishes, variations_in(everyone))
    except InputError:
        if not has_losses:
            raise
        return ChartWishes(given["chart"], axis_for(everyone))  # the sweep went with them
    return wishes


def _check_scale(wishes: ChartWishes, variations: Variations) -> None:
    if wishes.scale and not wishes.axis:
        raise InputError("--scale is for a sweep; give a setting several numbers, with commas")
    if wishes.axis and wishes.scale == "log" and min(map(float, variations[wishes.axis])) <= 0:
        raise InputError(
            f"--scale log has no place for a {flag(wishes.axis)} of 0 or less; "
            "leave that value out, or use --scale linear"
        )


def _check_chart(kind: str | None, job: Job) -> None:
    if kind in ("error", "values") and not job.setup.policy:
        raise InputError(f"--chart {kind} is for prediction; use it with a learner such as td")
    if kind == "values" and not job.setup.world.stages[0].is_corridor:
        raise InputError(
            "--chart values is for a corridor of several cells, like random-walk; use --chart error"
        )
