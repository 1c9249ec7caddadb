"""The charts of watched runs. Each is one function, from a `ChartInput` to a `Chart`."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats, Ints
from gridtui.draw.axes import Chart, Level, Series, progress_chart, return_chart, steps_chart
from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.chart import draw_chart
from gridtui.draw.panels.headline import place_of
from gridtui.draw.scales import round_outward
from gridtui.draw.state import Exact, OtherSeeds, ViewState
from gridtui.exact import Answer
from gridtui.judging import Task, fewest_steps
from gridtui.settings import OPTIONS, written
from gridtui.timeline import Edit, Frame, Tune
from gridtui.timeline.frame import Past, RunKind
from gridtui.worlds import Stage

SMOOTHING = 20  # points in a running mean
BAND_POINTS = 75
EDIT, NEW_MAP = "edit", "new map"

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

    @classmethod
    def of(cls, frame: Frame, exact: Exact) -> "Course":
        position, known = frame.position, frame.known
        return cls(
            frame.setup.algorithm.title,
            frame.kind,
            frame.setup.task,
            frame.stage,
            frame.past,
            position.episodes,
            position.began,
            position.total_discounted,
            known.values is not None,
            known.policy is not None,
            exact,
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
        is_race = len(self.courses) > 1
        return [Series(one.title if is_race else "", *points(one)) for one in self.courses]


def draw_run_chart(
    name: str,
    round_: tuple[str, ...],
    frames: Sequence[Frame],
    exacts: Sequence[Exact],
    shown: ViewState,
    surface: Surface,
) -> Canvas:
    cell = int(frames[0].stage.starts[0]) if shown.cursor is None else shown.cursor
    given = ChartInput(tuple(map(Course.of, frames, exacts)), cell, shown.other_seeds)
    return _draw(name, place_of(name, round_) if round_ else "", given, surface)


@lru_cache(maxsize=2)  # most frames have the same charts as the one before
def _draw(name: str, place: str, given: ChartInput, surface: Surface) -> Canvas:
    chart = CHARTS[name](given)
    by_step = chart.x_name == "step"
    marks = _moments(given.first, by_step)
    new_map = max((x for x, what in marks if what in (EDIT, NEW_MAP)), default=0)
    chart = chart._replace(
        marks=marks,
        level=chart.level and chart.level._replace(since=new_map),
        empty=chart.empty or given.first.kind.before_charts,
        place=place,
        action="go_to_step({})" if by_step else "go_to_episode({})",
    )
    return draw_chart(chart, *surface)


def _moments(course: Course, by_step: bool) -> list[tuple[float, str]]:
    """Where the user or the world changed something."""
    moments = []
    for step, episodes, intervention in course.past.script:
        x = float(step if by_step else episodes)
        if isinstance(intervention, Edit):
            moments.append((x, EDIT))
        elif isinstance(intervention, Tune):
            symbol = OPTIONS[intervention.name].symbol
            moments.append((x, f"{symbol} {written(intervention.value)}"))
    totals = course.totals
    for change in course.task.world.spec.changes:
        if change.step <= min(course.stage.since, totals.steps[-1]):
            x = change.step if by_step else np.interp(change.step, totals.steps, totals.episodes)
            moments.append((float(x), NEW_MAP))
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
        answer, stage = course.exact.answer, course.stage
        if not (answer and course.has_values and course.past.milestones):
            return _NO_POINTS
        cells = stage.active & stage.reachable & np.isfinite(answer.values)
        errors = _sampled_values(course)[:, cells] - answer.values[cells]
        return course.sampled_episodes, np.sqrt((errors**2).mean(axis=1))

    course = given.first
    empty = _lack_of_values(course) or ("" if course.exact.answer else "No optimal values.")
    title = "Distance from the optimal values"
    return Chart(title, course.kind.episode_name, given.series(points), empty=empty)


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
        level=_level(answer, course.stage, given.cell, "optimal"),
        aim=_level(course.exact.exploring, course.stage, given.cell, "aim"),
        empty=_lack_of_values(course),
    )


CHARTS = {
    "steps": steps,
    "return": returns,
    "progress": progress,
    "change": change,
    "distance": distance,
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
    """The value of the state's best move."""
    if not (answer and stage.active[state]):
        return None
    value = float(answer.q[state, stage.offered[state]].max())
    return Level(value, name) if math.isfinite(value) else None


def _lack_of_values(course: Course) -> str:
    return "" if course.has_values else "This learner keeps no values, only π."
