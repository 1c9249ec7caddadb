"""Holds a picture at the foot of the terminal, while all other output scrolls above it.

The terminal itself keeps the two apart, by a scrolling region. So it does not matter who writes:
`print`, a logger, a child process or the echo of a key. The cursor stays with their text.
"""

import atexit
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType

SAVE_CURSOR, RESTORE_CURSOR = "\x1b7", "\x1b8"
DOWN_OR_SCROLL = "\x1bD"  # unlike a newline, it keeps the column
ERASE_RIGHT, ERASE_BELOW = "\x1b[K", "\x1b[J"
BEGIN_FRAME, END_FRAME = "\x1b[?2026h", "\x1b[?2026l"  # what lies between is shown at once
GIVE_BACK = f"{SAVE_CURSOR}\x1b[r{RESTORE_CURSOR}{ERASE_BELOW}"


class Footer:
    def __init__(self) -> None:
        self._lines: Sequence[str] = ()
        self._window: os.terminal_size | None = None  # as it was when the rows were taken
        self._height = 0
        self._owner: int | None = None  # the process that has to clean up, while there is need
        self._terminal = -1  # our own descriptor, since `sys.stdout` may be swapped or closed
        self._encoding = "utf-8"
        self._watchdog: subprocess.Popen[bytes] | None = None

    def show(self, lines: Sequence[str], window: os.terminal_size) -> None:
        if self._owner is None:
            self._open()
        sys.stdout.flush()
        out = [BEGIN_FRAME]
        if window != self._window or len(lines) > self._height:
            self._window, self._height = window, len(lines)
            out += [GIVE_BACK, DOWN_OR_SCROLL * self._height, f"\x1b[{self._height}A"]
        self._lines = lines

        # Every row is written over and none is erased first, so nothing flickers.
        last_text_row = window.lines - self._height
        out += [SAVE_CURSOR, f"\x1b[1;{last_text_row}r\x1b[0m"]
        padded = [""] * (self._height - len(lines)) + list(lines)
        for row, line in enumerate(padded, last_text_row + 1):
            out.append(f"\x1b[{row};1H{line}{ERASE_RIGHT}")
        try:
            self._write("".join([*out, RESTORE_CURSOR, END_FRAME]))
        except KeyboardInterrupt:  # or its traceback would be written over the picture
            self._write(RESTORE_CURSOR + END_FRAME)
            raise

    def close(self) -> None:
        """Give the rows back, and leave the last picture behind as ordinary output."""
        if self._owner != os.getpid():  # a forked child must leave its parent's picture alone
            return
        self._owner = self._window = None
        with suppress(AttributeError, OSError, ValueError):
            sys.stdout.flush()
        with suppress(OSError):  # the terminal may be gone
            picture = "".join(f"{line}\r\n" for line in self._lines)
            self._write(BEGIN_FRAME + GIVE_BACK + picture + END_FRAME)
        self._stop_guarding()
        os.close(self._terminal)

    def _write(self, text: str) -> None:
        data = text.encode(self._encoding, "replace")
        while data:
            data = data[os.write(self._terminal, data) :]

    def _open(self) -> None:
        self._terminal, self._encoding = os.dup(sys.stdout.fileno()), sys.stdout.encoding
        self._owner = os.getpid()
        atexit.register(self.close)
        if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
            shell.events.register("post_execute", self.close)  # its prompt erases all below it
        if sys.platform != "win32":
            self._watchdog = _start_watchdog(self._terminal)
            with suppress(ValueError):  # only the main thread may handle signals
                if signal.getsignal(signal.SIGTSTP) == signal.SIG_DFL:
                    signal.signal(signal.SIGTSTP, self._suspend)

    def _stop_guarding(self) -> None:
        atexit.unregister(self.close)
        if self._watchdog:
            self._watchdog.kill()
            self._watchdog.communicate()
            self._watchdog = None
        if sys.platform != "win32" and signal.getsignal(signal.SIGTSTP) == self._suspend:
            with suppress(ValueError):
                signal.signal(signal.SIGTSTP, signal.SIG_DFL)

    def _suspend(self, number: int, _: FrameType | None) -> None:
        """Ctrl+Z: the shell gets the whole window, until the next picture."""
        if self._owner == os.getpid():
            self._write(GIVE_BACK)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        signal.signal(number, self._suspend)
        self._window = None


def _start_watchdog(terminal: int) -> subprocess.Popen[bytes] | None:
    """It gives the rows back if we die without a word, by `kill` or a fault in C code.

    It learns of that when its input closes.
    """
    try:
        return subprocess.Popen(
            ["/bin/sh", "-c", 'read -r line; printf %s "$0"', END_FRAME + GIVE_BACK],
            stdin=subprocess.PIPE,
            stdout=terminal,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of reach of Ctrl+C
        )
    except OSError:
        return None


FOOTER = Footer()  # a terminal has one scrolling region, so all environments share it
