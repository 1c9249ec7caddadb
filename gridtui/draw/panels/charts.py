"""The charts of watched runs. Each is one function, from a `ChartInput` to a `Chart`."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats, Ints
from gridtui.draw.axes import (
    Chart,
    Level,
    Series,
    error_chart,
    progress_chart,
    return_chart,
    steps_chart,
)
from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.chart import draw_chart
from gridtui.draw.panels.headline import place_of
from gridtui.draw.scales import round_outward
from gridtui.draw.state import Exact, OtherSeeds, ViewState
from gridtui.exact import Answer
from gridtui.judging import Task, fewest_steps
from gridtui.judging.scores import DIVERGED, value_errors
from gridtui.settings import symbol_of, written
from gridtui.timeline import Edit, Follow, Frame, Tune
from gridtui.timeline.frame import Past, RunKind
from gridtui.worlds import Stage

SMOOTHING = 20  # points in a running mean
BAND_POINTS = 75

Points = tuple[Floats, Floats]  # x and y


class RunningTotals(NamedTuple):
    """Each is given at the beginning, at each milestone, and after the last episode."""

    episodes: Floats
    steps: Floats
    discounted: Floats


class Course(NamedTuple):
    """The part of a frame that charts show. It stays the same until an episode ends."""

    title: str
    kind: RunKind
    task: Task
    stage: Stage
    past: Past
    episodes: int  # finished so far
    steps: int  # in those episodes
    discounted: float  # the sum of their returns
    has_values: bool
    has_policy: bool
    exact: Exact
    first_error: float | None  # in prediction

    @classmethod
    def of(cls, frame: Frame, exact: Exact, title: str) -> "Course":
        position, known, first_error = frame.position, frame.known, None
        if known.first_values is not None and exact.answer:
            first_error = float(value_errors(known.first_values, exact.answer))
        return cls(
            title,
            frame.kind,
            frame.setup.task,
            frame.stage,
            frame.past,
            position.episodes,
            position.began,
            position.total_discounted,
            known.values is not None,
            frame.setup.algorithm.learns == "π",
            exact,
            first_error,
        )

    @property
    def totals(self) -> RunningTotals:
        rows = [(0, 0, 0.0)]
        rows += [(one.episodes, one.step, one.total_discounted) for one in self.past.milestones]
        if self.episodes > rows[-1][0]:
            rows.append((self.episodes, self.steps, self.discounted))
        return RunningTotals(*np.array(rows, float).T)

    @property
    def sampled_episodes(self) -> Floats:
        return np.array([milestone.episodes for milestone in self.past.milestones], float)


class ChartInput(NamedTuple):
    courses: tuple[Course, ...]  # several, in a race
    cell: int
    other_seeds: OtherSeeds | None

    @property
    def first(self) -> Course:
        return self.courses[0]

    def series(self, points: Callable[[Course], Points]) -> list[Series]:
        return [Series(one.title, *points(one)) for one in self.courses]


def draw_run_chart(
    name: str,
    round_: tuple[str, ...],
    frames: Sequence[Frame],
    exacts: Sequence[Exact],
    shown: ViewState,
    surface: Surface,
    titles: Sequence[str] = ("",),
) -> Canvas:
    cell = int(frames[0].stage.starts[0]) if shown.subject is None else shown.subject
    given = ChartInput(tuple(map(Course.of, frames, exacts, titles)), cell, shown.other_seeds)
    has_key = round_ and not shown.slide.is_led
    return _draw(name, place_of(name, round_) if has_key else "", given, surface)


@lru_cache(maxsize=2)  # most frames have the same charts as the one before
def _draw(name: str, place: str, given: ChartInput, surface: Surface) -> Canvas:
    chart = CHARTS[name](given)
    by_step = chart.x_name == "step"
    marks = _moments(given.first, by_step)
    new_map = max((moment.x for moment in marks if moment.moves_the_best), default=0)
    chart = chart._replace(
        marks=[moment[:2] for moment in marks],
        level=chart.level and chart.level._replace(since=new_map),
        empty=chart.empty or given.first.kind.before_charts,
        place=place,
        action="go_to_step({})" if by_step else "go_to_episode({})",
    )
    return draw_chart(chart, *surface)


class Moment(NamedTuple):
    x: float
    name: str
    moves_the_best: bool = True


def _moments(course: Course, by_step: bool) -> list[Moment]:
    """Where the user or the world changed something."""
    moments = []
    for step, episodes, intervention in course.past.script:
        x = float(step if by_step else episodes)
        if isinstance(intervention, Edit):
            moments.append(Moment(x, intervention.name))
        elif isinstance(intervention, Follow):
            moments.append(Moment(x, "policy"))
        elif isinstance(intervention, Tune):
            symbol = symbol_of(intervention.name, {})
            moments.append(Moment(x, f"{symbol} {written(intervention.value)}", False))
    totals = course.totals
    for change in course.task.world.spec.changes:
        if change.step <= min(course.stage.since, totals.steps[-1]):
            x = change.step if by_step else np.interp(change.step, totals.steps, totals.episodes)
            moments.append(Moment(float(x), "new map"))
    return moments


def steps(given: ChartInput) -> Chart:
    is_alone = len(given.courses) == 1 and not given.other_seeds
    span = 1 if is_alone else SMOOTHING  # or the curves would hide one another
    series = given.series(lambda one: _per_episode(one.totals.episodes, one.totals.steps, span))
    if given.other_seeds:
        series.append(_band_per_episode(given, given.other_seeds.steps))
    course = given.first
    best = fewest_steps(course.stage, course.task.gamma, course.exact.of_task)
    chart = steps_chart(series, best, course.stage.has_luck)
    return _smoothed(chart, span)._replace(bars=len(series) == 1)


def returns(given: ChartInput) -> Chart:
    def points(course: Course) -> Points:
        return _per_episode(course.totals.episodes, course.totals.discounted, SMOOTHING)

    series = given.series(points)
    if given.other_seeds:
        series.append(_band_per_episode(given, given.other_seeds.discounted))
    return _smoothed(return_chart(series, given.first.task.return_name), SMOOTHING)


def progress(given: ChartInput) -> Chart:
    def points(course: Course) -> Points:
        totals = course.totals
        return (totals.steps, totals.episodes) if course.episodes else _NO_POINTS

    series = given.series(points)
    if given.other_seeds:
        episodes, runs, size = _in_blocks(given, given.other_seeds.steps)
        soon, late = np.quantile(runs.cumsum(axis=1)[:, size - 1 :: size], [0.1, 0.9], axis=0)
        # By the step at which the quick runs have made an episode, how many have the slow ones?
        slowest = np.asarray(np.interp(soon, late, episodes, left=0))
        series.append(Series(_band_name(runs), soon, None, (slowest, episodes)))
    return progress_chart(series)


def change(given: ChartInput) -> Chart:
    def points(course: Course) -> Points:
        return course.sampled_episodes, np.array([one.change for one in course.past.milestones])

    unit = given.first.kind.episode_name
    title = f"How much the {'chances' if given.first.has_policy else 'values'} changed"
    return Chart(title, unit, given.series(points), log=True, bars=True)


def distance(given: ChartInput) -> Chart:
    def points(course: Course) -> Points:
        answer = course.exact.answer
        if not (answer and course.has_values and course.past.milestones):
            return _NO_POINTS
        return course.sampled_episodes, value_errors(_sampled_values(course), answer)

    course = given.first
    empty = _lack_of_values(course) or ("" if course.exact.answer else "No optimal values.")
    title = "Distance from the optimal values"
    return Chart(title, course.kind.episode_name, given.series(points), empty=empty)


def error(given: ChartInput) -> Chart:
    def points(course: Course) -> Points:
        answer, first = course.exact.answer, course.first_error
        if not (answer and course.past.milestones) or first is None:
            return _NO_POINTS
        errors = value_errors(_sampled_values(course), answer)
        return np.append(0, course.sampled_episodes), np.append(first, errors)

    series, course = given.series(points), given.first
    if given.other_seeds:
        episodes, runs, size = _in_blocks(given, given.other_seeds.errors)
        low, high = np.quantile(np.minimum(runs[:, size - 1 :: size], DIVERGED), [0.1, 0.9], axis=0)
        series.append(Series(_band_name(runs), episodes, None, (low, high)))
    chart = error_chart(series, max(one.first_error or 0 for one in given.courses))
    empty = "" if course.exact.answer else "No true values."
    return chart._replace(x_name=course.kind.episode_name, empty=empty)


def cell(given: ChartInput) -> Chart:
    def points(course: Course) -> Points:
        if not (course.has_values and course.past.milestones):
            return _NO_POINTS
        return course.sampled_episodes, _sampled_values(course)[:, given.cell].astype(float)

    course, answer = given.first, given.first.exact.answer
    return Chart(
        f"Value of {course.stage.name(given.cell)}",
        course.kind.episode_name,
        given.series(points),
        level=_level(answer, course.stage, given.cell, course.task.truth),
        aim=_level(course.exact.exploring, course.stage, given.cell, "aim"),
        empty=_lack_of_values(course),
    )


CHARTS = {
    "steps": steps,
    "return": returns,
    "progress": progress,
    "change": change,
    "distance": distance,
    "error": error,
    "cell": cell,
}

_NO_POINTS = np.zeros(0), np.zeros(0)


def _per_episode(episodes: Floats, totals: Floats, span: int) -> Points:
    """The mean since `span` points ago, or over the later half while there are few.

    `totals` are running sums along their last axis, after so many `episodes`.
    """
    now = np.arange(1, len(episodes))
    since = np.maximum(now - span, now // 2)
    gained = totals[..., now] - totals[..., since]
    return episodes[now], gained / (episodes[now] - episodes[since])


def _smoothed(chart: Chart, span: int) -> Chart:
    return chart._replace(title=f"{chart.title}, smoothed") if span > 1 else chart


def _band_per_episode(given: ChartInput, runs: Floats | Ints) -> Series:
    """Where 8 in 10 other seeds lie, each smoothed just as the curve is."""
    milestones = given.first.past.milestones
    spacing = milestones[0].episodes if milestones else 1
    episodes = np.arange(0, _episodes_shown(given, runs) + 1, spacing)
    totals = np.pad(runs.cumsum(axis=1, dtype=float), ((0, 0), (1, 0)))[:, episodes]
    x, means = _per_episode(episodes.astype(float), totals, SMOOTHING)
    low, high = np.quantile(means, [0.1, 0.9], axis=0)
    return Series(_band_name(runs), x, None, (low, high))


def _episodes_shown(given: ChartInput, runs: Floats | Ints) -> int:
    return int(min(round_outward(max(given.first.episodes, 10)), runs.shape[1]))


def _in_blocks(given: ChartInput, runs: Floats | Ints) -> tuple[Floats, Floats | Ints, int]:
    """As far as the chart goes: where each block of episodes ends, the runs, and a block's size."""
    shown = _episodes_shown(given, runs)
    size = math.ceil(shown / BAND_POINTS)
    return np.arange(size, shown + 1.0, size), runs[:, : shown - shown % size], size


def _band_name(runs: Floats | Ints) -> str:
    return f"80% of {len(runs)} seeds"


def _sampled_values(course: Course) -> Floats:
    """[milestone, state]."""
    return np.array([milestone.values for milestone in course.past.milestones])


def _level(answer: Answer | None, stage: Stage, state: int, name: str) -> Level | None:
    """The value of the state's own moves. A learner of Q shows that, though it also explores."""
    if not (answer and stage.active[state]):
        return None
    moves = answer.route[state]
    value = float(answer.q[state, moves].mean() if moves.any() else answer.values[state])
    return Level(value, name) if math.isfinite(value) else None


def _lack_of_values(course: Course) -> str:
    return "" if course.has_values else "This learner keeps no values, only π."
