"""Sends what is recorded to gridtui. A full pipe holds the script up, which is how it is paused."""

from __future__ import annotations

import io
import json
import os
import signal
import struct
import threading
from array import array
from typing import Any, NoReturn

# Any, in this file: news is whatever JSON can hold.

_leave = os._exit  # before it is patched
HEADER = struct.Struct("<III")  # the sizes of a packet's news, moves and changes
MOST_WAITING = 256  # steps or pieces of news
LONGEST_PRINT = 2**16


class Outbox:
    def __init__(self, pipe: int) -> None:
        self.steps = 0  # made so far; news belongs to the last of them
        self._pipe = os.fdopen(pipe, "wb")
        self._waiting: list[Any] = []
        self._lock = threading.RLock()  # a second thread sends too, in case the script hangs
        self._owner = os.getpid()

    def tell(self, kind: str, **details: Any) -> None:
        self._add({"kind": kind, "step": self.steps, **details})

    def add_step(self, move: list[float], changes: list[float]) -> None:
        self._add((move, changes))

    def _add(self, item: object) -> None:
        self._waiting.append(item)
        if len(self._waiting) >= MOST_WAITING:
            self.send()

    def send(self) -> None:
        if os.getpid() != self._owner:  # in a fork of the script's, which is not recorded
            self._waiting.clear()
            return
        with self._lock:
            items = self._waiting[:]
            del self._waiting[: len(items)]
            if items:
                self._write(items)

    def _write(self, items: list[Any]) -> None:
        news, moves, changes = [], array("d"), array("d")
        for item in items:
            if isinstance(item, dict):
                news.append(item)
            else:
                moves.fromlist(item[0])
                changes.fromlist(item[1])
        parts = json.dumps(news).encode(), moves.tobytes(), changes.tobytes()
        try:
            self._pipe.write(HEADER.pack(*map(len, parts)) + b"".join(parts))
            self._pipe.flush()
        except OSError:
            end_everything()


def end_everything() -> NoReturn:
    """gridtui has gone. So must the script, and whatever it has started."""
    if hasattr(os, "killpg") and os.getpgrp() == os.getpid():
        os.killpg(os.getpid(), signal.SIGKILL)
    _leave(1)


class Printer(io.RawIOBase):
    """Stands behind sys.stdout or sys.stderr."""

    def __init__(self, outbox: Outbox, number: int) -> None:
        self._outbox, self._number = outbox, number

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._number

    def write(self, data: Any) -> int:
        self._outbox.tell("print", text=bytes(data[-LONGEST_PRINT:]).decode(errors="replace"))
        return len(data)
