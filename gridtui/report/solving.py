"""The report of `gridtui solve`, readable or as JSON."""

import math
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from gridtui.arrays import Floats
from gridtui.draw.corridor import values_chart
from gridtui.draw.marks import Marks, Route
from gridtui.draw.views import optimal_layer, true_layer
from gridtui.engine.planner_run import PlannerRun
from gridtui.exact import Answer
from gridtui.judging import Task, fewest_steps, trace_path
from gridtui.report.page import Page
from gridtui.report.wording import Fact, path_words, steps_in_words
from gridtui.words import count, in_full, number
from gridtui.worlds import Stage
from gridtui.worlds.rules import rules_record


def print_solution(page: Page, task: Task, answers: Sequence[Answer]) -> None:
    page.line(f"{task.world.title}, solved exactly with γ = {in_full(task.gamma)}", "bold")
    page.rules(task.world, task.gamma)
    for stage, answer in zip(task.world.stages, answers, strict=True):
        print_answer_of(page, task, stage, answer)


def print_answer_of(page: Page, task: Task, stage: Stage, answer: Answer) -> None:
    when = f" from step {stage.since:,}" if len(task.world.stages) > 1 else ""
    if task.policy:
        _print_true_values(page, stage, answer, task.policy.title + when)
    else:
        _print_optimal(page, stage, task.gamma, answer, when)


def _print_optimal(page: Page, stage: Stage, gamma: float, answer: Answer, when: str) -> None:
    path = trace_path(stage, answer.route)
    page.heading(f"Optimal values{when}")
    _print_values(page, stage, answer)
    page.heading(f"Optimal policy{when}, with its path as a line")
    route = Route(path, answer.route, is_optimal=True)
    page.grid(stage, optimal_layer(stage, answer), Marks(route=route))
    page.line()
    page.line(path_words(stage, path))
    page.facts([_start_value(answer), _length(stage, gamma, answer)])


def _print_true_values(page: Page, stage: Stage, answer: Answer, policy: str) -> None:
    page.heading(f"Values of {policy}")
    _print_values(page, stage, answer)
    if stage.is_corridor:
        page.chart(values_chart(stage, {}, answer))
    is_random = (answer.route.sum(axis=1) > 1) & stage.reachable & ~stage.exits
    if (answer.route != stage.moves).any():
        page.heading("Its moves; a dot is a random one" if is_random.any() else "Its moves")
        page.grid(stage, true_layer(stage, answer)._replace(digits=None), Marks())
    length = "may never end" if stage.ends.any() else "never ends"
    if math.isfinite(answer.expected_steps):
        mean = " on average" if stage.has_luck or is_random[answer.cells].any() else ""
        length = f"takes {count(answer.expected_steps, 'step')}{mean}"
    page.facts([_start_value(answer), ("An episode", length)])


def _print_values(page: Page, stage: Stage, answer: Answer) -> None:
    page.numbers(stage, true_layer(stage, answer)._replace(arrows=None))


def _start_value(answer: Answer) -> Fact:
    return "Start value", in_full(float(f"{answer.start_value:.6g}"))


def print_settling(page: Page, run: PlannerRun, answer: Answer) -> None:
    planner, improvements = run.planner, run.plan.improvements
    work = count(run.sweeps, "two-array sweep" if planner.is_built_in else "sweep")
    if improvements is not None:
        work += f" and {count(improvements, 'improvement')} of its policy"
    page.line(f"{planner.name} {'settles' if run.plan.settled else 'is unsettled'} after {work}.")
    page.line(f"Its own values then {_gap(run, run.plan.values, answer)}.")


def print_sweeps(page: Page, run: PlannerRun, after: Mapping[int, Answer]) -> None:
    task, stage = run.setup.task, run.stage
    subject = f"{run.planner.title} of {task.policy.title}" if task.policy else run.planner.title
    page.line(f"{subject} in {task.world.title}", "bold")
    page.rules(task.world, task.gamma)
    if run.planner.is_built_in:
        page.line("V starts at 0, and each two-array sweep works from the one before.")
    exact = task.answer(stage)
    for sweeps, reached in after.items():
        print_values_after(page, stage, sweeps, reached)
        if isinstance(exact, Answer):
            page.line(f"These values {_gap(run, reached.values, exact)}.")
    facts = [_start_value(reached)]
    if run.plan.improvements is not None:
        facts.append(("Policy", f"improved {count(run.plan.improvements, 'time')}"))
    page.facts(facts)


def print_values_after(page: Page, stage: Stage, sweeps: int, reached: Answer) -> None:
    page.heading(f"Values after {count(sweeps, 'sweep')}")
    _print_values(page, stage, reached)
    page.line("The moves that look best by them:")
    page.grid(stage, optimal_layer(stage, reached), Marks())


def _gap(run: PlannerRun, values: Floats, answer: Answer) -> str:
    stage, truth = run.stage, run.setup.task.truth
    cells = stage.active & np.isfinite(answer.values)
    gap = float(stage.without_dust(np.abs(values - answer.values)[cells].max(initial=0)))
    return f"differ from the {truth} ones by up to {number(gap)}" if gap else f"are {truth}"


def _length(stage: Stage, gamma: float, answer: Answer) -> Fact:
    if math.isfinite(fewest := fewest_steps(stage, gamma, answer)):
        return "Best possible", steps_in_words(stage, fewest)
    if math.isfinite(answer.expected_steps):
        return "Optimal policy", f"takes {steps_in_words(stage, answer.expected_steps)}"
    return (
        "Optimal policy",
        "may never end" if stage.has_luck and stage.ends.any() else "never ends",
    )


def solution_record(task: Task, answers: Sequence[Answer]) -> dict[str, object]:
    """The first answer is for the first map, and so on."""
    phases = [_phase(*pair) for pair in zip(task.world.stages, answers, strict=False)]
    record: dict[str, object] = {"world": task.world.name, "gamma": task.gamma}
    record |= {"given_policy": task.policy.name} if task.policy else {}
    record |= {"rules": rules_record(task.world, task.gamma), **phases[0]}
    del record["from_step"]
    return {**record, "phases": phases} if len(phases) > 1 else record


def sweeps_record(run: PlannerRun, after: Mapping[int, Answer]) -> dict[str, object]:
    """As of the last count of sweeps."""
    record = solution_record(run.setup.task, [after[max(after)]]) | {"sweeps": max(after)}
    if len(after) > 1:
        record["after"] = [{"sweeps": k, **_phase(run.stage, one)} for k, one in after.items()]
    return record


def _phase(stage: Stage, answer: Answer) -> dict[str, object]:
    # Twelve digits are right; the rest is the solver's rounding.
    exact = np.where(stage.standable, answer.values, np.nan)[: stage.outside]
    values = [float(f"{value:.12g}") for value in exact]
    path = trace_path(stage, answer.route)
    arrows = [way.arrow for way in stage.directions]
    policy = ["".join(compress(arrows, best)) for best in answer.optimal.tolist()]
    rows = range(0, len(values), stage.width)
    return {
        "from_step": stage.since,
        "start_value": float(f"{answer.start_value:.12g}"),
        "expected_steps": answer.expected_steps,
        "values": [values[row : row + stage.width] for row in rows],
        "policy": [policy[row : row + stage.width] for row in rows],
        "path": [divmod(state, stage.width) for state in path.states],
    }
