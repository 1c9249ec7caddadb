"""The readable report of `gridtui train`."""

import math
from collections.abc import Sequence

import numpy as np

from gridtui.draw.looks import Marks
from gridtui.draw.views import Layer
from gridtui.engine.run import Run
from gridtui.errors import InputError
from gridtui.exact import best_actions, solve
from gridtui.exact.policies import expected_return
from gridtui.experiment import Job, Results
from gridtui.report.curves import curves, default_kind
from gridtui.report.page import Page
from gridtui.settings import brief
from gridtui.timeline.paths import Path, trace_path
from gridtui.timeline.playhead import rows_differ
from gridtui.words import count, number
from gridtui.worlds import Stage

MOST_CELLS_NAMED = 60


def print_training(page: Page, results: Results, kind: str | None, tables: bool) -> None:
    job, run = results.job, results.first_run
    page.line(f"{job.setup.algorithm.title} in {job.setup.world.title}", "bold")
    page.line(extent(job))
    page.line("  ".join(brief(results.settings)))
    for shown in dict.fromkeys([kind or default_kind(results), "progress"]):
        page.chart(curves(shown, {"": results}))

    page.heading(f"Greedy policy of seed {job.seed}{page.path_key}")
    first_q = Run(job.setup, run.learner, job.seed).q
    learned = rows_differ(run.q, first_q) & run.stage.active
    heat = np.where(learned, run.q.max(axis=1) if run.values is None else run.values, math.nan)
    arrows = best_actions(run.q, run.stage.offered) & learned[:, None]
    path = trace_path(run.stage, run.q, learned)
    page.grid(run.stage, Layer("", "", heat, arrows), Marks(path=set(path.states)))
    page.line()
    page.line(path_words(run.stage, path))

    if tables:
        _print_table(page, run)
        _print_episodes(page, results)
    page.facts(_facts(results))
    for remark in remarks(results):
        page.line(remark)


def extent(job: Job) -> str:
    seeds = f"seeds {job.seed}–{job.seed + job.runs - 1}" if job.runs > 1 else f"seed {job.seed}"
    length = count(job.steps, "step") if job.steps else count(job.episodes, "episode")
    return f"{count(job.runs, 'run')} of {length}  {seeds}"


def path_words(stage: Stage, path: Path) -> str:
    names = [stage.name(state) for state in path.states]
    if len(names) > MOST_CELLS_NAMED:
        names[MOST_CELLS_NAMED - 5 : -5] = ["…"]
    ending = {"loops": "and then it loops", "unlearned": "and then nothing is learned yet"}
    label = "Likeliest path:" if len(stage.luck) > 1 else "Path:"
    return " ".join([label, *names, ending.get(path.ending, "")]).strip()


def remarks(results: Results) -> list[str]:
    job, said = results.job, []
    if cut := int(results.episodes_cut.sum()):
        limit = count(int(results.settings["max_steps"]), "step")
        said.append(f"{count(cut, 'episode')} cut at the limit of {limit} (--max-steps).")
    if (
        not job.steps
        and (stopped := results.episodes_run[results.episodes_run < job.episodes]).size
    ):
        runs = "It" if job.runs == 1 else f"In {count(len(stopped), 'run')} it"
        said.append(f"{runs} stopped by itself, after {count(np.median(stopped), 'episode')}.")
    return [*said, job.setup.caveat] if job.setup.caveat else said


def _policy_facts(results: Results) -> list[tuple[str, str]]:
    run, runs, gamma = results.first_run, results.job.runs, results.first_run.settings.gamma
    by_value = results.job.setup.world.judged_by_value
    finite = results.greedy_steps[np.isfinite(results.greedy_steps)]
    greedy = count(np.median(finite), "step") if len(finite) else "loops"
    if by_value:
        value = expected_return(run.stage, best_actions(run.q, run.stage.offered), gamma)
        greedy = f"worth {number(value)}" if math.isfinite(value) else "loops"
        greedy += f" (seed {results.job.seed})" if runs > 1 else ""
    elif runs > 1 and len(finite):
        greedy += f" (median); it loops in {runs - len(finite):,} of {runs:,} runs"
    try:
        answer = solve(run.stage, gamma)
        best = f"worth {number(answer.start_value)}"
        if not by_value and math.isfinite(answer.expected_steps):
            best = count(answer.expected_steps, "step")
    except InputError as error:
        best = str(error)
    return [("Greedy path", greedy), ("Best possible", best)]


def _facts(results: Results) -> list[tuple[str, str]]:
    facts, runs = _policy_facts(results), results.job.runs
    each = " a run" if runs > 1 else ""
    if runs > 1:
        facts.append(("Optimal policy", f"in {results.optimal.sum():,} of {runs:,} runs"))
    if results.job.steps:
        return [*facts, ("In all", count(results.episodes_run.mean(), "episode") + each)]
    last = min(100, math.ceil(len(results.mean_steps) / 5))
    steps, earned = results.mean_steps[-last:].mean(), results.mean_return[-last:].mean()
    return [
        *facts,
        (f"Last {count(last, 'episode')}", f"{count(steps, 'step')}, return {number(earned)}"),
        ("In all", count(results.total_steps.mean(), "step") + each),
    ]


def _print_table(page: Page, run: Run) -> None:
    stage, table = run.stage, run.table
    page.heading("Q table" if run.policy is None else "π table")
    rows = []
    for state in np.flatnonzero(stage.active & stage.reachable).tolist():
        moves = zip(table[state], stage.offered[state], strict=True)
        rows.append([stage.name(state), *(f"{q:.3f}" if offered else "" for q, offered in moves)])
    page.table(["", *(way.arrow for way in stage.directions)], rows)


def _print_episodes(page: Page, results: Results) -> None:
    run = results.first_run
    page.heading(f"Each episode of seed {results.job.seed}")
    entries: list[Sequence[str]] = [
        (f"{episode:,}", f"{steps:,}", f"{change:.3g}")
        for episode, (steps, change) in enumerate(
            zip(run.record.steps, results.change, strict=False), 1
        )
    ]
    across = page.width // 26
    down = -(-len(entries) // across)
    headers = ["episode", "steps", "Σ|ΔV|" if run.policy is None else "Σ|Δπ|"] * across
    rows = ([part for entry in entries[row::down] for part in entry] for row in range(down))
    page.table(headers, rows, left=0)
