"""The app: it keeps time, hands keys to the screen in order, and asks for frames."""

import asyncio
import threading
import time

from textual import events

from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.palette import Palette, palette_for
from gridtui.engine import compiler
from gridtui.errors import InputError
from gridtui.tui.request import Request
from gridtui.tui.screens.base import CanvasScreen
from gridtui.tui.screens.watch import WatchScreen
from gridtui.tui.session import Session
from gridtui.tui.terminal.canvas_app import CanvasApp

ON_TIME_SECONDS = 0.004
MOST_LEEWAY_SECONDS = 0.2
Wheel = events.MouseScrollUp | events.MouseScrollDown


class GridApp(CanvasApp):
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, request: Request) -> None:
        super().__init__(request.allowance.rest)
        self.request, self.session = request, _session_for(request)
        self._awake = asyncio.Event()
        # A lost connection may end the program from two threads, and neither may cut a file short.
        self._ending = threading.Lock()

    @property
    def palette(self) -> Palette:
        return palette_for(self.request.colours, self.session.theme, self.request.ascii)

    @property
    def top(self) -> CanvasScreen:
        screen = self.screen
        assert isinstance(screen, CanvasScreen)
        return screen

    def get_default_screen(self) -> WatchScreen:
        if self.request.first_screen == "script":
            from gridtui.tui.screens.script import ScriptScreen

            return ScriptScreen(self.session)
        return WatchScreen(self.session)

    async def on_mount(self) -> None:
        request = self.request
        if request.first_screen == "gallery":
            await self.action_gallery(is_first=True)
        elif request.first_screen == "lesson":
            await self.action_scene(0)
        elif request.first_screen == "race":
            from gridtui.tui.screens.race import RaceScreen

            await self.push_screen(RaceScreen(self.session, request.racers))
        if player := self.top.player:
            player.open_at(request.episode, request.step)
            player.finish_short_jumps()
        self.run_worker(self._keep_time())
        self.redraw()

    def paint(self) -> Canvas:
        canvas = self.top.render_canvas(Surface(*self.size, self.palette))
        if self.session.is_working:
            self._awake.set()
        return canvas

    async def action_help(self, shows_words: bool = False) -> None:
        from gridtui.tui.screens.help import HelpScreen

        await self.push_screen(HelpScreen(self.top, shows_words))

    async def action_glossary(self) -> None:
        await self.action_help(shows_words=True)

    async def action_gallery(self, is_first: bool = False) -> None:
        from gridtui.tui.screens.gallery import Gallery

        await self.push_screen(Gallery(self.session, is_first))

    async def action_scene(self, by: int) -> None:
        """Back to the lesson from any screen: to the scene that was left, or with 1 the next."""
        from gridtui.tui.screens.asking import unless_edits_are_lost
        from gridtui.tui.screens.lesson import LessonScreen

        async def go() -> None:
            self.session.give_up_edits()
            while len(self.screen_stack) > 1:
                await self.pop_screen()
            await self.push_screen(screen := LessonScreen(self.session))
            if by and screen.lesson.has_more:
                screen.lesson.forward()

        await unless_edits_are_lost(self.top, "Go back to the lesson", go)

    async def action_leave(self) -> None:
        from gridtui.tui.screens.asking import unless_edits_are_lost

        async def leave() -> None:
            self.session.give_up_edits()
            self.session.reel.give_up()
            await self.action_quit()

        scenes = ["scenes"] if self.session.reel.is_unsaved else []
        await unless_edits_are_lost(self.top, "Quit", leave, scenes)

    def last_words(self) -> str:
        with self._ending:
            self.session.close()
            return self.session.rescue_edits()

    async def on_event(self, event: events.Event) -> None:
        """Input is handled here, one event after the other, so that fast typing keeps its order."""
        if not isinstance(event, events.InputEvent | events.Paste):
            await super().on_event(event)
        elif not self.screen_stack or event.is_forwarded:  # a widget has had it already
            return
        elif isinstance(event, events.MouseEvent) and self.top.is_for_a_widget(event):
            await super().on_event(event)
        elif isinstance(event, events.Key | events.Paste | events.MouseDown | Wheel):
            await self._handle(event)

    async def _handle(self, event: events.Event) -> None:
        screen, began = self.top, time.thread_time()
        screen.clear_notice()
        self.session.dismiss_notes()
        try:
            await self._dispatch(event, screen)
        except InputError as error:
            screen.refuse(str(error))
        self._awake.set()
        self.redraw()
        if self.rest:
            await asyncio.sleep((time.thread_time() - began) * self.rest)

    async def _dispatch(self, event: events.Event, screen: CanvasScreen) -> None:
        if isinstance(event, events.Key) and event.key == "ctrl+c":
            self.exit()
        elif isinstance(event, Wheel):
            screen.turn_wheel(1 if isinstance(event, events.MouseScrollDown) else -1)
        elif isinstance(event, events.MouseDown) and (action := self._action_at(event)):
            await screen.click(action)
        elif not screen.take_input(event) and isinstance(event, events.Key):
            await screen.press(event.key)

    def _action_at(self, click: events.MouseDown) -> str | None:
        return self.top.action_at(self.paint(), click.screen_x, click.screen_y)

    async def _keep_time(self) -> None:
        period = 1 / self.request.allowance.frame_rate
        last_tick, last_frame = time.monotonic(), 0.0
        leeway = 0.0  # added to each period on a busy host
        while True:
            if not (self._is_moving or self.session.is_working):
                await self._wait_for_a_key()
                last_tick = time.monotonic()
                continue

            now, began = time.monotonic(), time.thread_time()
            has_moved, is_behind = self._tick(now - last_tick)
            last_tick, spent = now, time.thread_time() - began
            is_due = has_moved or self.session.is_working
            if is_behind:  # learning is the load, and frames must not add to it
                is_due = now > last_frame + period
            if is_due:
                last_frame = now
                self.redraw()

            if is_behind and not compiler.is_loading():
                # Sleep a moment even so: that is when keys are answered.
                await asyncio.sleep(max(spent * self.rest, 0.001))
            else:
                # Waking late means a busy host. Fewer frames from all leave room for the keys.
                late = await _oversleep(max(spent * self.rest, period - spent + leeway))
                leeway = min(0.95 * leeway + late, MOST_LEEWAY_SECONDS)

    @property
    def _is_moving(self) -> bool:
        player = self.top.player
        return player is not None and (player.playing or player.is_jumping)

    async def _wait_for_a_key(self) -> None:
        self.redraw()
        self._awake.clear()
        await self._awake.wait()

    def _tick(self, elapsed: float) -> tuple[bool, bool]:
        """Whether there is a new frame, and whether more work is waiting."""
        if not (player := self.top.player):
            if self.session.lesson:
                self.session.keep_up()
            return False, False
        shown = player.frames
        self.session.keep_up()
        is_behind = player.tick(elapsed)
        return player.frames is not shown, is_behind


def _session_for(request: Request) -> Session:
    if request.first_screen == "script":
        from gridtui.tui.script_session import ScriptSession

        return ScriptSession(request)
    return Session(request)


async def _oversleep(seconds: float) -> float:
    """Sleep, and return how late the waking was."""
    on_time = time.monotonic() + seconds + ON_TIME_SECONDS
    await asyncio.sleep(seconds)
    return max(time.monotonic() - on_time, 0)
