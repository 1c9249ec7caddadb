"""A race: a line that sums it up, a lane for each learner, and one chart for all."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gridtui.draw.canvas import Canvas, Line, Span, Surface
from gridtui.draw.chart import draw_chart
from gridtui.draw.corridor import draw_value_line, line_chart
from gridtui.draw.geometry import fit
from gridtui.draw.grid import draw_grid
from gridtui.draw.marks import marks_of
from gridtui.draw.palette import Palette
from gridtui.draw.panels import facts
from gridtui.draw.panels.bars import draw_header, statuses
from gridtui.draw.panels.charts import draw_run_chart
from gridtui.draw.panels.headline import news
from gridtui.draw.panels.legend import scale_line
from gridtui.draw.panels.prediction import error_of
from gridtui.draw.panels.regions import LINE_INDENT, can_have_line, under_a_line
from gridtui.draw.panels.tasks import panels_for
from gridtui.draw.plot import series_ink, series_key
from gridtui.draw.state import Exact, ViewState
from gridtui.draw.text import first_that_fits, pack, wrap
from gridtui.draw.views import VIEWS
from gridtui.timeline import Frame
from gridtui.timeline.briefing import wind_signs
from gridtui.words import number, to_digits

NARROWEST_LANE = 20
LEAST_LINE_ROWS = 6


class Lane(NamedTuple):
    title: str
    frame: Frame
    exact: Exact


def draw_race(
    frames: Sequence[Frame],
    exacts: Sequence[Exact],
    shown: ViewState,
    surface: Surface,
    titles: Sequence[str] = (),
) -> Canvas:
    """All but the last row, which is for the keys. By default, a lane has its learner's title."""
    titles = titles or [frame.setup.algorithm.title for frame in frames]
    lanes = list(map(Lane, titles, frames, exacts))
    canvas, palette, width = surface.blank(), surface.palette, surface.width - 2
    clock = facts.counter("Step", max(frame.step for frame in frames), palette)
    clock = [(" ", palette.text), *clock, ("  ", palette.text), *facts.seed_of(frames[0], palette)]
    view = shown.view_for(frames[0])
    name = " race " if view == frames[0].kind.views[0] else f" race: {view} "
    middles = [[(name, palette.chosen), (" ", palette.text), *clock], clock]
    status = statuses(frames[0], shown.transport, palette)
    canvas.paste(0, 0, draw_header(frames[0].setup.world.title, middles, status, surface))

    margin = 1 if surface.height > 30 else 0
    lines = wrap(news(shown, palette) or _standing(lanes, width, palette), width)
    if len(lines) == 1 and surface.height > 20:
        lines += _second_line(lanes, width, palette)
    canvas.write_lines(1, 1 + margin, lines)
    y = 1 + len(lines) + 2 * margin
    pictures = _draw_lanes(lanes, shown, surface._replace(height=surface.height - 1 - y))
    for index, picture in enumerate(pictures):
        canvas.paste(1 + index * (picture.width + 1), y, picture)
    y += max(picture.height for picture in pictures)

    if surface.height - y > 9:  # room for a blank row
        y += 1
    if (rows := surface.height - 1 - y) >= 2:
        charts = frames[0].kind.race_charts
        name = shown.chart if shown.chart in charts else charts[0]
        room = surface._replace(width=width, height=rows)
        canvas.paste(1, y, draw_run_chart(name, charts, frames, exacts, shown, room, titles))
    return canvas


def _standing(lanes: Sequence[Lane], width: int, palette: Palette) -> Line:
    """Who leads, by the task's score."""
    ink = palette.strong
    if not any(lane.frame.position.episodes for lane in lanes):
        return [("Each learns on its own, from the same seed, with the same number of steps.", ink)]
    kinds = {lane.frame.setup.task.score for lane in lanes}
    lead, sign, score_of = _SCORES[kinds.pop() if len(kinds) == 1 else "return"]
    scores = {at: score_of(lane) for at, lane in enumerate(lanes)}
    scores = {at: score for at, score in scores.items() if not math.isnan(score)}
    if not scores:
        return []

    def name(index: int) -> Span:
        return lanes[index].title, series_ink(palette, index)._replace(bold=True)

    first, *rest = sorted(scores, key=lambda index: -sign * scores[index])
    if not rest:
        return [("Only ", ink), name(first), (" has finished an episode so far.", ink)]
    best, next_best = number(scores[first]), number(scores[rest[0]])
    if best == next_best:
        return [name(first), (" and ", ink), name(rest[0]), (" are level so far.", ink)]
    start = [name(first), (f"{lead}{best}, against {next_best}", ink)]
    return first_that_fits(
        [[*start, (" for ", ink), name(rest[0]), (".", ink)], [*start, (".", ink)]], width
    )


def _second_line(lanes: Sequence[Lane], width: int, palette: Palette) -> list[Line]:
    first = lanes[0].frame
    if any(lane.frame.setup.task != first.setup.task for lane in lanes):
        return [[("Their tasks differ, so a lead need not mean better learning.", palette.text)]]
    may_fall = first.kind.has_path and first.stage.hazards.any()
    return [_why_behind(lanes, width, palette)] if may_fall else []


