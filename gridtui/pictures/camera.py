"""Asks the screens for their canvases, with no terminal and by a clock of its own."""

from collections.abc import Iterator
from typing import NamedTuple

from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.palette import palette_for
from gridtui.engine import compiler
from gridtui.errors import InputError
from gridtui.experiment.training import Progress
from gridtui.tui.request import Request
from gridtui.tui.screens.base import CanvasScreen
from gridtui.tui.screens.playback import PlaybackScreen
from gridtui.tui.screens.race import RaceScreen
from gridtui.tui.screens.watch import WatchScreen
from gridtui.tui.session import Session

FRAME_SECONDS = 0.25
FRAMES = 100


class Exposure(NamedTuple):
    """One frame of a film."""

    canvas: Canvas
    seconds: float = FRAME_SECONDS


def surface_for(request: Request, size: tuple[int, int]) -> Surface:
    return Surface(*size, palette_for(request.colours, request.theme, request.ascii))


def settled(screen: CanvasScreen, surface: Surface) -> Canvas:
    """Once the exact answers are known, however long that takes."""
    if not screen.fits(surface):
        width, height = screen.smallest
        raise InputError(f"--size is too small for this screen; use at least {width}x{height}")
    canvas = screen.render_canvas(surface)
    while screen.session.wait_for_answers():
        canvas = screen.render_canvas(surface)
    return canvas


class Camera:
    def __init__(
        self, request: Request, size: tuple[int, int], progress: Progress = lambda share: None
    ) -> None:
        self._request, self._progress = request, progress
        session = Session(request._replace(paused=True))
        self._screen: PlaybackScreen = WatchScreen(session)
        if request.first_screen == "race":
            self._screen = RaceScreen(session, request.racers)
        self._surface = surface_for(request, size)
        settled(self._screen, self._surface)  # so that a size is refused before a long jump
        self._screen.player.open_at(request.episode, request.step)

    def still(self) -> Canvas:
        self._arrive()
        if alarm := self._screen.player.alarm:
            raise InputError(alarm)
        return settled(self._screen, self._surface)

    def film(self) -> Iterator[Exposure]:
        """What the screen would play from here, or until the run stops by itself."""
        player, owed = self._screen.player, 0.0
        self._arrive()
        player.play()
        yield Exposure(self.still())
        for frame in range(1, FRAMES):
            if not player.playing:
                return
            steps, owed = divmod(owed + player.speed * FRAME_SECONDS, 1)
            player.step_by(int(steps))
            player.finish_jumps()
            self._progress(frame / FRAMES)
            yield Exposure(self.still())

    def _arrive(self) -> None:
        player, request = self._screen.player, self._request
        while player.is_jumping:
            player.tick(0)
            compiler.give_way()
            reached = player.lanes[0].reached
            done = reached.episodes if request.episode else reached.step
            self._progress(min(done / (request.episode or request.step or 1), 1))
