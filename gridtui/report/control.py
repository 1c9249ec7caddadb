"""What the reports say of control: the greedy policy, and the return."""

import math
from collections.abc import Iterator

import numpy as np

from gridtui.arrays import Floats
from gridtui.draw.marks import Marks, Route
from gridtui.draw.panels.facts import merit_in_words
from gridtui.draw.views import greedy_layer
from gridtui.exact import answer_or_reason, best_actions
from gridtui.experiment import Results
from gridtui.experiment.comparison import Comparison
from gridtui.experiment.ranking import FINISHED, RETURN, STEPS
from gridtui.judging import Judgement, Merit, best_merit, trace_path
from gridtui.report.page import Page
from gridtui.report.wording import Column, Fact, mean_of, path_words, steps_in_words
from gridtui.words import count, number


def second_chart(results: Results) -> str | None:
    return "progress"


def print_learned(page: Page, results: Results) -> None:
    job, known, stage = results.job, results.first_run.knowledge, results.last_stage
    page.heading(f"Greedy policy of seed {job.seed}, with its path as a line")
    greedy = best_actions(known.table, stage.offered)
    answer = answer_or_reason(stage, job.setup.gamma)
    layer = greedy_layer(stage, known, greedy, None if isinstance(answer, str) else answer)
    path = trace_path(stage, greedy, known.learned)
    page.grid(stage, layer, Marks(route=Route(path, greedy)))
    page.line()
    page.line(path_words(stage, path))


def print_table(page: Page, results: Results) -> None:
    stage, known = results.last_stage, results.first_run.knowledge
    page.heading("Q table" if known.policy is None else "π table")
    rows = []
    for state in np.flatnonzero(stage.active & stage.reachable).tolist():
        moves = zip(known.table[state], stage.offered[state], strict=True)
        rows.append([stage.name(state), *(f"{q:.3f}" if offered else "" for q, offered in moves)])
    page.table(["", *(way.arrow for way in stage.directions)], rows)


def facts(results: Results) -> list[Fact]:
    found, runs = _policy_facts(results), results.job.runs
    if runs > 1:
        found.append(("Optimal policy", f"in {results.optimal.sum():,} of {runs:,} runs"))
    if results.job.steps:
        return found
    last = min(100, math.ceil(len(results.mean_steps) / 5))
    steps = results.mean_steps[-last:].mean()
    earned = results.discounted_curve.mean[-last:].mean()
    lately = f"{count(steps, 'step')}, {results.job.setup.task.return_name} {number(earned)}"
    return [*found, (f"Last {count(last, 'episode')}", lately)]


def _policy_facts(results: Results) -> list[Fact]:
    stage, gamma = results.last_stage, results.job.setup.task_gamma
    answer = answer_or_reason(stage, gamma)
    greedy = best_actions(results.first_run.knowledge.table, stage.offered)
    learned = _learned_in_words(results, Judgement(stage, gamma, greedy).merit(answer))
    if isinstance(answer, str):
        return [("Greedy path", learned), ("Best possible", answer)]
    best = best_merit(stage, gamma, answer)
    is_steps = best.measure == "steps"
    best_words = steps_in_words(stage, best.amount) if is_steps else merit_in_words(best)[0]
    return [("Greedy path", learned), ("Best possible", best_words)]


def _learned_in_words(results: Results, first: Merit) -> str:
    """The median steps of all runs, where steps tell. Otherwise, the first run's merit."""
    runs = results.job.runs
    finishing = results.greedy_steps[np.isfinite(results.greedy_steps)]
    if first.measure not in ("steps", "loops") or not len(finishing):
        words = merit_in_words(first)[0]
        is_of_one = runs > 1 and first.measure != "loops"
        return f"{words} (seed {results.job.seed})" if is_of_one else words
    words = count(np.median(finishing), "step")
    if runs > 1:
        words += " (median)"
    if len(finishing) < runs:
        words += f"; it goes in circles in {runs - len(finishing):,} of {runs:,} runs"
    return words


def columns(comparison: Comparison) -> dict[str, Column]:
    """The first is the one that ranks."""

    measure, is_plain = comparison.ranking.measure, comparison.task.gamma == 1
    found = {}
    if measure is not RETURN:
        name = "steps per\nepisode" if measure is STEPS else "episodes\nfinished"
        found[name] = mean_of(measure.by_run, 3)
    name = "return while\nlearning" if is_plain else "discounted\nreturn"
    if comparison.charges_unfinished:
        name = "return per\nfinished episode"
    found[name] = mean_of(RETURN.by_run)
    if measure is RETURN:
        name = "final\nreturn" if is_plain else "discounted,\nat the end"
        found[name] = mean_of(_final_returns)
    found["greedy is\noptimal"] = lambda results: f"{results.optimal.mean():.0%}"
    if not comparison.results[0].job.steps:
        found["steps\nused"] = mean_of(lambda results: results.total_steps, 0)
    elif comparison.task.must_finish:
        found.setdefault("episodes\nfinished", mean_of(FINISHED.by_run, 3))
    return found


def _final_returns(results: Results) -> Floats:
    known = results.final_discounted[np.isfinite(results.final_discounted)]
    return known if len(known) else results.final_discounted


def footnotes(comparison: Comparison) -> Iterator[str]:
    task = comparison.task
    if comparison.charges_unfinished:
        yield "The costs of the episodes that did not finish are shared among those that did."
    if any(one.settings["gamma"] != task.gamma for one in comparison.results):
        yield f"All are judged with γ = {number(task.gamma)}, whatever γ they learn with."
