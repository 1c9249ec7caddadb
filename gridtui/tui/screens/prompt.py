"""Asks for a line of text, in the place of the key line."""

import os
from collections.abc import Awaitable, Callable
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.widgets import Input

from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.panels.bars import draw_key_line
from gridtui.files import check_writable
from gridtui.tui.screens.asking import Confirm, draw_behind
from gridtui.tui.screens.base import CanvasScreen, key, typed_text
from gridtui.tui.screens.dialog import Dialog

LONGEST_ANSWER = 500
KEYS_WIDTH = 23


class Prompt(Dialog):
    DEFAULT_CSS = """
    Prompt Input, Prompt Input:focus { dock: bottom; height: 1; border: none; padding: 0; }
    Prompt Input > .input--cursor { text-style: reverse; }
    Prompt Input > .input--selection { text-style: underline; }
    """
    BINDINGS = [
        key("enter", "accept", short="ok"),
        key("escape", "close", short="cancel", shown_as="esc"),
    ]
    SMALLEST = (50, 3)
    widget: Input

    def __init__(
        self,
        behind: CanvasScreen,
        question: str,
        accept: Callable[[str], Awaitable[None]],
        suggestion: str = "",
        may_be_empty: bool = False,
    ) -> None:
        """`accept` closes the prompt, or refuses with an `InputError`.

        Unless it `may_be_empty`, an empty answer cancels.
        """
        super().__init__(behind.session)
        self._may_be_empty = may_be_empty
        self._behind, self._question, self._accept = behind, question, accept
        self.widget = Input(suggestion, select_on_focus=False)
        self.widget.cursor_blink = False  # a paused screen sends nothing
        self.widget.styles.margin = 0, KEYS_WIDTH, 0, len(question) + 2

    def compose(self) -> ComposeResult:
        yield self.widget

    def on_mount(self) -> None:
        self.widget.select_all()  # so that typing replaces a suggestion

    def draw(self, surface: Surface) -> Canvas:
        return draw_behind(self._behind, self._notice, True, surface)

    def draw_last_row(self, surface: Surface) -> Canvas:
        width, _, palette = surface
        row = Canvas(width, 1, palette, palette.bar)
        row.put(1, 0, self._question, palette.strong)
        row.paste(width - KEYS_WIDTH, 0, draw_key_line(tuple(self.key_line()), KEYS_WIDTH, palette))
        return row

    def take_input(self, event: events.Event) -> bool:
        if text := typed_text(event):
            start, end = sorted(self.widget.selection)
            room = LONGEST_ANSWER - len(self.widget.value) + end - start
            self.widget.replace(text[:room], start, end)
            if len(text) > room:
                self.refuse(f"There is room for {LONGEST_ANSWER} characters; the rest is left out.")
        return bool(text)

    async def press(self, key: str) -> None:
        if key == "backspace" and self.widget.selected_text == self.widget.value:
            self.widget.action_end()  # a suggestion is more often mended than dropped
        await super().press(key)

    async def action_accept(self) -> None:
        self.widget.select_all()  # if it is refused
        if (answer := self.widget.value.strip()) or self._may_be_empty:
            await self._accept(answer)
        else:
            await self.action_close()


async def ask_for_a_file(
    behind: CanvasScreen, name: str, write: Callable[[Path], None], is_ours: bool = False
) -> None:
    """`name` is proposed. A file that exists is written only after a second question.

    That is not asked if it has the proposed name, `is_ours`, and is as we left it.
    """

    async def accept(answer: str) -> None:
        path = Path(os.path.expanduser(answer))  # noqa: PTH111 (Path's own raises on ~nobody)

        async def write_it() -> None:
            write(path)

        check_writable(path)
        await behind.app.pop_screen()
        has_changed = behind.session.files.has_changed(path)
        if path.exists() and not (is_ours and path == Path(name) and not has_changed):
            why = "was changed by another program meanwhile" if has_changed else "exists"
            await behind.app.push_screen(Confirm(behind, f"{path} {why}. Overwrite it?", write_it))
        else:
            await write_it()

    await behind.app.push_screen(Prompt(behind, "Save as:", accept, name))
