"""A race: a line that sums it up, a lane for each learner, and one chart for all."""

from collections.abc import Sequence

from gridtui.draw.canvas import Canvas, Line, Surface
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
from gridtui.draw.panels.regions import LINE_INDENT, can_have_line, under_a_line
from gridtui.draw.panels.tasks import panels_for
from gridtui.draw.plot import series_key
from gridtui.draw.slide import Slide, caption_lines, draw_caption
from gridtui.draw.standing import Lane, second_line, standing
from gridtui.draw.state import Exact, ViewState
from gridtui.draw.text import pack, wrap
from gridtui.draw.views import VIEWS
from gridtui.timeline import Frame
from gridtui.timeline.briefing import wind_signs

LEAST_LINE_ROWS = 6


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
    slide, view = shown.slide, shown.view_for(frames[0])
    if slide.place:
        clock = [*clock[: 3 if slide.is_led else None], (f"  {slide.place}", palette.strong)]
    name = " race " if view == frames[0].kind.views[0] else f" race: {view} "
    middles = [[(name, palette.chosen), (" ", palette.text), *clock], clock]
    status = statuses(frames[0], shown, palette)
    canvas.paste(
        0, 0, draw_header(slide.heading or frames[0].setup.world.title, middles, status, surface)
    )

    margin = 1 if surface.height > 30 else 0
    caption = caption_lines(slide, surface)
    lines = wrap(news(shown, palette), width) if news(shown, palette) else []
    if not lines and "scores" in slide.parts:
        lines = wrap(standing(lanes, width, palette), width) if slide.shows("scores") else [[]]
    if len(lines) == 1 and surface.height > 20 and slide.shows("scores"):
        lines += second_line(lanes, width, palette, explains=not caption)
    draw_caption(canvas, 1 + margin, caption)
    canvas.write_lines(1, 1 + margin + len(caption), lines)
    y = 1 + len(caption) + len(lines) + 2 * margin
    pictures = _draw_lanes(lanes, shown, surface._replace(height=surface.height - 1 - y))
    for index, picture in enumerate(pictures):
        canvas.paste(1 + index * (picture.width + 1), y, picture)
    y += max(picture.height for picture in pictures)

    if surface.height - y > 9:  # room for a blank row
        y += 1
    if (rows := surface.height - 1 - y) >= 2 and slide.shows("chart"):
        charts = frames[0].kind.race_charts
        name = shown.chart if shown.chart in charts else charts[0]
        room = surface._replace(width=width, height=rows)
        canvas.paste(1, y, draw_run_chart(name, charts, frames, exacts, shown, room, titles))
    return canvas


def _draw_lanes(lanes: Sequence[Lane], shown: ViewState, surface: Surface) -> list[Canvas]:
    palette, width = surface.palette, (surface.width - 1) // len(lanes) - 1
    captions = [
        [*_key_to_shades(lane, shown, width, palette), *_caption(lane, shown.slide, width, palette)]
        for lane in lanes
    ]
    chart_rows = max(surface.height // 5, 3) if "chart" in shown.slide.parts else 0
    grid_rows = max(surface.height - 1 - max(map(len, captions)) - chart_rows, 1)
    pictures, titles = [], _titles_within(lanes, width - len(series_key(palette, 0, "")[0]))
    for index, (lane, caption) in enumerate(zip(lanes, captions, strict=True)):
        grid = Canvas(0, 0, palette)
        if not shown.full_chart:
            grid = _draw_map(lane, index, shown, Surface(width, grid_rows, palette))
        picture = Canvas(width, 1 + grid.height + len(caption), palette)
        title, ink = series_key(palette, index, titles[index])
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


def _titles_within(lanes: Sequence[Lane], width: int) -> list[str]:
    """Where they are too long, a learner that all lanes share gives way to their settings."""
    titles, learners = (
        [lane.title for lane in lanes],
        {lane.frame.setup.algorithm for lane in lanes},
    )
    if len(learners) > 1 or max(map(len, titles)) <= width:
        return titles
    return [title.removeprefix(f"{lanes[0].frame.setup.algorithm.title} ") for title in titles]


def _with_its_end(title: str, width: int) -> str:
    """A title that is too long keeps its last word, the value that tells lanes apart."""
    start, _, last = title.rpartition(" ")
    room = width - len(last) - 2
    return f"{start[:room]}… {last}" if len(title) > width and room > width // 2 else title


def _draw_map(lane: Lane, index: int, shown: ViewState, surface: Surface) -> Canvas:
    (_, frame, exact), (width, rows, palette) = lane, surface
    layer = VIEWS[shown.view_for(frame)](frame, exact.answer)
    layer = layer if shown.slide.shows("values") else layer.emptied()
    marks = marks_of(frame)._replace(trail=(), pointed=shown.slide.cells)
    if not shown.shows_policy:
        layer = layer._replace(arrows=None)
    if not (shown.shows_policy and shown.slide.shows("path")):
        marks = marks._replace(route=None, earlier_path=())
    has_line = panels_for(frame).has_value_line and can_have_line(frame.stage, width, rows)
    if has_line and width - LINE_INDENT < 2 * frame.stage.width:  # no room for the cells too
        chart = line_chart(frame, exact.answer, range(frame.stage.width), shown.slide, index)
        return draw_chart(chart, width, max(rows * 2 // 3, LEAST_LINE_ROWS), palette)
    geometry = fit(frame.stage, width - LINE_INDENT * has_line, rows, frame.focus)
    layer = layer.in_cells_of(geometry)
    if not has_line:
        return draw_grid(frame.stage, layer, marks, geometry, palette)

    geometry = under_a_line(geometry)
    line_rows = max((rows - geometry.height) * 2 // 3, LEAST_LINE_ROWS)
    canvas = Canvas(width, line_rows + geometry.height, palette)
    chart = line_chart(frame, exact.answer, geometry.columns, shown.slide, index)
    canvas.paste(0, 0, draw_value_line(chart, geometry, line_rows, palette)[1])
    canvas.paste(LINE_INDENT, line_rows, draw_grid(frame.stage, layer, marks, geometry, palette))
    return canvas


def _caption(lane: Lane, slide: Slide, width: int, palette: Palette) -> list[Line]:
    _, frame, exact = lane
    episode = facts.counter("Episode", frame.episode, palette)
    settings = facts.settings_of(frame, palette) if slide.shows("settings") else []
    if any(frame.stage.wind):
        settings.append([(wind_signs(frame.stage)[0], palette.strong), (" wind", palette.faint)])
    *name, _, verdict = panels_for(frame).scores(frame, exact, min(width, 36) - 1, palette)[0]
    score = [*name, (" ", palette.text), verdict] if slide.shows("scores") else []
    return [score] * ("scores" in slide.parts) + pack([episode, *settings], width)[:2]
