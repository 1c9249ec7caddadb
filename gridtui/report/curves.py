"""The charts of trained results, for the terminal and for figures alike."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from gridtui.arrays import Floats
from gridtui.draw.axes import Chart, Series, error_chart, progress_chart, return_chart, steps_chart
from gridtui.draw.corridor import values_chart
from gridtui.exact import Answer
from gridtui.experiment import Results
from gridtui.experiment.comparison import Comparison, is_log_spaced
from gridtui.experiment.ranking import ERROR, FINAL_ERROR, FINISHED, STEPS
from gridtui.experiment.statistics import estimate
from gridtui.judging import fewest_steps
from gridtui.settings import amounts_in, symbol_of
from gridtui.words import count

MOST_CURVES = 8


def default_kind(results: Results) -> str:
    score = results.job.setup.task.score
    return "progress" if results.job.steps and score != "error" else score


def curves(kind: str, named: Mapping[str, Results]) -> Chart:
    """`kind` is steps, return or progress; or in prediction, error or values."""
    first = next(iter(named.values()))
    task, stage = first.job.setup.task, first.last_stage
    is_one_task = all(results.job.setup.task == task for results in named.values())
    answer = task.answer(stage)
    if kind == "values":
        true = answer if is_one_task and isinstance(answer, Answer) else None
        chart = values_chart(stage, _values(named), true)
        return chart._replace(title=f"Values of seed {first.job.seed}", y_name="Value")
    series = [_series(kind, name, results) for name, results in named.items()]
    if kind == "progress":
        return progress_chart(series)
    if kind == "return":
        return return_chart(series, task.return_name)
    if kind == "error":
        return error_chart(series, _first_error(named.values()))
    best = fewest_steps(stage, task.gamma, answer) if is_one_task and not task.policy else math.inf
    return steps_chart(series, best, stage.has_luck)


def _values(named: Mapping[str, Results]) -> dict[str, Floats]:
    """Of the first run: as each ended; or if there is only one, along the way."""
    if len(named) > 1:
        return {name: results.first_run.knowledge.written for name, results in named.items()}
    (results,) = named.values()
    last = int(results.episodes_run[0])
    episodes = sorted({0, last, *(10**power for power in range(9) if 10**power < last)})[-4:]
    history = zip(episodes, results.history_after(episodes), strict=True)
    return {f"after {count(finished, 'episode')}": values.ravel() for finished, values in history}


def _first_error(everyone: Iterable[Results]) -> float:
    return max(float(results.first_error.mean()) for results in everyone)


def _series(kind: str, name: str, results: Results) -> Series:
    if kind == "error":
        first, band = results.first_error.mean(), results.error_curve.band
        errors = np.append(first, results.mean_error)
        band = band and (np.append(first, band[0]), np.append(first, band[1]))
        return Series(name, np.arange(float(len(errors))), errors, band)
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
    chart = curves(kind, {comparison.curve_name(results): results for results in in_given_order})
    if len(shown) < len(comparison.results):
        return chart._replace(title=f"{chart.title}, the top {len(shown)}")
    return chart


def sweep_chart(comparison: Comparison, axis: str, scale: str | None = None) -> Chart:
    """The score against a setting, with a line for each learner and each other swept value."""
    ticks = sorted(map(float, comparison.variations[axis]))
    measure = comparison.ranking.measure
    lines: dict[str, list[tuple[float, float, float]]] = defaultdict(list)
    for results in comparison.results:
        score = estimate(measure.by_run(results))
        # One that never finishes has no place on the scale. One that diverges is off its top.
        if not (math.isfinite(score.mean) or measure in (ERROR, FINAL_ERROR)):
            continue
        # A learner without this setting is a level line.
        settings = {**results.job.setup.world.rules, **results.settings}
        places = [amounts_in(settings[axis])[0]] if axis in settings else ticks
        name = comparison.curve_name(results, axis)
        lines[name] += [(x, score.mean, score.margin) for x in places]
    series = []
    for name, points in lines.items():
        x, y, margin = np.array(sorted(points)).T
        series.append(Series(name, x, y, (y - margin, y + margin)))
    title = measure_name(comparison).capitalize()
    ticks = sorted({*ticks, *(float(x) for one in series for x in one.x)})
    is_log = scale == "log" and ticks[0] > 0 if scale else is_log_spaced(ticks)
    chart = Chart(title, symbol_of(axis, comparison[0].settings), series, ticks=ticks, log_x=is_log)
    if measure in (ERROR, FINAL_ERROR):  # above this, it would have done better not to learn
        return chart._replace(ceiling=_first_error(comparison))
    return chart


def measure_name(comparison: Comparison) -> str:
    if comparison.ranking.measure in (ERROR, FINAL_ERROR):
        return "error while learning" if comparison.ranking.measure is ERROR else "final error"
    if comparison.ranking.measure is STEPS:
        return "steps per episode"
    if comparison.ranking.measure is FINISHED:
        return "episodes finished"
    if comparison.charges_unfinished:
        return f"{comparison.task.return_name} per finished episode"
    return f"{comparison.task.return_name} while learning"
