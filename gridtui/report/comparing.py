"""The readable report of `gridtui compare`."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from gridtui.experiment import Results
from gridtui.experiment.comparison import ChartWishes, Comparison
from gridtui.report.curves import compared_curves, default_kind, measure_name, sweep_chart
from gridtui.report.page import Page
from gridtui.report.tasks import REPORTS
from gridtui.report.wording import extent, remarks
from gridtui.settings import RULES, brief, flag, written

MOST_LISTED = 12


def print_comparison(page: Page, comparison: Comparison, wishes: ChartWishes) -> None:
    first, ranked = comparison.results[0], comparison.ranking.order
    part = REPORTS[comparison.task.name]
    page.line(comparison.task.world.title, "bold")
    page.rules(comparison.task.world, comparison.task.gamma, comparison.varied_rules)
    page.line(extent(first.job) + ("  bands and ± are 95% intervals" if first.job.runs > 1 else ""))
    options_of = {one.job.setup.algorithm: one.job.setup.options for one in comparison}
    for algorithm, options in options_of.items():
        page.line("  ".join([f"{algorithm.title}:", *brief(options, comparison.varied)]))

    page.chart(compared_curves(comparison, wishes.kind or default_kind(first)), height=16)
    if wishes.axis:
        page.chart(sweep_chart(comparison, wishes.axis, wishes.scale), height=14)

    page.heading(f"Ranked by {measure_name(comparison)}")
    columns = part.columns(comparison)
    rows = [
        [str(place), comparison.label(one), *(cell(one) for cell in columns.values())]
        for place, one in enumerate(ranked, 1)
    ]
    page.table(["", "", *columns], rows, left=2)

    page.line()
    for line in (*_verdicts(comparison), *part.footnotes(comparison), *_footnotes(comparison)):
        page.line(line)
    for line in _remarks(comparison):
        page.line(line)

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


def _remarks(comparison: Comparison) -> Iterator[str]:
    """One that holds for many is made once, with their places."""
    places = defaultdict(list)
    for place, results in enumerate(comparison.ranking.order, 1):
        for remark in remarks(results):
            places[remark].append(place)
    for remark, own in places.items():
        who = " and ".join(comparison.label(comparison.ranking.order[at - 1]) for at in own)
        yield f"{who if len(own) <= 2 else 'Places ' + _listed(map(str, own))}: {remark}"


def _listed(items: Iterable[str]) -> str:
    every = list(items)
    more = f", and {len(every) - MOST_LISTED} more" if len(every) > MOST_LISTED else ""
    return ", ".join(every[:MOST_LISTED]) + more


def _footnotes(comparison: Comparison) -> Iterator[str]:
    ranking = comparison.ranking
    for other in {ranking.decider(*pair) for pair in pairwise(ranking.order)}:
        if other and other is not ranking.measure:
            yield f"Where the first column is equal, the order is by {other.name}."
    if "alpha" in comparison.varied and any(
        one.settings.get("sample_average") for one in comparison
    ):
        yield "With sample averages, α plays no part."
    if RULES.keys() & comparison.varied:
        yield "With other rules it is another world, so a higher place need not be better learning."


def _verdicts(comparison: Comparison) -> list[str]:
    ranked = comparison.ranking.order
    if len(ranked) < 2:
        return []
    needs_an_end = comparison.task.must_finish and comparison.task.score != "error"
    if needs_an_end and not any(one.episodes_finished.any() for one in ranked):
        return ["No episode finished, so there is nothing to rank. Allow more steps."]
    if ranked[0].job.runs < 2:
        return ["One run cannot tell a difference from noise. Use more --runs."]
    close = comparison.ranking.close_places
    if len(close) > 2:
        places = _listed(f"{place} and {place + 1}" for place in close)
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
    for name, value in comparison.contenders[comparison.index(results)].options.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
        else:
            words += [flag(name), written(value)]
    return shlex.join([*words, "--seed", str(results.job.seed + run)])
