"""The main screen: the headline, the grid, the panel beside it, the story and the chart."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from gridtui.draw.canvas import Button, Canvas, Line, Surface
from gridtui.draw.grid import draw_grid
from gridtui.draw.marks import Marks, Route, marks_of
from gridtui.draw.panels import facts, legend
from gridtui.draw.panels.bars import draw_header, learner_tabs, statuses
from gridtui.draw.panels.charts import draw_run_chart
from gridtui.draw.panels.headline import headline, news
from gridtui.draw.panels.regions import Regions, divide
from gridtui.draw.panels.story import landings, story
from gridtui.draw.panels.table import last_updates
from gridtui.draw.panels.tasks import panels_for
from gridtui.draw.state import Exact, ViewState
from gridtui.draw.text import pack, stack, wrap
from gridtui.draw.views import ROOM_FOR_DIGITS, VIEWS, Layer
from gridtui.judging import trace_path
from gridtui.learners import NONE
from gridtui.timeline import Frame
from gridtui.timeline.frame import STEPS_ALOUD, WorkedUpdate

WIDEST_TEXT = 38  # in the panel
LEAST_SECOND_CHART = 7  # rows


def draw_dashboard(frame: Frame, exact: Exact, view_state: ViewState, surface: Surface) -> Canvas:
    """All but the last row, which is for the keys."""
    return _Dashboard(frame, exact, view_state, surface).draw()


def state_at(
    frame: Frame, exact: Exact, view_state: ViewState, surface: Surface, x: int, y: int
) -> int | None:
    """The cell that `draw_dashboard` puts there, if any."""
    regions = _Dashboard(frame, exact, view_state, surface).regions
    cell = regions.geometry.cell_at(x - regions.grid_x, y - regions.grid_y)
    return None if cell is None else frame.stage.state(cell)


def draw_top(frame: Frame, shown: ViewState, surface: Surface) -> Canvas:
    """A canvas with only the header on it."""
    canvas, palette = surface.blank(), surface.palette
    badge = [(" ", palette.text), (f" {shown.mode} ", palette.cursor)] if shown.mode else []
    tabs = [[*form, *badge] for form in learner_tabs(frame, palette)]
    status = statuses(frame, shown.transport, palette)
    canvas.paste(0, 0, draw_header(frame.setup.world.title, tabs, status, surface))
    return canvas


def draw_foot(
    canvas: Canvas, y: int, width: int, frame: Frame, exact: Exact, shown: ViewState
) -> None:
    """From that row down: the chart, which gives up a row for the last line printed."""
    palette = canvas.palette
    if frame.printed and y < canvas.height - 1:
        key = [] if shown.mode else [(Button("o ", "printed"), palette.accent)]
        newest = next((line for line in reversed(frame.printed) if line), "")
        line = [*key, (Button("printed: ", "printed"), palette.faint), (newest, palette.text)]
        canvas.write(1, y, line, limit=1 + width)
        y += 1
    if (rows := canvas.height - 1 - y) >= 2:
        name, room = shown.chart_for(frame), Surface(width, rows, palette)
        canvas.paste(1, y, draw_run_chart(name, frame.kind.charts, [frame], [exact], shown, room))


class _Dashboard(Struct, eq=False, dict=True):
    """One picture in the making."""

    frame: Frame
    exact: Exact
    shown: ViewState
    surface: Surface

    @cached_property
    def _view(self) -> Layer:
        return VIEWS[self.shown.view_for(self.frame)](self.frame, self.exact.answer)

    @cached_property
    def layer(self) -> Layer:
        layer = self._view
        if self.regions.line_rows or not layer.caption:  # otherwise the digits were asked for
            layer = layer.in_cells_of(self.regions.geometry)
        if not self.shown.shows_mistakes:
            layer = layer._replace(wrong=None)
        return layer if self.shown.shows_policy else layer._replace(arrows=None, wrong=None)

    @cached_property
    def regions(self) -> Regions:
        frame, cursor, (width, height, _) = self.frame, self.shown.cursor, self.surface
        focus = frame.focus if cursor is None else (cursor,)
        room = ROOM_FOR_DIGITS if self._view.has_numbers else 1
        has_line = panels_for(frame).has_value_line
        return divide(width, height, frame.stage, focus, room, frame.has_asides, has_line)

    @cached_property
    def worked(self) -> WorkedUpdate | None:
        return self.frame.account.worked_update(self.frame, self.shown.cursor)

    @cached_property
    def inspected(self) -> tuple[int, int] | None:
        """A state and an action."""
        cursor = self.shown.cursor
        return None if cursor is None else (cursor, self.shown.move_for(self.frame))

    @property
    def text_width(self) -> int:
        return self.surface.width - 2

    def draw(self) -> Canvas:
        frame, shown = self.frame, self.shown
        canvas = draw_top(frame, shown, self.surface)
        if shown.full_chart and not shown.mode:
            lines = pack(facts.counts(frame, self.text_width, canvas.palette), self.text_width)
            lines += wrap(news(shown, canvas.palette), self.text_width)
            canvas.write_lines(1, 1, lines)
            chart_y, width = len(lines) + 1, self.text_width
        else:
            chart_y, width = self._draw_all_but_the_chart(canvas), self.regions.chart_width
        draw_foot(canvas, chart_y, width, frame, self.exact, shown)
        return canvas

    def _draw_all_but_the_chart(self, canvas: Canvas) -> int:
        """Returns the row at which the chart begins."""
        frame, regions, palette = self.frame, self.regions, canvas.palette
        grid = draw_grid(frame.stage, self.layer, self.marks, regions.geometry, palette)
        canvas.paste(regions.grid_x, regions.grid_y, grid)
        if rows := regions.line_rows:
            from gridtui.draw.corridor import draw_value_line

            x, line = draw_value_line(frame, self.exact.answer, regions.geometry, rows, palette)
            canvas.paste(regions.grid_x + x, regions.grid_y - rows, line)
        self._draw_panel(canvas)

        words = headline(frame, self.exact, self.layer, self.shown, palette)
        lines = wrap(words, self.text_width)
        if len(lines) > regions.headline_rows and news(self.shown, palette):  # too long for there
            lines = wrap(words, regions.chart_width)[: canvas.height - 1 - regions.story_y]
            canvas.write_lines(1, regions.story_y, lines)
            return max(regions.chart_y, regions.story_y + len(lines))
        canvas.write_lines(1, regions.headline_y, lines[: regions.headline_rows])
        size = regions.chart_width, regions.story_rows
        lines = story(frame, self.worked, self._remark(), *size, palette)
        canvas.write_lines(1, regions.story_y, lines)
        return regions.chart_y

    @cached_property
    def marks(self) -> Marks:
        frame, shown, layer, answer = self.frame, self.shown, self.layer, self.exact.answer
        marks = marks_of(frame, self.worked)._replace(
            cursor=shown.cursor, to_come=shown.tiles_to_come
        )
        if layer.is_optimal and answer and shown.shows_policy:
            route = Route(trace_path(frame.stage, answer.route), answer.route, is_optimal=True)
            marks = marks._replace(route=route, earlier_path=())
        elif not shown.shows_policy or layer.has_numbers:
            marks = marks._replace(route=None, earlier_path=())
        if (
            shown.view_for(frame) == frame.kind.views[0]
        ):  # in the others, the scale must hold for every cell
            marks = marks._replace(glow=frame.aside.glow, tags=frame.aside.tags)
        if layer.caption or layer.has_numbers:
            marks = marks._replace(trail=(), tags={})
        if layer.is_true:
            marks = marks._replace(changed=None, sources=())
        if self._is_inspecting_a_move:
            assert self.inspected
            marks = marks._replace(landings=frame.stage.next_states(*self.inspected))
        return marks

    @property
    def _is_inspecting_a_move(self) -> bool:
        return self.inspected is not None and self.inspected[1] != NONE and not self.shown.mode

    def _remark(self) -> Line:
        frame, palette, reason = self.frame, self.surface.palette, self.exact.of_learner
        if frame.mistake and not self.inspected:
            return [(frame.mistake, palette.alarm)]
        if self.inspected and self._is_inspecting_a_move:
            return landings(frame, *self.inspected, palette)
        if isinstance(reason, str) and frame.stage.can_finish == frame.stage.ends.any():
            return [(f"{reason[0].upper()}{reason[1:]}.", palette.faint)]
        return [(frame.account.remark(frame), palette.faint)]

    def _draw_panel(self, canvas: Canvas) -> None:
        regions = self.regions
        lines = stack(self._sections(), regions.panel_rows)
        canvas.write_lines(regions.panel_x, regions.panel_y, lines)
        if (rows := regions.panel_rows - len(lines) - 1) >= LEAST_SECOND_CHART:
            name = self.shown.second_chart_for(self.frame)
            room = self.surface._replace(width=regions.panel_width, height=rows)
            chart = draw_run_chart(name, (), [self.frame], [self.exact], self.shown, room)
            canvas.paste(regions.panel_x, regions.panel_y + len(lines) + 1, chart)

    def _sections(self) -> list[list[Line]]:
        """The fullest panel that fits. Each part keeps its height from step to step."""
        frame, palette = self.frame, self.surface.palette
        width, rows = min(self.regions.panel_width, WIDEST_TEXT), self.regions.panel_rows
        counts = facts.counts(frame, width, palette)
        paths = panels_for(frame).scores(frame, self.exact, width, palette)
        if not self.marks.route or self.layer.is_optimal:  # then its line is not on the grid
            paths[0] = [(" ", palette.text), *paths[0][1:]]

        scale = [line for line in [legend.scale_line(self.layer, width, palette)] if line]
        if self.shown.panel:
            clocks = facts.counts(frame, width, palette, most_settings=0)
            own = self.shown.panel.lines(width, rows - len(clocks), palette)
            return [clocks, own, paths[:3], scale]

        table = panels_for(frame).table(frame, self.exact, self.worked, self.inspected, palette)
        numbers = table.lines(width, is_tall=rows > 36)
        sourced = _padded([*numbers, table.source_line(width)], 6)
        signs = legend.signs(frame, self.layer, self.marks, self.regions.geometry, width, palette)

        def key(rows: int) -> list[Line]:
            return _padded(signs[:rows], rows) + scale

        def ever_shorter() -> Iterator[tuple[list[list[Line]], int]]:
            """With the blank lines that each needs."""
            if rows > 24 and frame.agent != NONE:
                updates = _padded(last_updates(frame, width, palette), 1 + STEPS_ALOUD)
                yield [counts, paths, key(5), sourced, updates], 4
            yield [counts, paths, key(4), sourced], 3
            yield [counts, paths, key(2), sourced], 2
            yield [counts, paths[:3], key(2), sourced], 0
            few_counts = facts.counts(frame, width, palette, most_settings=3)
            yield [few_counts, paths[:3], key(2), sourced], 0
            yield [few_counts, paths[:3], key(1), _padded(numbers, 5)], 0
            if self.inspected:
                yield [few_counts, numbers, paths[:2]], 0
            else:
                yield [few_counts, paths[:3], key(2)], 0

        for parts, gaps in ever_shorter():
            if sum(map(len, parts)) + gaps <= rows:
                break
        return parts


def _padded(lines: list[Line], rows: int) -> list[Line]:
    return lines + [[]] * (rows - len(lines))
