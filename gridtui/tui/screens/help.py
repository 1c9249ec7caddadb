"""Help: the keys of the screen behind it, the world's rules, the signs and the glossary."""

import math
import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from gridtui.draw import glyphs
from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.panels.bars import draw_header
from gridtui.tui.screens.base import QUIT, CanvasScreen, key
from gridtui.tui.screens.dialog import Dialog
from gridtui.words import plain
from gridtui.worlds.rules import rules_in_words

GLOSSARY = Path(__file__).parents[1] / "glossary.md"
SIGNS = """## Signs

**Shades** show each cell's value, on the scale beside the map. **Arrows** are the best moves so
far, and a **dot** is a cell where that is undecided. A blank cell cannot be reached.

**The thick line** is the greedy path. While that does not reach the goal, a **thin line** is the
last one that did.

**Pink**, or underlined, is the number that has just changed. **Amber** is the one that it learned
from, where the agent stands. **Purple** cells hold other moves that an update reaches.
"""


class HelpScreen(Dialog):
    DEFAULT_CSS = """
    HelpScreen { align-horizontal: center; }
    HelpScreen VerticalScroll { margin: 1 0; padding: 0 1; max-width: 100; }
    """
    BINDINGS = [
        key("up,k", "scroll(-1)", short="scroll", shown_as="↑↓"),
        key("down,j", "scroll(1)"),
        key("h", "turn", short="keys or glossary"),
        key("question_mark,escape,enter,space", "close", short="back", shown_as="?"),
        QUIT,
    ]
    widget: VerticalScroll

    def __init__(self, behind: CanvasScreen, shows_words: bool) -> None:
        super().__init__(behind.session)
        self._behind, self._shows_words = behind, shows_words
        self.widget = VerticalScroll()

    def compose(self) -> ComposeResult:
        """As one widget: Textual's Markdown makes a hundred, and takes ten times as long."""
        with self.widget:
            if self._shows_words:
                yield Static(_styled(self._readable(f"{SIGNS}\n{GLOSSARY.read_text('utf-8')}")))
            else:
                yield Static(Content("\n").join([*self._keys(), Content(), self._rules()]))

    def _keys(self) -> list[Content]:
        """In two columns, where there is room."""
        keys = [one for one in self._behind.allowed_keys() if one.tooltip]
        entries = [tuple(map(self._readable, (one.key_display or "", one.tooltip))) for one in keys]
        half = math.ceil(len(entries) / 2)
        sides = zip_longest(_column(entries[:half]), _column(entries[half:]), fillvalue=Content())
        rows = [(left + right).rstrip() for left, right in sides]
        return rows if max(map(len, rows)) <= self.app.size.width - 3 else _column(entries)

    def _rules(self) -> Content:
        """These words may be the user's own, so they get no styles."""
        world, gamma = self._behind.rules
        hint = f"\nTry: {plain(world.spec.hint)}" if world.spec.hint else ""
        return Content(self._readable(rules_in_words(world, gamma)) + hint)

    def _readable(self, text: str) -> str:
        return glyphs.spell(text) if self.session.request.ascii else text

    def draw(self, surface: Surface) -> Canvas:
        canvas, palette = surface.blank(), surface.palette
        heading = " What the signs and words mean" if self._shows_words else " Keys"
        header = draw_header(self._behind.rules[0].title, [[(heading, palette.text)]], (), surface)
        canvas.paste(0, 0, header)
        return canvas

    def action_scroll(self, rows: int) -> None:
        self.widget.scroll_relative(y=rows, animate=False, immediate=True)

    async def action_turn(self) -> None:
        await self.app.switch_screen(HelpScreen(self._behind, not self._shows_words))


def _column(entries: Sequence[tuple[str, ...]]) -> list[Content]:
    widths = [max(map(len, column)) for column in zip(*entries, strict=True)]
    return [
        Content.assemble(
            (name, "underline"), " " * (widths[0] + 1 - len(name)), does.ljust(widths[1] + 3)
        )
        for name, does in entries
    ]


def _styled(markdown: str) -> Content:
    """It knows only what the glossary uses: paragraphs, headings, bold and italics."""
    text = re.sub(r"(?<!\n)\n(?!\n)", " ", markdown.strip())
    pieces = re.split(r"(## .*\n|\*\*.+?\*\*|\*.+?\*)", text)
    styles = {"##": "underline", "**": "bold"}
    return Content.assemble(
        *(
            (piece.strip("#*\n "), styles.get(piece[:2], "italic")) if at % 2 else piece
            for at, piece in enumerate(pieces)
        )
    )
