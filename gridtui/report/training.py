"""The readable report of `gridtui train`."""

import math
from itertools import chain

from gridtui.experiment import Results
from gridtui.report.curves import curves, default_kind
from gridtui.report.page import Page
from gridtui.report.tasks import REPORTS
from gridtui.report.wording import Fact, extent, remarks
from gridtui.settings import brief
from gridtui.words import count

EPISODE_COLUMN_WIDTH = 26


def print_training(page: Page, results: Results, kind: str | None, tables: bool) -> None:
    job, part = results.job, REPORTS[results.job.setup.task.name]
    page.line(f"{job.setup.algorithm.title} in {job.setup.world.title}", "bold")
    page.rules(job.setup.world, job.setup.task_gamma)
    has_ends = results.last_stage.ends.any()
    page.line(extent(job) + ("" if has_ends else f"  each cut at {job.max_steps:,} steps"))
    page.line("  ".join(brief(job.setup.options)))

    for shown in dict.fromkeys([kind or default_kind(results), part.second_chart(results)]):
        if shown:
            page.chart(curves(shown, {"": results}))
    part.print_learned(page, results)
    if tables:
        part.print_table(page, results)
        _print_episodes(page, results)

    page.facts([*part.facts(results), _in_all(results)])
    for remark in remarks(results):
        page.line(remark)


def _in_all(results: Results) -> Fact:
    amount = count(results.total_steps.mean(), "step")
    if results.job.steps:
        amount = count(results.episodes_run.mean(), "episode")
    return "In all", amount + (" a run" if results.job.runs > 1 else "")


def _print_episodes(page: Page, results: Results) -> None:
    """In as many columns as the page holds."""
    run = results.first_run
    page.heading(f"Each episode of seed {results.job.seed}")
    entries = []
    for episode, (steps, change) in enumerate(zip(run.steps, results.change, strict=True), 1):
        entries.append((f"{episode:,}", f"{steps:,}", f"{change:.3g}"))
    columns = page.width // EPISODE_COLUMN_WIDTH
    height = math.ceil(len(entries) / columns)
    headers = [
        "episode",
        "steps",
        "Σ|Δπ|" if results.job.setup.algorithm.learns == "π" else "Σ|ΔV|",
    ]
    rows = [list(chain.from_iterable(entries[row::height])) for row in range(height)]
    page.table(headers * columns, rows, left=0)
