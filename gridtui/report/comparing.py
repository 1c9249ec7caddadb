"""The readable report of `gridtui compare`."""

import math
import shlex
from itertools import pairwise

import numpy as np

from gridtui.experiment import Results
from gridtui.experiment.comparison import Comparison
from gridtui.experiment.statistics import Estimate, differ, estimate
from gridtui.report.curves import compared_curves, default_kind, sweep_chart
from gridtui.report.page import Page
from gridtui.report.training import extent, remarks
from gridtui.settings import brief, flag, written


def print_comparison(page: Page, comparison: Comparison, kind: str | None) -> None:
    first, ranked = comparison.results[0], comparison.ranked
    page.line(first.job.setup.world.title, "bold")
    page.line(f"{extent(first.job)}  bands and ± are 95% intervals")
    for results in {one.job.setup.algorithm: one for one in comparison.results}.values():
        fixed = {k: v for k, v in results.settings.items() if k not in comparison.swept}
        page.line("  ".join([f"{results.job.setup.algorithm.title}:", *brief(fixed)]))

    page.chart(compared_curves(comparison, kind or default_kind(first)), height=16)
    if comparison.axis:
        page.chart(sweep_chart(comparison, comparison.axis), height=14)

    page.heading(
        "Ranked by " + ("steps per episode" if comparison.by_steps else "return while learning")
    )
    headers = [
        "",
        "",
        "return while\nlearning",
        "final\nreturn",
        "greedy is\noptimal",
        "steps\nused",
    ]
    rows = [[str(n), comparison.label(one), *_measures(one)] for n, one in enumerate(ranked, 1)]
    page.table(headers, rows, left=2)

    page.line()
    for verdict in _verdicts(comparison):
        page.line(verdict)
    for results in ranked:
        for remark in remarks(results):
            page.line(f"{comparison.label(results)}: {remark}")

    page.heading(f"Watch the typical and the worst run of {comparison.label(ranked[0])}")
    order = np.argsort(comparison.scores(ranked[0]), kind="stable")
    for name, run in (("typical", order[len(order) // 2]), ("worst", order[0])):
        page.line(f"{name + ':':<9}{_replay_command(comparison, ranked[0], int(run))}", whole=True)


def _measures(results: Results) -> list[str]:
    return [
        _with_margin(estimate(results.learning_return)),
        _with_margin(estimate(results.final_return)),
        f"{results.optimal.mean():.0%}",
        _with_margin(estimate(results.total_steps), most_decimals=0),
    ]


def _with_margin(value: Estimate, most_decimals: int = 3) -> str:
    """The mean, to the two digits in which its margin is known."""
    margin = value.margin
    decimals = 1 - math.floor(math.log10(margin)) if margin > 0 else 2
    decimals = max(min(decimals, most_decimals), 0)
    text = f"{value.mean:,.{decimals}f}".replace("-", "−")
    return text if math.isnan(margin) else f"{text} ± {margin:,.{decimals}f}"


def _verdicts(comparison: Comparison) -> list[str]:
    ranked = comparison.ranked
    if len(ranked) < 2:
        return []
    if ranked[0].job.runs < 2:
        return ["One run cannot tell a difference from noise. Use more --runs."]
    scores = [estimate(comparison.scores(results)) for results in ranked]
    close = [at for at, pair in enumerate(pairwise(scores)) if not differ(*pair)]
    if len(close) > 2:
        places = ", ".join(f"{at + 1} and {at + 2}" for at in close)
        return [f"The difference is within the noise between places {places}."]
    names = [[comparison.label(results) for results in ranked[at : at + 2]] for at in close]
    verdicts = [f"The difference between {a} and {b} is within the noise." for a, b in names]
    return verdicts or ["Each is clearly ahead of the next (Welch's test, 95%)."]


def _replay_command(comparison: Comparison, results: Results, run: int) -> str:
    setup = results.job.setup
    words = ["gridtui", setup.world.name, "--algo", setup.algorithm.name]
    for name in comparison.sweep:
        if isinstance(value := setup.values.get(name), bool):
            words.append(flag(name if value else f"no_{name}"))
        elif value is not None:
            words += [flag(name), written(value)]
    return shlex.join([*words, "--seed", str(results.job.seed + run)])