def _why_behind(lanes: Sequence[Lane], width: int, palette: Palette) -> Line:
    """Where the shorter path earns less, because it runs along a hazard."""
    stage = lanes[0].frame.stage
    if len(lanes) > 2 or any(
        one.stage.is_random or not one.position.episodes for _, one, _ in lanes
    ):
        return []
    (title, behind, _), (_, ahead, _) = sorted(lanes, key=_return_of_late)
    short, long = (one.earlier_path or one.path.states for one in (behind, ahead))
    risks = [stage.hazards[stage.landed[list(path)]].sum() for path in (short, long)]
    if not (behind.options.get("epsilon") and 0 < len(short) < len(long) and risks[0] > risks[1]):
        return []
    words = f"{title}'s path is shorter, but along it one random move can mean a fall."
    return [(words, palette.text)] if len(words) <= width else []


def _return_of_late(lane: Lane) -> float:
    """The mean over the later half of its episodes, to three digits."""
    frame = lane.frame
    if not frame.position.episodes:
        return math.nan
    position, milestones = frame.position, frame.past.milestones
    total, episodes = position.total_discounted, position.episodes
    if len(milestones) > 1:
        halfway = milestones[len(milestones) // 2 - 1]
        total, episodes = total - halfway.total_discounted, episodes - halfway.episodes
    return to_digits(float(frame.stage.without_dust(total / episodes)), 3)


def _finished(lane: Lane) -> float:
    return lane.frame.position.episodes - lane.frame.position.cuts


# By a task's score: the words for leading, 1 if more is better, and the amount.
_SCORES: dict[str, tuple[str, int, Callable[[Lane], float]]] = {
    "steps": (" has finished more episodes: ", 1, _finished),
    "return": (" now earns more per episode: ", 1, _return_of_late),
    "error": (" now has less error: ", -1, lambda lane: error_of(lane.frame, lane.exact)),
}


def _draw_lanes(lanes: Sequence[Lane], shown: ViewState, surface: Surface) -> list[Canvas]:
    palette, width = surface.palette, (surface.width - 1) // len(lanes) - 1
    captions = [
        [*_key_to_shades(lane, shown, width, palette), *_caption(lane, width, palette)]
        for lane in lanes
    ]
    grid_rows = surface.height - 1 - max(map(len, captions)) - max(surface.height // 5, 3)
    pictures = []
    for index, (lane, caption) in enumerate(zip(lanes, captions, strict=True)):
        grid = Canvas(0, 0, palette)
        if not shown.full_chart:
            grid = _draw_map(lane, index, shown, Surface(width, grid_rows, palette))
        picture = Canvas(width, 1 + grid.height + len(caption), palette)
        title, ink = series_key(palette, index, lane.title)
        title = _with_its_end(title, width)
        picture.put(0, 0, title, ink._replace(bold=True))
        picture.paste(0, 1, grid)
        picture.write_lines(0, 1 + grid.height, caption)
        pictures.append(picture)
    return pictures


def _key_to_shades(lane: Lane, shown: ViewState, width: int, palette: Palette) -> list[Line]:
    """The usual view needs none: its arrows are what is compared."""
    view = shown.view_for(lane.frame)
    if view == lane.frame.kind.views[0] or shown.full_chart:
        return []
    key = scale_line(VIEWS[view](lane.frame, lane.exact.answer), width, palette)
    return [key] if key else []


def _with_its_end(title: str, width: int) -> str:
    """A title that is too long keeps its last word, the value that tells lanes apart."""
    start, _, last = title.rpartition(" ")
    room = width - len(last) - 2
    return f"{start[:room]}… {last}" if len(title) > width and room > width // 2 else title


def _draw_map(lane: Lane, index: int, shown: ViewState, surface: Surface) -> Canvas:
    (_, frame, exact), (width, rows, palette) = lane, surface
    layer = VIEWS[shown.view_for(frame)](frame, exact.answer)
    marks = marks_of(frame)._replace(trail=())
    if not shown.shows_policy:
        layer = layer._replace(arrows=None)
        marks = marks._replace(route=None, earlier_path=())
    has_line = panels_for(frame).has_value_line and can_have_line(frame.stage, width, rows)
    if has_line and width - LINE_INDENT < 2 * frame.stage.width:  # no room for the cells too
        chart = line_chart(frame, exact.answer, range(frame.stage.width), lane=index)
        return draw_chart(chart, width, max(rows * 2 // 3, LEAST_LINE_ROWS), palette)
    geometry = fit(frame.stage, width - LINE_INDENT * has_line, rows, frame.focus)
    layer = layer.in_cells_of(geometry)
    if not has_line:
        return draw_grid(frame.stage, layer, marks, geometry, palette)

    geometry = under_a_line(geometry)
    line_rows = max((rows - geometry.height) * 2 // 3, LEAST_LINE_ROWS)
    canvas = Canvas(width, line_rows + geometry.height, palette)
    canvas.paste(
        0, 0, draw_value_line(frame, exact.answer, geometry, line_rows, palette, lane=index)[1]
    )
    canvas.paste(LINE_INDENT, line_rows, draw_grid(frame.stage, layer, marks, geometry, palette))
    return canvas


def _caption(lane: Lane, width: int, palette: Palette) -> list[Line]:
    _, frame, exact = lane
    episode = facts.counter("Episode", frame.episode, palette)
    settings = facts.settings_of(frame, palette)
    if any(frame.stage.wind):
        settings.append([(wind_signs(frame.stage)[0], palette.strong), (" wind", palette.faint)])
    *name, _, verdict = panels_for(frame).scores(frame, exact, min(width, 36) - 1, palette)[0]
    return [[*name, (" ", palette.text), verdict], *pack([episode, *settings], width)[:2]]
