"""What every screen shares: a canvas, keys that are handled in order, and the key line."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip

from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.panels.bars import Key, draw_key_line
from gridtui.draw.text import wrap
from gridtui.tui.player import Player
from gridtui.tui.session import Session
from gridtui.words import plain
from gridtui.worlds import World

NARROWEST_LANE = 20  # in a race


def key(keys: str, action: str, does: str = "", short: str = "", shown_as: str = "") -> Binding:
    """`does` puts a key in the help, and `short` in the key line too."""
    display = shown_as or keys.partition(",")[0]
    return Binding(keys, action, short, bool(short), display, tooltip=does)


# These open screens of their own, so they are the app's.
HELP = key("question_mark", "app.help", "these keys", "help", "?")
WORDS = key("h", "app.glossary", "what the words mean", "glossary")
QUIT = key("q", "app.leave", "quit", "quit")

SAME_KEYS = {
    "ctrl+j": "enter",  # as it arrives when typed ahead
    # The number pad, under the kitty protocol:
    "add": "plus",
    "subtract": "minus",
    "equal": "equals_sign",
    "decimal": "full_stop",
    "kp_begin": "5",
}


_NUMBER_PAD = {"add": "+", "subtract": "-", "decimal": ".", "divide": "/", "multiply": "*"}


def typed_text(event: events.Event) -> str:
    if isinstance(event, events.Paste):
        return plain(event.text).strip()
    if not isinstance(event, events.Key):
        return ""
    return (event.character or "") if event.is_printable else _NUMBER_PAD.get(event.key, "")


class CanvasScreen(Screen[None], inherit_bindings=False):
    ALLOW_SELECT = False
    SMALLEST: ClassVar[tuple[int, int]] = (60, 20)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._notice = ""

    @property
    def player(self) -> Player | None:
        """What goes on playing while this screen is on top."""
        return None

    @property
    def smallest(self) -> tuple[int, int]:
        return self.SMALLEST

    def smallest_for(self, lanes: int) -> tuple[int, int]:
        width, height = self.SMALLEST
        return max(width, NARROWEST_LANE * lanes), height

    @property
    def rules(self) -> tuple[World, float]:
        """The world and the γ that help is to describe."""
        return self.session.world, self.session.frame.setup.task_gamma

    def draw(self, surface: Surface) -> Canvas:
        """All but the key line, on a surface that is large enough."""
        raise NotImplementedError

    def take_input(self, event: events.Event) -> bool:
        """Handle typing or a click. False leaves a key to the bindings."""
        return False

    def is_for_a_widget(self, event: events.MouseEvent) -> bool:
        return False

    async def press(self, key: str) -> None:
        if action := self.action_for(key):
            await self.run_action(action)

    def action_at(self, canvas: Canvas, x: int, y: int) -> str | None:
        return canvas.action_at(x, y)

    async def click(self, action: str) -> None:
        """Do what a place in the picture asks for, if this screen can and may."""
        name = action.removeprefix("app.").partition("(")[0]
        owner = self.app if action.startswith("app.") else self
        if hasattr(owner, f"action_{name}") and self.check_action(action, ()):
            await self.run_action(action)

    def turn_wheel(self, by: int) -> None:
        """`by` is 1 toward the user, and −1 away."""

    def refuse(self, reason: str) -> None:
        """Say why a key did nothing, until the next one."""
        self._notice = reason

    def clear_notice(self) -> None:
        self._notice = ""
        if self.player:
            self.player.clear_notice()

    def fits(self, surface: Surface) -> bool:
        width, height = self.smallest
        return surface.width >= width and surface.height >= height

    def render_canvas(self, surface: Surface) -> Canvas:
        width, height, palette = surface
        if self.fits(surface):
            canvas = self.draw(surface)
            canvas.paste(0, height - 1, self.draw_last_row(surface))
            return canvas
        canvas = surface.blank()
        needs = "Needs {}×{}.".format(*self.smallest)
        lines = wrap([(f"{needs} This window is too small; q quits.", palette.text)], max(width, 1))
        for y, line in enumerate(lines, max((height - len(lines)) // 2, 0)):
            canvas.centre(y, line)
        return canvas

    def draw_last_row(self, surface: Surface) -> Canvas:
        return draw_key_line(tuple(self.key_line()), surface.width, surface.palette)

    def allowed_keys(self) -> list[Binding]:
        return self._allowed(self.BINDINGS)

    def _allowed(self, bindings: Iterable[BindingType]) -> list[Binding]:
        known = (binding for binding in bindings if isinstance(binding, Binding))
        return [binding for binding in known if self.check_action(binding.action, ())]

    def action_for(self, pressed: str, among: Iterable[BindingType] = ()) -> str | None:
        """By its own keys, unless others are given."""
        pressed = SAME_KEYS.get(pressed, pressed)
        for binding in self._allowed(among) if among else self.allowed_keys():
            if pressed in binding.key.split(","):
                return binding.action
        return None

    def key_line(self) -> Iterator[Key]:
        shown = (binding for binding in self.allowed_keys() if binding.show)
        return (Key(one.key_display or "", one.description, one.action) for one in shown)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.session.allowance.allows(action)

    def render_lines(self, crop: Region) -> list[Strip]:
        """For tests and Textual's own tools. A real terminal gets the canvas from the app."""
        if not self.app.is_headless:
            return [Strip.blank(crop.width)] * crop.height
        canvas = self.app.paint()  # type: ignore[attr-defined]  # the app is a CanvasApp
        rows = (Strip(canvas.segments(y) if y < canvas.height else []) for y in crop.line_range)
        return [row.crop_extend(crop.x, crop.right, None) for row in rows]

    def clear_selection(self) -> None:
        """No text is ever selected. Textual's own would leave work for a screen that has gone."""

    async def action_close(self) -> None:
        await self.app.pop_screen()
