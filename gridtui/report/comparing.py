"""The readable report of `gridtui compare`."""

import math
import shlex
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from gridtui.arrays import Floats, Ints
from gridtui.experiment import Results
from gridtui.experiment.comparison import Comparison
from gridtui.experiment.ranking import FINISHED, RETURN, STEPS
from gridtui.experiment.statistics import Estimate, estimate
from gridtui.report.curves import compared_curves, default_kind, measure_name, sweep_chart
from gridtui.report.page import Page
from gridtui.report.training import extent, remarks
from gridtui.settings import brief, flag, written
from gridtui.words import in_full, number

Column = Callable[[Results], str]


def print_comparison(page: Page, comparison: Comparison, kind: str | None) -> None:
    first, ranked = comparison.results[0], comparison.ranking.order
    page.line(comparison.task.world.title, "bold")
    page.rules(comparison.task.world, comparison.task.gamma)
    page.line(extent(first.job) + ("  bands and ± are 95% intervals" if first.job.runs > 1 else ""))
    options_of = {one.job.setup.algorithm: one.settings for one in comparison.results}
    for algorithm, options in options_of.items():
        fixed = {name: value for name, value in options.items() if name not in comparison.varied}
        page.line("  ".join([f"{algorithm.title}:", *brief(fixed)]))

    page.chart(compared_curves(comparison, kind or default_kind(first)), height=16)
    if comparison.axis:
        page.chart(sweep_chart(comparison, comparison.axis), height=14)

    page.heading(f"Ranked by {measure_name(comparison)}")
    columns = _columns(comparison)
    rows = [
        [str(place), comparison.label(one), *(cell(one) for cell in columns.values())]
        for place, one in enumerate(ranked, 1)
    ]
    page.table(["", "", *columns], rows, left=2)

    page.line()
    for line in (*_verdicts(comparison), *_footnotes(comparison)):
        page.line(line)
    for results in ranked:
        for remark in remarks(results):
            page.line(f"{comparison.label(results)}: {remark}")

    if first.job.runs == 1:
        page.heading(f"Watch the run of {comparison.label(ranked[0])}")
        page.line(_replay_command(comparison, ranked[0], 0), whole=True)
        return
    page.heading(f"Watch the typical and the worst run of {comparison.label(ranked[0])}")
    measure = comparison.ranking.measure
    order = np.argsort(measure.sign * measure.by_run(ranked[0]), kind="stable")
    for name, run in (("typical", order[len(order) // 2]), ("worst", order[0])):
        command = _replay_command(comparison, ranked[0], int(run))
        page.line(f"{name + ':':<9}{command}", whole=True)


def _columns(comparison: Comparison) -> dict[str, Column]:
    """The first is the one that ranks."""

    def mean_of(by_run: Callable[[Results], Floats | Ints], decimals: int = 300) -> Column:
        return lambda results: _with_margin(estimate(by_run(results)), decimals)

    measure, is_plain = comparison.ranking.measure, comparison.task.gamma == 1
    columns = {}
    if measure is not RETURN:
        name = "steps per\nepisode" if measure is STEPS else "episodes\nfinished"
        columns[name] = mean_of(measure.by_run, 3)
    name = "return while\nlearning" if is_plain else "discounted\nreturn"
    if comparison.charges_unfinished:
        name = "return per\nfinished episode"
    columns[name] = mean_of(RETURN.by_run)
    if measure is RETURN:
        name = "final\nreturn" if is_plain else "discounted,\nat the end"
        columns[name] = mean_of(_final_returns)
    columns["greedy is\noptimal"] = lambda results: f"{results.optimal.mean():.0%}"
    if not comparison.results[0].job.steps:
        columns["steps\nused"] = mean_of(lambda results: results.total_steps, 0)
    elif comparison.task.must_finish:
        columns.setdefault("episodes\nfinished", mean_of(FINISHED.by_run, 3))
    return columns


def _final_returns(results: Results) -> Floats:
    known = results.final_discounted[np.isfinite(results.final_discounted)]
    return known if len(known) else results.final_discounted


def _footnotes(comparison: Comparison) -> Iterator[str]:
    ranking, task = comparison.ranking, comparison.task
    if comparison.charges_unfinished:
        yield "The costs of the episodes that did not finish are shared among those that did."
    for other in {ranking.decider(*pair) for pair in pairwise(ranking.order)}:
        if other and other is not ranking.measure:
            yield f"Where the first column is equal, the order is by {other.name}."
    if any(one.settings["gamma"] != task.gamma for one in comparison.results):
        yield f"All are judged with γ = {number(task.gamma)}, whatever γ they learn with."


def _with_margin(value: Estimate, most_decimals: int) -> str:
    """The mean, to the two digits in which its margin is known."""
    mean, margin = value.mean, value.margin
    if not math.isfinite(mean):
        return "none finished"
    if not margin > 1e-9 * abs(mean):  # a single run, or runs that all agree
        return number(mean) if abs(mean) < 1e5 else in_full(mean)
    if abs(mean) + margin < 1e-3:
        return f"{number(mean)} ± {margin:.1e}".replace("e-0", "e-")
    decimals = max(min(1 - math.floor(math.log10(margin)), most_decimals), 0)
    return f"{mean:,.{decimals}f} ± {margin:,.{decimals}f}".replace("-", "−")


def _verdicts(comparison: Comparison) -> list[str]:
    ranked = comparison.ranking.order
    if len(ranked) < 2:
        return []
    if comparison.task.must_finish and not any(one.episodes_finished.any() for one in ranked):
        return ["No episode finished, so there is nothing to rank. Allow more steps."]
    if ranked[0].job.runs < 2:
        return ["One run cannot tell a difference from noise. Use more --runs."]
    close = comparison.ranking.close_places
    if len(close) > 2:
        places = ", ".join(f"{place} and {place + 1}" for place in close)
        return [f"The difference is within the noise between places {places}."]
    verdicts = []
    for place in close:
        ahead, behind = comparison.label(ranked[place - 1]), comparison.label(ranked[place])
        verdicts.append(f"The difference between {ahead} and {behind} is within the noise.")
    return verdicts or ["Each is clearly ahead of the next (paired by seed, 95%)."]


def _replay_command(comparison: Comparison, results: Results, run: int) -> str:
    setup = results.job.setup
    world = [setup.world.name, *setup.world.origin.map_options.as_flags()]
    words = ["gridtui", *world, "--algo", setup.algorithm.name]
    for name in comparison.variations:
        if isinstance(value := setup.options.get(name), bool):
            words.append(flag(name if value else f"no_{name}"))
        elif value is not None:
            words += [flag(name), written(value)]
    return shlex.join([*words, "--seed", str(results.job.seed + run)])
