"""What the screens for watching, tuning, driving and editing share: views, charts, a cursor."""

from collections.abc import Sequence

from msgspec.structs import replace
from textual import events
from textual.binding import Binding

from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.dashboard import draw_dashboard, state_at
from gridtui.draw.panels.bars import Key
from gridtui.draw.state import ViewState
from gridtui.timeline import Frame
from gridtui.tui.screens.base import key
from gridtui.tui.screens.playback import PlaybackScreen

VIEW = [
    key("v", "next_view(1)", "next view of the cells; V back", "view"),
    key("V", "next_view(-1)"),
]
CHART = [key("c", "next_chart(1)", "next chart; C back", "chart"), key("C", "next_chart(-1)")]


def cursor_keys(does: str, short: str = "") -> list[Binding]:
    return [
        key("up", "move_cursor(-1, 0)", does, short, "arrows"),
        key("down", "move_cursor(1, 0)"),
        key("left", "move_cursor(0, -1)"),
        key("right", "move_cursor(0, 1)"),
    ]


def after(present: str, round_: Sequence[str], by: int) -> str:
    return round_[(round_.index(present) + by) % len(round_)]


class DashboardScreen(PlaybackScreen):
    _surface: Surface | None = None  # the last one drawn on, to place a click

    @property
    def frame(self) -> Frame:
        return self.session.frame

    def view_state(self) -> ViewState:
        shown = self.session.view_state()
        return replace(shown, alarm=self._notice or shown.alarm)

    def draw(self, surface: Surface) -> Canvas:
        self._surface, frame = surface, self.frame
        return draw_dashboard(frame, self.session.exact(frame), self.view_state(), surface)

    def take_input(self, event: events.Event) -> bool:
        if isinstance(event, events.MouseDown) and self._surface:
            shown = self.frame, self.session.exact(self.frame), self.view_state(), self._surface
            self.click_cell(state_at(*shown, event.screen_x, event.screen_y))
        return False

    def as_a_scene(self) -> tuple[Sequence[str], ViewState]:
        """A mode may have a view of its own, and its cursor is only a tool."""
        (titles, chosen), shown = super().as_a_scene(), self.view_state()
        return titles, replace(chosen, view=shown.view, cursor=None if shown.mode else shown.cursor)

    def tools(self, *actions: str) -> tuple[Key, ...]:
        """The keys of these actions, for the panel."""
        return tuple(
            Key(binding.key_display or "", binding.tooltip.partition(" (")[0], binding.action)
            for binding in self.allowed_keys()
            if binding.tooltip and binding.action.startswith(actions)
        )

    def click_cell(self, state: int | None) -> None:
        """A click on a cell, or with None beside the grid."""

    def action_move_cursor(self, down: int, right: int) -> None:
        """The first press only shows the cursor."""
        frame, cursor = self.session.frame, self.session.chosen.cursor
        if cursor is None:
            self.session.choose(cursor=frame.focus[0], move=None)
            return
        stage = frame.stage
        row, column = divmod(cursor, stage.width)
        row = min(max(row + down, 0), stage.height - 1)
        column = min(max(column + right, 0), stage.width - 1)
        self.session.choose(cursor=stage.state((row, column)), move=None)

    def action_next_view(self, by: int) -> None:
        view = after(self.view_state().view_for(self.frame), self.frame.kind.views, by)
        self.session.choose(view=view, shows_policy=True, full_chart=False)

    def action_next_chart(self, by: int) -> None:
        present = self.session.chosen.chart_for(self.frame)
        self.session.choose(chart=after(present, self.frame.kind.charts, by))
