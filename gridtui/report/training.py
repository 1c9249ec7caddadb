"""The readable report of `gridtui train`."""

import math
from itertools import chain

import numpy as np

from gridtui.draw.marks import Marks, Route
from gridtui.draw.panels.facts import merit_in_words
from gridtui.draw.views import greedy_layer
from gridtui.exact import answer_or_reason, best_actions
from gridtui.experiment import Job, Results
from gridtui.judging import Judgement, Merit, Walk, best_merit, trace_path
from gridtui.report.curves import curves, default_kind
from gridtui.report.page import Page
from gridtui.settings import brief
from gridtui.words import count, number
from gridtui.worlds import Stage

MOST_CELLS_NAMED = 60
EPISODE_COLUMN_WIDTH = 26


def print_training(page: Page, results: Results, kind: str | None, tables: bool) -> None:
    job, known, stage = results.job, results.first_run.knowledge, results.last_stage
    page.line(f"{job.setup.algorithm.title} in {job.setup.world.title}", "bold")
    page.rules(job.setup.world, job.setup.task_gamma)
    page.line(extent(job) + ("" if stage.ends.any() else f"  each cut at {job.max_steps:,} steps"))
    page.line("  ".join(brief(results.settings)))
    for shown in dict.fromkeys([kind or default_kind(results), "progress"]):
        page.chart(curves(shown, {"": results}))

    page.heading(f"Greedy policy of seed {job.seed}, with its path as a line")
    greedy = best_actions(known.table, stage.offered)
    answer = answer_or_reason(stage, job.setup.gamma)
    layer = greedy_layer(stage, known, greedy, None if isinstance(answer, str) else answer)
    path = trace_path(stage, greedy, known.learned)
    page.grid(stage, layer, Marks(route=Route(path, greedy)))
    page.line()
    page.line(path_words(stage, path))

    if tables:
        _print_table(page, results)
        _print_episodes(page, results)
    page.facts(_facts(results))
    for remark in remarks(results):
        page.line(remark)


def extent(job: Job) -> str:
    seeds = f"seeds {job.seed}–{job.seed + job.runs - 1}" if job.runs > 1 else f"seed {job.seed}"
    return f"{job.extent}  {seeds}"


def path_words(stage: Stage, path: Walk) -> str:
    if not path.states:
        return "There is no path yet: nothing has been learned at the start."
    names = [stage.name(state) for state in path.states]
    if len(names) > MOST_CELLS_NAMED:
        names[MOST_CELLS_NAMED - 5 : -5] = ["…"]
    ending = {
        "loops": "and then it goes in circles",
        "unlearned": "and then nothing is learned yet",
    }
    label = "Likeliest path" if stage.is_random else "Path"
    if stage.is_random and path.ending == "goal":
        label += f" to {stage.letters[path.states[-1]]}"
    if len(stage.starts) > 1:
        label += " from the first start"
    return " ".join([f"{label}:", *names, ending.get(path.ending, "")]).strip()


def steps_in_words(stage: Stage, steps: float) -> str:
    return count(steps, "step") + (" on average" if stage.has_luck else "")


def remarks(results: Results) -> list[str]:
    job, said = results.job, []
    cut = int(results.episodes_cut.sum())
    if cut and results.last_stage.ends.any():
        limit = count(job.max_steps, "step")
        said.append(f"{count(cut, 'episode')} cut at the limit of {limit} (--max-steps).")
    short_runs = results.episodes_run[results.episodes_run < job.episodes]
    if len(short_runs) and not job.steps:
        subject = "It" if job.runs == 1 else f"In {count(len(short_runs), 'run')} it"
        length = count(np.median(short_runs), "episode")
        said.append(f"{subject} stopped by itself, after {length}.")
    if job.setup.caveat:
        said.append(job.setup.caveat)
    return said


def _policy_facts(results: Results) -> list[tuple[str, str]]:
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


def _facts(results: Results) -> list[tuple[str, str]]:
    facts, runs = _policy_facts(results), results.job.runs
    each = " a run" if runs > 1 else ""
    if runs > 1:
        facts.append(("Optimal policy", f"in {results.optimal.sum():,} of {runs:,} runs"))
    if results.job.steps:
        return [*facts, ("In all", count(results.episodes_run.mean(), "episode") + each)]
    task = results.job.setup.task
    last = min(100, math.ceil(len(results.mean_steps) / 5))
    steps = results.mean_steps[-last:].mean()
    earned = results.discounted_curve.mean[-last:].mean()
    lately = f"{count(steps, 'step')}, {task.return_name} {number(earned)}"
    return [
        *facts,
        (f"Last {count(last, 'episode')}", lately),
        ("In all", count(results.total_steps.mean(), "step") + each),
    ]


def _print_table(page: Page, results: Results) -> None:
    stage, known = results.last_stage, results.first_run.knowledge
    page.heading("Q table" if known.policy is None else "π table")
    rows = []
    for state in np.flatnonzero(stage.active & stage.reachable).tolist():
        moves = zip(known.table[state], stage.offered[state], strict=True)
        rows.append([stage.name(state), *(f"{q:.3f}" if offered else "" for q, offered in moves)])
    page.table(["", *(way.arrow for way in stage.directions)], rows)


def _print_episodes(page: Page, results: Results) -> None:
    """In as many columns as the page holds."""
    run = results.first_run
    page.heading(f"Each episode of seed {results.job.seed}")
    entries = []
    for episode, (steps, change) in enumerate(zip(run.steps, results.change, strict=True), 1):
        entries.append((f"{episode:,}", f"{steps:,}", f"{change:.3g}"))
    columns = page.width // EPISODE_COLUMN_WIDTH
    height = math.ceil(len(entries) / columns)
    headers = ["episode", "steps", "Σ|ΔV|" if run.knowledge.policy is None else "Σ|Δπ|"]
    rows = [list(chain.from_iterable(entries[row::height])) for row in range(height)]
    page.table(headers * columns, rows, left=0)
