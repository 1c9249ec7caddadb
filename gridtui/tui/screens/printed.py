"""A page of what the user's code has printed."""

from collections.abc import Sequence

from rich.cells import chop_cells

from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.panels.bars import draw_header
from gridtui.draw.text import wrap
from gridtui.tui.screens.base import QUIT, CanvasScreen, key
from gridtui.tui.session import Session

NOTHING = "Nothing has been printed so far. What your own code prints appears here."


class PrintedScreen(CanvasScreen):
    BINDINGS = [
        key("up,k", "scroll(-1)", short="scroll", shown_as="↑↓"),
        key("down,j", "scroll(1)"),
        key("pageup", "scroll_pages(-1)", short="page", shown_as="PgUp PgDn"),
        key("pagedown", "scroll_pages(1)"),
        key("home", "scroll(-1_000_000)"),
        key("end", "scroll(1_000_000)"),
        key("o,escape,enter,space", "close", short="back"),
        QUIT,
    ]

    def __init__(self, session: Session, lines: Sequence[str]) -> None:
        super().__init__(session)
        self._lines = lines
        self._rows_below = 0  # out of sight; it opens on the newest

    def _rows(self, width: int) -> list[str]:
        """Cut anywhere, and not between words, so that a printed table keeps its spaces."""
        return [row for line in self._lines for row in chop_cells(line, max(width - 2, 2)) or [""]]

    def draw(self, surface: Surface) -> Canvas:
        canvas, palette = surface.blank(), surface.palette
        rows, room = self._rows(surface.width), _room_in(surface.height)
        end = max(len(rows) - self._rows_below, min(room, len(rows)))
        start = max(end - room, 0)
        place = f", rows {start + 1}–{end} of {len(rows)}" if len(rows) > room else ""
        heading = [(f" Printed{place}", palette.text)]
        canvas.paste(0, 0, draw_header(self.session.world.title, [heading], (), surface))
        canvas.write_lines(1, 1, [[(row, palette.text)] for row in rows[start:end]])
        if not rows:
            canvas.write_lines(1, 2, wrap([(NOTHING, palette.faint)], surface.width - 2))
        return canvas

    def turn_wheel(self, by: int) -> None:
        self.action_scroll(by)

    def action_scroll(self, rows: int) -> None:
        width, height = self.app.size
        hidden = len(self._rows(width)) - _room_in(height)
        self._rows_below = max(min(self._rows_below - rows, hidden), 0)

    def action_scroll_pages(self, pages: int) -> None:
        self.action_scroll(pages * (_room_in(self.app.size.height) - 1))


def _room_in(height: int) -> int:
    """Between the header and the keys."""
    return height - 2
