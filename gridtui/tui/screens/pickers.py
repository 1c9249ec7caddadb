"""Lists to pick from, and the one of learners."""

from collections.abc import Mapping, Sequence

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from gridtui import catalog
from gridtui.draw.canvas import Canvas, Line, Surface
from gridtui.draw.panels.bars import draw_header
from gridtui.draw.text import pack, stack, wrap
from gridtui.engine.learner import Algorithm, Learner, built_in
from gridtui.engine.setup import configure
from gridtui.errors import InputError
from gridtui.settings import brief
from gridtui.tui.screens.base import QUIT, key
from gridtui.tui.screens.dialog import Dialog
from gridtui.tui.session import Session
from gridtui.words import plain

LIST_WIDTH = 24
YOURS = "Yours"
PICKING = [
    key("up,k", "select(-1)", short="choose", shown_as="↑↓"),
    key("down,j,tab", "select(1)"),
    key("enter,space", "accept", short="open"),
]


class Picker(Dialog):
    """Names in groups on the left, and the chosen one's details on the right."""

    DEFAULT_CSS = f"""
    Picker OptionList, Picker OptionList:focus {{
        width: {LIST_WIDTH}; height: 1fr; margin: 2 0 1 1; border: none; padding: 0;
    }}
    Picker OptionList > .option-list--option-disabled {{ text-style: underline; }}
    Picker OptionList > .option-list--option-hover {{ text-style: bold; }}
    Picker OptionList > .option-list--option-highlighted,
    Picker OptionList:focus > .option-list--option-highlighted {{ text-style: strike; }}
    """
    heading = ""
    widget: OptionList

    def __init__(self, session: Session, groups: Mapping[str, Sequence[str]], present: str) -> None:
        super().__init__(session)
        self._names: list[str | None] = []  # by row; None for a group's heading
        options = []
        for group, names in groups.items():
            if names:
                self._names += [None, *names]
                options += [Option(Content(group), disabled=True), *map(_option, names)]
        self.widget = OptionList(*options)
        self._first = self._names.index(present) if present in self._names else 1
        self._pressed_on: int | None = None

    def compose(self) -> ComposeResult:
        yield self.widget

    def on_mount(self) -> None:
        self.widget.highlighted = self._first

    @property
    def picked_row(self) -> int:
        return self._first if self.widget.highlighted is None else self.widget.highlighted

    @property
    def picked(self) -> str:
        return self._names[self.picked_row] or ""

    def paint_details(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def draw(self, surface: Surface) -> Canvas:
        canvas, palette = surface.blank(), surface.palette
        header = draw_header("gridtui", [[(f" {self.heading}", palette.text)]], (), surface)
        canvas.paste(0, 0, header)
        details = Canvas(canvas.width - LIST_WIDTH - 4, canvas.height - 3, palette)
        self.paint_details(details)
        canvas.paste(LIST_WIDTH + 3, 2, details)
        return canvas

    def is_for_a_widget(self, event: events.MouseEvent) -> bool:
        if isinstance(event, events.MouseDown):
            self._pressed_on = self.widget.highlighted
        return super().is_for_a_widget(event)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        """A first click shows the details, and a second opens it."""
        if event.option_index == self._pressed_on:
            self.app.post_message(events.Key("enter", None))

    async def press(self, key: str) -> None:
        has_no_pages = not self.widget.scrollable_content_region  # Textual would fail to find one
        if not (has_no_pages and key in ("pageup", "pagedown")):
            await super().press(key)

    def action_select(self, by: int) -> None:
        if by < 0:
            self.widget.action_cursor_up()
        else:
            self.widget.action_cursor_down()
        if self.widget.highlighted == 1:  # with its heading
            self.widget.scroll_home(animate=False, immediate=True)


def _option(name: str) -> Option:
    room = LIST_WIDTH - 3
    name = plain(name)
    return Option(
        Content(f"  {name if len(name) <= room else '…' + name[1 - room :]}")
    )  # a path is told by its end


class LearnerPicker(Picker):
    BINDINGS = [*PICKING, key("a,escape", "close", short="back"), QUIT]
    heading = "Pick a learner. Each keeps its own run."

    def __init__(self, session: Session) -> None:
        own = {one.name: one for one in session.request.algorithms if not one.is_built_in}
        self._all = {name: built_in(name) for name in catalog.ALGORITHMS} | own
        present = session.frame.setup.algorithm.name
        super().__init__(session, {YOURS: list(own), **catalog.FAMILIES}, present)

    def paint_details(self, canvas: Canvas) -> None:
        algorithm, palette, width = self._all[self.picked], canvas.palette, canvas.width
        setup = configure(self.session.world, algorithm, {})
        try:
            caveat = setup.caveat
        except InputError as fault:  # in the user's own learner
            caveat = str(fault)
        differs = algorithm.differs if algorithm.is_built_in else ""  # a copy may have changed
        defaults = pack([[(text, palette.text)] for text in brief(setup.options)], width)
        sections: list[list[Line]] = [
            [
                [(algorithm.title, palette.strong)],
                *wrap([(algorithm.summary, palette.text)], width),
            ],
            [[("Compared with Sarsa", palette.faint)], *wrap([(differs, palette.text)], width)]
            * bool(differs),
            [[("Its rule", palette.faint)], *wrap([(_rule_of(algorithm), palette.text)], width)],
            [[("Its settings in this world", palette.faint)], *defaults],
            wrap([(caveat, palette.alarm)], width),
        ]
        canvas.write_lines(0, 0, stack(sections, canvas.height))

    async def action_accept(self) -> None:
        self.session.switch(self._all[self.picked])
        await self.action_close()


def _rule_of(algorithm: Algorithm) -> str:
    if algorithm.is_built_in or not isinstance(algorithm, Learner):
        return algorithm.rule
    from gridtui.timeline.inferred import vetted

    return vetted(algorithm).rule or "none that gridtui knows"
