"""Help, built from the bindings of the screen behind it."""

from gridtui.draw import glyphs
from gridtui.draw.canvas import Canvas, Line
from gridtui.tui.panels.bars import draw_header
from gridtui.tui.panels.text import pack, wrap
from gridtui.tui.screens.base import QUIT, CanvasScreen, key

COLUMN_WIDTH = 29


class HelpScreen(CanvasScreen):
    BINDINGS = [key("question_mark,escape,enter,space", "close", short="back", shown_as="?"), QUIT]

    def __init__(self, behind: CanvasScreen) -> None:
        super().__init__(behind.session)
        self._keys = [binding for binding in behind.allowed_keys() if binding.tooltip]

    def paint(self, canvas: Canvas) -> None:
        palette, world = canvas.palette, self.session.world
        draw_header(canvas, world.title, [[("Keys", palette.text)]], None)
        rows = -(-len(self._keys) // 2)
        across = min((canvas.width - 2) // 2, COLUMN_WIDTH + 9)
        left, top = (
            (canvas.width - 2 * across) // 2,
            max((canvas.height - 24) // 3, 0) + 1 + (canvas.height > 21),
        )
        for index, binding in enumerate(self._keys):
            name = (binding.key_display or "").rjust(6)
            line = [(name + " ", palette.accent), (binding.tooltip, palette.text)]
            canvas.write(left + index // rows * across, top + index % rows, line)

        signs = [
            (glyphs.AGENT, palette.agent, "agent"),
            ("G", palette.goal, "goal"),
            (glyphs.WIND_UP, palette.wind, "wind"),
            ("→", palette.arrow, "greedy move"),
            ("→" if palette.has_shades else glyphs.ON_PATH, palette.path, "greedy path"),
            (f"↑→ {glyphs.TIED}", palette.arrow, "a tie"),
            (glyphs.UNLEARNED, palette.text, "nothing learned yet"),
            ("→", palette.lit, "just updated"),
        ]
        width = 2 * across
        lines: list[Line] = [[]] if canvas.height > 21 else []
        lines += pack(
            [[(sign, ink), (" " + text, palette.faint)] for sign, ink, text in signs], width
        )
        if world.spec.hint:
            lines += [
                [],
                *wrap([("Try: ", palette.accent), (world.spec.hint, palette.text)], width),
            ]
        canvas.write_lines(left, top + rows, lines[: canvas.height - 1 - top - rows])
