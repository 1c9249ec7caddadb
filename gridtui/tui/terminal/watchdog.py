"""Ends the program when the app cannot, as when a user's learner is stuck. For every system."""

import os
import signal
import threading
import time
from contextlib import suppress
from typing import NoReturn

from textual import events
from textual.driver import Driver
from textual.message import Message

from gridtui.engine import compiler
from gridtui.engine.supervision import line_being_run

GRACE_SECONDS = 5  # for an orderly end, before the terminal is restored by force
LEARNER_SECONDS = 0.5  # of those, for a user's learner to finish its step


class Watchdog(Driver):
    """Goes before a system's own driver, among the bases of ours."""

    _deadline: threading.Timer | None = None

    def process_message(self, message: Message) -> None:
        if isinstance(message, events.Key) and message.key == "ctrl+c":
            self.start_deadline(128 + signal.SIGINT)
        super().process_message(message)

    def start_deadline(self, status: int) -> None:
        if self._deadline is None:
            self._deadline = threading.Timer(LEARNER_SECONDS, self._see_it_ends, (status,))
            self._deadline.daemon = True
            self._deadline.start()

    def _see_it_ends(self, status: int) -> None:
        if not self._app._exit and (place := line_being_run()):
            self.abandon(status, f"{place}: it was still running here; look for an endless loop")
        time.sleep(GRACE_SECONDS - LEARNER_SECONDS)
        self.abandon(status)

    def abandon(self, status: int, reason: str = "") -> NoReturn:
        try:
            compiler.stop_children()
            words = self._app.last_words()  # type: ignore[attr-defined]  # the app is a CanvasApp
            self.restore_by_force()
            with suppress(OSError):
                for line in filter(None, (reason, *words.splitlines())):
                    os.write(2, f"gridtui: {line}\n".encode())
        finally:
            os._exit(status)

    def restore_by_force(self) -> None:
        self.stop_application_mode()
        self.close()
