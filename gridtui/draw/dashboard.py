"""The main screen: the headline, the grid, the panel beside it, the story and the chart."""

from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from gridtui.draw.canvas import Button, Canvas, Line, Surface
from gridtui.draw.grid import draw_grid
from gridtui.draw.marks import Marks, Route, marks_of
from gridtui.draw.panels import facts
from gridtui.draw.panels.bars import draw_header, learner_tabs, statuses
from gridtui.draw.panels.charts import draw_run_chart
from gridtui.draw.panels.headline import headline, news
from gridtui.draw.panels.regions import Needs, Regions, divide
from gridtui.draw.panels.side import SidePanel
from gridtui.draw.panels.story import event_line, landings, story
from gridtui.draw.panels.tasks import panels_for
from gridtui.draw.slide import EVERY_PART, caption_lines, draw_caption
from gridtui.draw.state import Exact, ViewState
from gridtui.draw.text import pack, stack, wrap
from gridtui.draw.views import ROOM_FOR_DIGITS, VIEWS, Layer
from gridtui.judging import trace_path
from gridtui.learners import NONE
from gridtui.timeline import Frame
from gridtui.timeline.frame import WorkedUpdate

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
    place = [(f"  {shown.slide.place}", palette.strong)] if shown.slide.place else []
    forms = learner_tabs(frame, palette)
    if shown.slide.is_led:  # only the learner that the scene is about
        forms = [[(f" {shown.slide.title or frame.setup.algorithm.title} ", palette.chosen)]]
    tabs = [[*form, *badge, *place] for form in forms] + [place] * bool(place)
    status = statuses(frame, shown, palette)
    canvas.paste(
        0, 0, draw_header(shown.slide.heading or frame.setup.world.title, tabs, status, surface)
    )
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
    if (rows := canvas.height - 1 - y) >= 2 and shown.slide.shows("chart"):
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
        layer = VIEWS[self.shown.view_for(self.frame)](self.frame, self.exact.answer)
        return layer if self.shown.slide.shows("values") else layer.emptied()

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
        frame, subject, (width, height, _) = self.frame, self.shown.subject, self.surface
        needs = Needs(
            room=ROOM_FOR_DIGITS if self._view.has_numbers else 1,
            has_asides=frame.has_asides,
            wants_line=panels_for(frame).has_value_line and self.shown.slide.shows("values"),
            caption_rows=len(self.caption),
            parts=self.shown.slide.parts,
        )
        focus = frame.focus if subject is None else (subject,)
        return divide(width, height, frame.stage, focus, needs)

    @cached_property
    def caption(self) -> list[Line]:
        return caption_lines(self.shown.slide, self.surface)

    @cached_property
    def worked(self) -> WorkedUpdate | None:
        slide = self.shown.slide
        if not slide.shows("working"):
            return None
        worked = self.frame.account.worked_update(self.frame, self.shown.subject)
        return slide.marked(worked) if worked and slide.is_led else worked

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
            draw_caption(canvas, 1, self.caption)
            canvas.write_lines(1, 1 + len(self.caption), lines)
            chart_y, width = 1 + len(self.caption) + len(lines), self.text_width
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
            from gridtui.draw.corridor import draw_value_line, line_chart

            chart = line_chart(frame, self.exact.answer, regions.geometry.columns, self.shown.slide)
            x, line = draw_value_line(chart, regions.geometry, rows, palette)
            canvas.paste(regions.grid_x + x, regions.grid_y - rows, line)
        self._draw_panel(canvas)

        words = headline(frame, self.exact, self.layer, self.shown, palette)
        lines = wrap(words, self.text_width)
        if len(lines) > regions.headline_rows and news(self.shown, palette):  # too long for there
            lines = wrap(words, regions.chart_width)[: canvas.height - 1 - regions.story_y]
            canvas.write_lines(1, regions.story_y, lines)
            return max(regions.chart_y, regions.story_y + len(lines))
        if self.caption and not news(self.shown, palette):
            draw_caption(canvas, regions.headline_y, self.caption)
        elif not self.shown.slide.withheld:  # the narrator knows the answer
            canvas.write_lines(1, regions.headline_y, lines[: regions.headline_rows])
        canvas.write_lines(1, regions.story_y, self._story())
        return regions.chart_y

    def _story(self) -> list[Line]:
        frame, slide, palette = self.frame, self.shown.slide, self.surface.palette
        width, rows = self.regions.chart_width, self.regions.story_rows
        if slide.shows("working"):
            remark = [] if slide.has_blanks else self._remark()
            return story(frame, self.worked, remark, width, rows, palette)
        return [event_line(frame, None, width, palette)] if slide.shows("move") else []

    @cached_property
    def marks(self) -> Marks:
        frame, shown, layer, answer = self.frame, self.shown, self.layer, self.exact.answer
        marks = marks_of(frame, self.worked)._replace(
            cursor=shown.cursor, to_come=shown.tiles_to_come, pointed=shown.slide.cells
        )
        if layer.is_optimal and answer and shown.shows_policy:
            route = Route(trace_path(frame.stage, answer.route), answer.route, is_optimal=True)
            marks = marks._replace(route=route, earlier_path=())
        elif not shown.shows_policy or layer.has_numbers:
            marks = marks._replace(route=None, earlier_path=())
        # In the other views, the scale must hold for every cell.
        if shown.view_for(frame) == frame.kind.views[0] and shown.slide.shows("glow"):
            marks = marks._replace(glow=frame.aside.glow, tags=frame.aside.tags)
        if not shown.slide.shows("path"):
            marks = marks._replace(route=None, earlier_path=())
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
        frame, exact, shown, regions = self.frame, self.exact, self.shown, self.regions
        if shown.slide.cells:  # the table is of the first
            frame = replace(frame, subject=shown.slide.cells[0])
        about = self.layer, self.marks, self.worked, self.inspected
        panel = SidePanel(frame, exact, shown, *about, regions, canvas.palette)
        lines = stack(panel.sections(), regions.panel_rows)
        canvas.write_lines(regions.panel_x, regions.panel_y, lines)
        rows = regions.panel_rows - len(lines) - 1
        if rows >= LEAST_SECOND_CHART and all(map(shown.slide.shows, EVERY_PART)):
            room = self.surface._replace(width=regions.panel_width, height=rows)
            chart = draw_run_chart(shown.second_chart_for(frame), (), [frame], [exact], shown, room)
            canvas.paste(regions.panel_x, regions.panel_y + len(lines) + 1, chart)
