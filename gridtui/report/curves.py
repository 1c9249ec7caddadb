"""The charts of trained results, for the terminal and for figures alike."""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from gridtui.arrays import Floats
from gridtui.draw.axes import Chart, Series, progress_chart, return_chart, steps_chart
from gridtui.exact import answer_or_reason
from gridtui.experiment import Results
from gridtui.experiment.comparison import Comparison
from gridtui.experiment.ranking import FINISHED, STEPS
from gridtui.experiment.statistics import estimate
from gridtui.judging import fewest_steps
from gridtui.settings import OPTIONS

MOST_CURVES = 8


def default_kind(results: Results) -> str:
    if results.job.steps:
        return "progress"
    return "steps" if results.job.setup.task.only_steps_count else "return"


def curves(kind: str, named: Mapping[str, Results]) -> Chart:
    """`kind` is steps, return or progress."""
    series = [_series(kind, name, results) for name, results in named.items()]
    if kind == "progress":
        return progress_chart(series)
    first = next(iter(named.values()))
    task, stage = first.job.setup.task, first.last_stage
    if kind == "return":
        return return_chart(series, task.return_name)
    best = fewest_steps(stage, task.gamma, answer_or_reason(stage, task.gamma))
    return steps_chart(series, best, stage.has_luck)


def _series(kind: str, name: str, results: Results) -> Series:
    if kind != "progress":
        curve = results.step_curve if kind == "steps" else results.discounted_curve
        return Series(name, np.arange(1.0, len(curve.mean) + 1), curve.mean, curve.band)
    mean, band = results.progress_curve.mean, results.progress_curve.band
    if results.job.steps:
        return Series(name, results.job.step_grid.astype(float), mean, band)
    # Here the steps are what varies, so the interval lies along the x axis.
    episodes = np.arange(len(mean) + 1.0)
    mean = _rising_from_zero(mean)
    if band:
        early, late = (np.interp(mean, _rising_from_zero(edge), episodes) for edge in band)
        band = late, early
    return Series(name, mean, episodes, band)


def _rising_from_zero(steps: Floats) -> Floats:
    """The mean can dip where a slow run stops by itself."""
    return np.fmax.accumulate(np.append(0.0, steps))


def compared_curves(comparison: Comparison, kind: str) -> Chart:
    shown = comparison.ranking.order[:MOST_CURVES]
    in_given_order = [results for results in comparison.results if results in shown]
    chart = curves(kind, {comparison.label(results): results for results in in_given_order})
    if len(shown) < len(comparison.results):
        return chart._replace(title=f"{chart.title}, the top {len(shown)}")
    return chart


def sweep_chart(comparison: Comparison, axis: str) -> Chart:
    """The score against a setting, with a line for each learner and each other swept value."""
    ticks = sorted(map(float, comparison.variations[axis]))
    measure = comparison.ranking.measure
    lines: dict[str, list[tuple[float, float, float]]] = defaultdict(list)
    for results in comparison.results:
        score = estimate(measure.by_run(results))
        if not math.isfinite(score.mean):  # one that never finishes has no place on the scale
            continue
        # A learner without this setting is a level line.
        places = [float(results.settings[axis])] if axis in results.settings else ticks
        lines[comparison.label(results, axis)] += [(x, score.mean, score.margin) for x in places]
    series = []
    for name, points in lines.items():
        x, y, margin = np.array(sorted(points)).T
        series.append(Series(name, x, y, (y - margin, y + margin)))
    title = measure_name(comparison).capitalize()
    return Chart(title, OPTIONS[axis].symbol, series, ticks=ticks)


def measure_name(comparison: Comparison) -> str:
    if comparison.ranking.measure is STEPS:
        return "steps per episode"
    if comparison.ranking.measure is FINISHED:
        return "episodes finished"
    if comparison.charges_unfinished:
        return f"{comparison.task.return_name} per finished episode"
    return f"{comparison.task.return_name} while learning"
