"""A Textual app that shows one canvas, and sends only the cells that changed."""

import asyncio
import sys
import time
import traceback

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import App
from textual.driver import Driver
from textual.screen import Screen

from gridtui.draw.canvas import Canvas
from gridtui.tui.terminal.watchdog import Watchdog
from gridtui.tui.terminal.wire import Wire

BREATH_SECONDS = 0.004  # between frames, so that a burst of keys is drawn once
RETRY_SECONDS = 0.01
HAS_POSIX_TERMINAL = sys.platform != "win32"


class CanvasApp(App[None], inherit_bindings=False):
    def __init__(self, rest: float) -> None:
        super().__init__()
        self.rest = rest  # idle time for each second of CPU
        self.animation_level = "none"  # each step of an animation would be a frame to send
        self._wire = Wire()
        self._pending: asyncio.TimerHandle | None = None
        self._rested_at = 0.0
        self._link_seen: object = None

    def paint(self) -> Canvas:
        raise NotImplementedError

    def last_words(self) -> str:
        """Keep what must not be lost, and say so. It may be called from any thread."""
        return ""

    def get_driver_class(self) -> type[Driver]:
        if not HAS_POSIX_TERMINAL:
            return type("WatchedDriver", (Watchdog, super().get_driver_class()), {})
        from gridtui.tui.terminal.driver import GuardedDriver

        return GuardedDriver

    def redraw(self) -> None:
        """Show the present state soon. States that the link has no room for are skipped."""
        if self.is_headless:
            self.screen.refresh()
        elif self._pending is None:
            delay = self._rested_at - time.monotonic()
            self._pending = asyncio.get_running_loop().call_later(delay, self._send_frame)

    def _send_frame(self) -> None:
        self._pending, driver = None, self._driver
        if driver is None or self._exit or not self._running or not self.screen_stack:
            return
        if not getattr(driver, "has_room", True):
            self._pending = asyncio.get_running_loop().call_later(RETRY_SECONDS, self._send_frame)
            return
        link = getattr(driver, "link", None)
        if link is not self._link_seen:  # the app has come back from being suspended
            self._link_seen = link
            self._wire.forget()
        began = time.thread_time()
        try:
            if update := self._wire.update(self.paint()):
                driver.write(update + (link.question() if link else ""))
        except Exception as error:
            self._handle_exception(error)
        rest = (time.thread_time() - began) * self.rest
        self._rested_at = time.monotonic() + max(BREATH_SECONDS, rest)

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        """Textual would repaint whole lines here. Send the difference instead."""
        if not self.is_headless:
            self.redraw()

    def copy_to_clipboard(self, text: str) -> None:
        """The user's clipboard is left alone."""

    def _set_pointer_shape(self, shape: str) -> None:
        """It never changes, and older terminals print the request as text."""

    def _fatal_error(self) -> None:
        """Textual's own report prints every local, canvases included, and takes seconds."""
        self.panic(Text(traceback.format_exc()))

    def on_resize(self, event: events.Resize) -> None:
        self._wire.forget()
        self.redraw()
