"""`solve` and `list`: the commands that need no training."""

from gridtui import catalog
from gridtui.cli.loading import world_in
from gridtui.cli.options import Given, settings_in
from gridtui.cli.printing import page_for, print_json
from gridtui.engine.learner import built_in
from gridtui.engine.planner_run import PlannerRun
from gridtui.engine.solving import after_sweeps, exact_answer, planner_run, sweeps_to_settle
from gridtui.report.solving import (
    print_settling,
    print_solution,
    print_sweeps,
    solution_record,
    sweeps_record,
)
from gridtui.settings import flag
from gridtui.worlds import load_world


def print_answer(given: Given) -> None:
    run = planner_run(world_in(given), given["algo"], settings_in(given), flag)
    if given["sweeps"]:
        _print_after_sweeps(given, run)
    else:
        _print_exact(given, run)


def _print_exact(given: Given, run: PlannerRun) -> None:
    answers = [exact_answer(run, stage) for stage in run.setup.world.stages]
    if given["algo"]:
        run.advance(sweeps_to_settle(run))
    if given["json"]:
        record = solution_record(run.setup.task, answers)
        if given["algo"]:
            record["sweeps"] = run.sweeps if run.plan.settled else None
        _print_record(record, run)
        return
    page = page_for(given)
    print_solution(page, run.setup.task, answers)
    if given["algo"]:
        print_settling(page, run, answers[0])


def _print_after_sweeps(given: Given, run: PlannerRun) -> None:
    after = after_sweeps(run, given["sweeps"])
    if given["json"]:
        _print_record(sweeps_record(run, after), run)
    else:
        print_sweeps(page_for(given), run, after)


def _print_record(record: dict[str, object], run: PlannerRun) -> None:
    if run.plan.improvements is not None:
        record["improvements"] = run.plan.improvements
    print_json(record, run.setup.world.origin.notes)


def print_catalog(given: Given) -> None:
    from gridtui.lessons.reading import load_lesson

    page = page_for(given)
    sections = {
        "Lessons": {name: load_lesson(name).teaches for name in catalog.LESSONS},
        "Worlds": {name: load_world(name).spec.teaches for name in catalog.WORLDS},
        "Learners": {name: built_in(name).summary for name in catalog.LEARNERS},
        "Planners": {name: built_in(name).summary for name in catalog.PLANNERS},
    }
    for title, entries in sections.items():
        page.line(title, "bold")
        for name, summary in entries.items():
            page.line(f"  {name:<22}{summary}", whole=True)
