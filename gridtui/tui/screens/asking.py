"""Questions. They are asked in the place of the key line, so that they cover nothing."""

from collections.abc import Awaitable, Callable, Sequence

from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.text import wrap
from gridtui.errors import InputError
from gridtui.tui.screens.base import QUIT, CanvasScreen, key


def draw_behind(behind: CanvasScreen, words: str, is_alarm: bool, surface: Surface) -> Canvas:
    """The screen that a question is about, with some words on the rows above the last."""
    palette = surface.palette
    canvas = behind.draw(surface) if behind.fits(surface) else surface.blank()
    canvas.spots.clear()
    ink = palette.alarm if is_alarm else palette.strong
    lines = wrap([(words, ink)], surface.width - 2) if words else []
    for y, line in enumerate(lines, canvas.height - 1 - len(lines)):
        canvas.fill_row(y, None)
        canvas.write(1, y, line)
    return canvas


class Question(CanvasScreen):
    SMALLEST = (10, 3)  # in a window too small for the rest, q must still be able to ask

    def __init__(self, behind: CanvasScreen, question: str) -> None:
        super().__init__(behind.session)
        self.behind, self.question = behind, question

    def draw(self, surface: Surface) -> Canvas:
        return draw_behind(self.behind, self.question, True, surface)


class Confirm(Question):
    BINDINGS = [key("y,Y", "accept", short="yes"), key("n,N,escape", "close", short="no")]

    def __init__(
        self, behind: CanvasScreen, question: str, then: Callable[[], Awaitable[None]]
    ) -> None:
        super().__init__(behind, question)
        self._then = then

    async def action_accept(self) -> None:
        await self.action_close()
        try:
            await self._then()
        except InputError as error:
            self.behind.refuse(str(error))


class Refusal(Question):
    """In the place of a prompt. What is typed for the prompt must not reach the screen behind."""

    BINDINGS = [key("enter,escape", "close", short="back"), QUIT]


async def unless_edits_are_lost(
    screen: CanvasScreen, verb: str, then: Callable[[], Awaitable[None]], also: Sequence[str] = ()
) -> None:
    """`also` names whatever else would be lost."""
    if unsaved := " and ".join([*screen.session.unsaved, *also]):
        await screen.app.push_screen(
            Confirm(screen, f"{verb} and lose your unsaved {unsaved}?", then)
        )
    else:
        await then()
