"""A chart as a figure for a slide. Needs the `plot` extra."""

from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes as Plot
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, NullLocator

from gridtui.arrays import Floats
from gridtui.draw.axes import REFERENCE, Chart, fit_axes
from gridtui.draw.contrast import rgb_of
from gridtui.draw.palette import LIGHT
from gridtui.draw.plot import pen_of
from gridtui.experiment.comparison import ChartWishes, Comparison
from gridtui.report.curves import compared_curves, default_kind, sweep_chart
from gridtui.report.wording import extent
from gridtui.words import number, plain
from gridtui.worlds.rules import rules_in_words

MOST_POINTS = 1000
MOST_TICKS = 25
MOST_NAMES_INSIDE = 5
COLOURS = [rgb_of(ink.fg).hex for ink in LIGHT.series if ink.fg]  # as on a light screen
DASHES = ("-", "--", ":")  # once the colours have run out
GREY = "#555555"
STYLE: dict[Any, object] = {  # Any: matplotlib spells out every key in its own type
    "font.size": 15,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "text.parse_math": False,  # a $ in a title is a dollar
    "svg.hashsalt": "gridtui",
}


def write_figure(path: Path, file_type: str, comparison: Comparison, wishes: ChartWishes) -> None:
    first, world, gamma = comparison[0], comparison.task.world, comparison.task.gamma
    if wishes.axis and not wishes.kind:
        chart = sweep_chart(comparison, wishes.axis, wishes.scale)
    else:
        chart = compared_curves(comparison, wishes.kind or default_kind(first))
    caption = extent(first.job).replace("  ", " · ")
    if wishes.kind == "values":
        caption = f"seed {first.job.seed}"
    elif first.job.runs > 1:
        caption += " · shaded: 95% interval of the mean"
    if len({one.algorithm for one in comparison.contenders}) == 1:
        caption = f"{first.job.setup.algorithm.title} · {caption}"
    if any(results.diverged.any() for results in comparison):
        caption += " · some values diverged"
    rules = fill(plain(rules_in_words(world, gamma, comparison.varied_rules)), 140)

    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(10, 5.625), layout="constrained")
        plot = figure.add_subplot()
        _draw_curves(plot, chart)
        _set_axes(plot, chart)
        plot.set_title(plain(world.title), loc="left", fontweight="bold", pad=26)
        plot.text(0, 1.025, caption, transform=plot.transAxes, fontsize=12, color=GREY)
        figure.supxlabel(rules, x=0.01, ha="left", size=9.5, color=GREY)
        figure.savefig(path, format=file_type, dpi=160)


def _draw_curves(plot: Plot, chart: Chart) -> None:
    lines, names = [], []
    for place, series in enumerate(chart.series):
        index, x = pen_of(chart.series, place), _thinned(series.x)
        colour = "black" if index == REFERENCE else COLOURS[index % len(COLOURS)]
        if series.band is not None:
            is_shown = np.asarray(series.y) <= (chart.ceiling or np.inf)
            low, high = (_thinned(np.where(is_shown, edge, np.nan)) for edge in series.band)
            plot.fill_between(x, low, high, color=colour, alpha=0.18, lw=0)
        if series.y is not None:
            dashes = DASHES[index // len(COLOURS) % len(DASHES)]
            marker = "o" if chart.ticks or len(x) == 1 else ""
            y = np.minimum(series.y, 3 * (chart.ceiling or np.inf))  # to be seen leaving the top
            (line,) = plot.plot(x, _thinned(y), dashes, color=colour, marker=marker, lw=2)
            if series.name:
                lines.append(line)
                names.append(plain(series.name))
    if chart.level:
        lines.append(plot.axhline(chart.level.value, color=GREY, linestyle=":", lw=1.5))
        names.append(f"{chart.level.name} {number(chart.level.value)}")
    if len(lines) > MOST_NAMES_INSIDE:
        columns = 1 + len(lines) // 16
        plot.legend(
            lines, names, fontsize=13, loc="upper left", bbox_to_anchor=(1, 1), ncols=columns
        )
    elif lines:
        plot.legend(lines, names, fontsize=13)


def _set_axes(plot: Plot, chart: Chart) -> None:
    if chart.log:
        plot.set_yscale("log")
        plot.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        plot.yaxis.set_minor_formatter(NullFormatter())
    if drawn := [series for series in chart.series if len(series.x)]:
        axes = fit_axes(chart, drawn)
        if chart.log:
            plot.set_ylim(bottom=axes.low * 0.85)
        elif chart.floor or axes.is_capped:
            margin = (axes.high - axes.low) * 0.03
            plot.set_ylim(axes.low - margin * (not chart.floor), axes.high + margin)
        elif chart.limits:
            plot.set_ylim(bottom=axes.low)
    if chart.log_x:
        plot.set_xscale("log")
        plot.xaxis.set_minor_locator(NullLocator())
    plot.set_xlim(left=None if chart.ticks else 0)
    for axis in (plot.xaxis, plot.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: number(round(value, 10))))
    if chart.log_x or 0 < len(chart.tick_names) <= MOST_TICKS:
        plot.set_xticks(chart.ticks, chart.tick_names or [number(tick) for tick in chart.ticks])
    plot.set_xlabel(chart.x_name)
    plot.set_ylabel(chart.y_name or chart.title)


def _thinned(values: Floats) -> Floats:
    if len(values) <= MOST_POINTS:
        return values
    return np.array([part.mean() for part in np.array_split(values, MOST_POINTS)])
