"""Help: the keys of the screen behind it, the world's rules, the signs and the glossary."""

import math
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Markdown, Static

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
    HelpScreen Markdown { padding: 0; }
    HelpScreen MarkdownH2 { margin: 1 0 0 0; text-style: underline; }
    HelpScreen MarkdownBlock > .code_inline { text-style: underline; }
    HelpScreen MarkdownTable { margin: 0; }
    HelpScreen MarkdownTableContent { keyline: none; grid-gutter: 0; }
    HelpScreen MarkdownTableContent > .header { display: none; }
    HelpScreen MarkdownTableContent > .cell { padding: 0 1 0 0; }
    HelpScreen #world { margin-top: 1; }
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
        with self.widget:
            if self._shows_words:
                yield self._markdown(f"{SIGNS}\n{GLOSSARY.read_text('utf-8')}")
                return
            yield self._markdown(
                _table_of([one for one in self._behind.allowed_keys() if one.tooltip])
            )
            # These words may be the user's own, so they are not read as Markdown.
            world, gamma = self._behind.rules
            hint = f"\nTry: {plain(world.spec.hint)}" if world.spec.hint else ""
            yield Static(Content(self._readable(rules_in_words(world, gamma)) + hint), id="world")

    def _markdown(self, text: str) -> Markdown:
        return Markdown(self._readable(text), open_links=False)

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


def _table_of(keys: list[Binding]) -> str:
    """In two columns."""
    entries = [f"`{one.key_display}` | {one.tooltip}" for one in keys] + [" | "]
    rows = math.ceil(len(keys) / 2)
    lines = [f"| {entries[row]} | {entries[rows + row]} |" for row in range(rows)]
    return "\n".join(["| Key | Does | Key | Does |", "| - | - | - | - |", *lines])
