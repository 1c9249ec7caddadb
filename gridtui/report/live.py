"""Shows an environment's scenes as they come: in place on a terminal, or else one after another."""

import os
import sys
import time

from msgspec.structs import replace
from rich.color import ColorSystem
from rich.console import Console

from gridtui.detecting import detect_ascii, detect_colours
from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.palette import Ink, Palette, palette_for
from gridtui.draw.scene import Scene, draw_scene
from gridtui.report.footer import FOOTER
from gridtui.worlds import Stage

SMALLEST_WINDOW = (10, 8)
LEAST_TEXT_ROWS = 4  # kept for what the script prints
PLAIN_SIZE = (80, 24)


class LiveView:
    def __init__(self) -> None:
        self._console = Console()  # only asked what the terminal can do
        self._shown_at = -float("inf")

    def __reduce__(self) -> tuple[type["LiveView"], tuple[()]]:
        return LiveView, ()  # so that an environment can be copied, which a console cannot

    def show(self, scene: Scene, fps: float) -> None:
        if sys.stdout is None:  # as under pythonw
            return
        window = _window_size()
        if window:
            self._wait_for_turn(fps)
            window = _window_size()  # it may have changed meanwhile
        if window and self._can_redraw(window):
            columns, rows = window
            text_rows = max(rows // 5, LEAST_TEXT_ROWS)
            # Some terminals wrap as soon as the last column is written.
            canvas = draw_scene(scene, Surface(columns - 1, rows - text_rows - 1, self._palette()))
            FOOTER.show(["", *_styled_lines(canvas)], window)
        else:
            print(draw_scene(scene, self._plain_surface(scene.stage)), end="\n\n", flush=True)

    def close(self) -> None:
        FOOTER.close()

    def _wait_for_turn(self, fps: float) -> None:
        """Before drawing, so that what a script prints about a step appears with its picture."""
        if fps > 0:
            time.sleep(max(self._shown_at + 1 / fps - time.monotonic(), 0))
        self._shown_at = time.monotonic()

    def _can_redraw(self, window: os.terminal_size) -> bool:
        has_room = window.columns >= SMALLEST_WINDOW[0] and window.lines >= SMALLEST_WINDOW[1]
        return has_room and not (self._console.is_dumb_terminal or self._console.legacy_windows)

    def _plain_surface(self, stage: Stage) -> Surface:
        """Low, since these frames pile up: a row for each row of cells or of thin walls."""
        rows = 2 * stage.height + 1 if stage.layout.thin else stage.height
        rows += 2 + any(stage.wind)  # the columns' numbers, the status and the wind
        palette = palette_for("none", "dark", self._console.options.ascii_only)
        return Surface(PLAIN_SIZE[0], min(rows, PLAIN_SIZE[1]), palette)

    def _palette(self) -> Palette:
        palette = palette_for(detect_colours(), "dark", detect_ascii())
        # The terminal's own background may be light or dark, so text keeps its own colour.
        own, bold = Ink(), Ink(bold=True)
        return replace(palette, paper=None, text=own, faint=own, thin_wall=own, strong=bold)


def _window_size() -> os.terminal_size | None:
    """None unless standard output is a terminal. Rich would let FORCE_COLOR make a pipe one."""
    try:
        size = os.get_terminal_size(sys.stdout.fileno()) if sys.stdout.isatty() else None
    except (AttributeError, OSError, ValueError):  # a stand-in for a stream, such as IDLE's
        return None
    return size if size is None or all(size) else os.terminal_size(PLAIN_SIZE)


def _styled_lines(canvas: Canvas) -> list[str]:
    return [
        "".join(
            style.render(text, color_system=ColorSystem.TRUECOLOR) if style else text
            for text, style, _ in canvas.segments(y)
        )
        for y in range(canvas.height)
    ]
