"""The real command in a pseudo-terminal, with an emulated screen and, if asked, a slow link."""

import fcntl
import os
import re
import select
import struct
import subprocess
import sys
import termios
import time
from collections import deque
from pathlib import Path

import pyte

from gridtui import catalog

GRIDTUI = str(Path(sys.executable).with_name("gridtui"))
KEYS = {
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
    "enter": "\r",
    "space": " ",
    "ctrl+c": "\x03",
}
PAST_THE_LESSONS = ["down"] * len(catalog.LESSONS)  # in the gallery, to the first world
_KEYBOARD_PROTOCOL = re.compile(rb"\x1b\[[<>]\d*u|\x1b\[\?\d+\$p")  # pyte would print these


class Terminal:
    def __init__(
        self,
        *arguments,
        size=(80, 24),
        env=None,
        program=(GRIDTUI,),
        replies=True,
        controlling=True,
        bytes_per_second=None,
        round_trip=0.0,
        cwd=None,
    ):
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        if replies:
            self.screen.write_process_input = self.send
        self.resize(*size)
        self.modes_before = termios.tcgetattr(self.slave)
        self.output = bytearray()
        self._rate, self._delay, self._busy_until = bytes_per_second, round_trip / 2, 0.0
        self._down, self._up = deque(), deque()

        environment = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        for name in ("COLORTERM", "NO_COLOR", "COLUMNS", "LINES"):
            environment.pop(name, None)
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            [*program, *map(str, arguments)],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env={**environment, **(env or {})},
            cwd=cwd,
            start_new_session=True,
            preexec_fn=(lambda: fcntl.ioctl(0, termios.TIOCSCTTY)) if controlling else None,
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        self.hang_up()
        os.close(self.slave)

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def resize(self, width, height):
        self.screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))

    def send(self, data):
        data = data.encode() if isinstance(data, str) else data
        if self._delay:
            self._up.append((time.perf_counter() + self._delay, data))
        else:
            os.write(self.master, data)

    def press(self, *keys):
        self.send("".join(KEYS.get(key, key) for key in keys))

    def pump(self, timeout=0.02):
        """Move what is due in each direction. Returns whether the screen got anything."""
        timeout = min(timeout, 0.002) if self._down or self._up else timeout
        if select.select([self.master], [], [], timeout)[0]:
            data, now = os.read(self.master, 65536), time.perf_counter()
            for piece in re.findall(rb"(?s).{1,200}", data) if self._rate else [data]:
                sending = len(piece) / self._rate if self._rate else 0
                self._busy_until = max(self._busy_until, now) + sending
                self._down.append((self._busy_until + self._delay, piece))
        now, had = time.perf_counter(), len(self.output)
        while self._up and self._up[0][0] <= now:
            os.write(self.master, self._up.popleft()[1])
        while self._down and self._down[0][0] <= now:
            self.arrived_at, data = self._down.popleft()
            self.output += data
            self._stream.feed(_KEYBOARD_PROTOCOL.sub(b"", data))
        return len(self.output) > had

    def line(self, y):
        row = self.screen.buffer[y]
        return "".join([row[x].data for x in range(self.screen.columns)])

    @property
    def text(self):
        return "\n".join(map(self.line, range(self.screen.lines)))

    def wait_until(self, condition, timeout=60):
        deadline = time.monotonic() + timeout
        while not (found := condition()):
            assert time.monotonic() < deadline, f"timed out at:\n{self.text}"
            self.pump()
        return found

    def wait_for(self, pattern, timeout=60):
        return self.wait_until(lambda: re.search(pattern, self.text), timeout)

    def run_for(self, seconds):
        """For benchmarks and pictures. Tests wait for a condition instead."""
        deadline = time.monotonic() + seconds
        self.wait_until(lambda: time.monotonic() > deadline, seconds + 60)

    def count(self, name):
        return int(self.wait_for(rf"{name} (\d[\d,]*)")[1].replace(",", ""))

    def wait_for_exit(self):
        self.wait_until(lambda: self.process.poll() is not None)
        while self.pump(0) or self._down or self._up:
            pass
        return self.process.returncode

    def is_restored(self):
        """Cooked mode, the main screen, a cursor, no mouse reports, and no stray input."""
        last = dict(re.findall(rb"\x1b\[\?(1049|25|1000|1003|2004)([hl])", self.output))
        wanted = {mode: b"h" if mode == b"25" else b"l" for mode in last}
        modes = termios.tcgetattr(self.slave)
        raw = [*modes[:3], modes[3] & ~termios.ICANON, *modes[4:]]
        termios.tcsetattr(self.slave, termios.TCSANOW, raw)
        has_input = select.select([self.slave], [], [], 0)[0]
        return modes == self.modes_before and last == wanted and not has_input
