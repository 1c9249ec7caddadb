"""Asks the screens for their canvases, with no terminal and by a clock of its own."""

from collections.abc import Iterator

from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.palette import palette_for
from gridtui.errors import InputError
from gridtui.experiment.training import Progress
from gridtui.tui.request import Request
from gridtui.tui.screens.playback import PlaybackScreen
from gridtui.tui.screens.race import RaceScreen
from gridtui.tui.screens.watch import WatchScreen
from gridtui.tui.session import Session

FRAME_SECONDS = 0.25
FRAMES = 100


class Camera:
    def __init__(
        self, request: Request, size: tuple[int, int], progress: Progress = lambda share: None
    ) -> None:
        self._request, self._progress = request, progress
        session = Session(request._replace(paused=True))
        self._screen: PlaybackScreen = WatchScreen(session)
        if request.first_screen == "race":
            self._screen = RaceScreen(session, request.racers)
        self._surface = Surface(*size, palette_for(request.colours, request.theme, request.ascii))
        if not self._screen.fits(self._surface):
            width, height = self._screen.smallest
            raise InputError(f"--size is too small for this screen; use at least {width}x{height}")
        self._screen.player.open_at(request.episode, request.step)

    def still(self) -> Canvas:
        """Once the jump has arrived and the exact answers are known, however long that takes."""
        screen, player = self._screen, self._screen.player
        self._arrive()
        if player.alarm:
            raise InputError(player.alarm)
        canvas = screen.render_canvas(self._surface)
        while screen.session.wait_for_answers():
            canvas = screen.render_canvas(self._surface)
        return canvas

    def film(self) -> Iterator[Canvas]:
        """What the screen would play from here, or until the run stops by itself."""
        player, owed = self._screen.player, 0.0
        self._arrive()
        player.play()
        yield self.still()
        for frame in range(1, FRAMES):
            if not player.playing:
                return
            steps, owed = divmod(owed + player.speed * FRAME_SECONDS, 1)
            player.step_by(int(steps))
            player.finish_jumps()
            self._progress(frame / FRAMES)
            yield self.still()

    def _arrive(self) -> None:
        player, request = self._screen.player, self._request
        while player.is_jumping:
            player.tick(0)
            reached = player.lanes[0].reached
            done = reached.episodes if request.episode else reached.step
            self._progress(min(done / (request.episode or request.step or 1), 1))
