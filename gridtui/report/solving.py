"""The report of `gridtui solve`, readable or as JSON."""

import math
from collections.abc import Sequence
from itertools import compress

import numpy as np

from gridtui.draw.marks import Marks, Route
from gridtui.draw.views import optimal_layer
from gridtui.engine.planner_run import PlannerRun
from gridtui.exact import Answer
from gridtui.judging import fewest_steps, trace_path
from gridtui.report.page import Page
from gridtui.report.training import path_words, steps_in_words
from gridtui.words import count, in_full, number
from gridtui.worlds import Stage, World
from gridtui.worlds.rules import rules_record


def print_solution(page: Page, world: World, gamma: float, answers: Sequence[Answer]) -> None:
    page.line(f"{world.title}, solved exactly with γ = {in_full(gamma)}", "bold")
    page.rules(world, gamma)
    for stage, answer in zip(world.stages, answers, strict=True):
        when = f" from step {stage.since:,}" if len(answers) > 1 else ""
        layer = optimal_layer(stage, answer)
        path = trace_path(stage, answer.route)
        page.heading(f"Optimal values{when}")
        room = max(min(page.width // stage.width - 1, 7), 4)
        page.grid(stage, layer._replace(digits=stage.without_dust(layer.heat)), Marks(), room)
        page.heading(f"Optimal policy{when}, with its path as a line")
        page.grid(stage, layer, Marks(route=Route(path, answer.route, is_optimal=True)))
        page.line()
        page.line(path_words(stage, path))
        value = in_full(float(f"{answer.start_value:.6g}"))
        page.facts([("Start value", value), _length(stage, gamma, answer)])


def print_sweeps(page: Page, run: PlannerRun, answer: Answer) -> None:
    planner, stage = run.planner, run.stage
    sweeps = count(run.sweeps, "two-array sweep" if planner.is_built_in else "sweep")
    page.line(f"{planner.name} {'settles' if run.plan.settled else 'is unsettled'} after {sweeps}.")
    cells = stage.active & np.isfinite(answer.values)
    gap = stage.without_dust(np.abs(run.plan.values - answer.values)[cells].max())
    verdict = (
        f"differ from the optimal ones by up to {number(float(gap))}" if gap else "are optimal"
    )
    page.line(f"Its own values then {verdict}.")


def _length(stage: Stage, gamma: float, answer: Answer) -> tuple[str, str]:
    if math.isfinite(fewest := fewest_steps(stage, gamma, answer)):
        return "Best possible", steps_in_words(stage, fewest)
    if math.isfinite(answer.expected_steps):
        return "Optimal policy", f"takes {steps_in_words(stage, answer.expected_steps)}"
    return (
        "Optimal policy",
        "may never end" if stage.has_luck and stage.ends.any() else "never ends",
    )


def solution_record(world: World, gamma: float, answers: Sequence[Answer]) -> dict[str, object]:
    phases = [_phase(stage, answer) for stage, answer in zip(world.stages, answers, strict=True)]
    record = {"world": world.name, "gamma": gamma, "rules": rules_record(world, gamma), **phases[0]}
    del record["from_step"]
    return {**record, "phases": phases} if len(phases) > 1 else record


def _phase(stage: Stage, answer: Answer) -> dict[str, object]:
    # Twelve digits are right; the rest is the solver's rounding.
    exact = np.where(stage.standable, answer.values, np.nan)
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
