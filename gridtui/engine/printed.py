"""The last lines that a user's code has printed, in a form that is safe to draw."""

import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Self, TextIO

from gridtui.words import plain

MOST_LINES = 200
LONGEST_LINE = 1000
_LONGEST_RAW = 8 * LONGEST_LINE  # with its escape sequences
_ESCAPE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]?"  # colours, and moves of the cursor
    r"|\x1b[\]PX^_][^\x07\x1b]*"  # titles, links and other strings
    r"|\x1b[ -/]*[0-~]?"
)


class Printed:
    """Takes text in any pieces, and keeps a bounded number of bounded lines."""

    def __init__(self) -> None:
        self._ended: deque[str] = deque(maxlen=MOST_LINES)
        self._open = ""  # the line that has yet to end, as it was written

    def write(self, text: str) -> None:
        *ended, rest = (self._open + text).split("\n")
        self._ended.extend(readable(_overwritten(line)) for line in ended[-MOST_LINES:])
        self._open = _overwritten(rest)

    @property
    def lines(self) -> tuple[str, ...]:
        """The oldest first."""
        last = readable(self._open)
        return (*self._ended, last)[-MOST_LINES:] if last else tuple(self._ended)

    def copy(self) -> "Printed":
        twin = Printed()
        twin._ended, twin._open = self._ended.copy(), self._open
        return twin


def _overwritten(line: str) -> str:
    """A carriage return begins the line again, as in a progress bar."""
    start = line.rstrip("\r").rfind("\r") + 1
    kept = line[start:].rstrip("\r")[:_LONGEST_RAW]
    return kept + "\r" if line.endswith("\r") else kept


@lru_cache(maxsize=2 * MOST_LINES)
def readable(line: str) -> str:
    text = plain(_ESCAPE.sub("", line).expandtabs()).rstrip()
    return text if len(text) <= LONGEST_LINE else text[: LONGEST_LINE - 1] + "…"


class _Tap:
    """Stands in for a stream. A logger may keep it for good, so it outlives any one capture."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._printed: Printed | None = None
        self._replaced: TextIO | None = None
        self._echoes = True

    @property
    def _stream(self) -> TextIO | None:
        return getattr(sys, self._name) if self._printed is None else self._replaced

    def write(self, text: str) -> int:
        if self._printed is not None:
            self._printed.write(text)
        if self._echoes and self._stream:
            self._stream.write(text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @contextmanager
    def leading_to(self, printed: Printed, echoes: bool) -> Iterator[None]:
        usual, outer = getattr(sys, self._name), (self._printed, self._replaced, self._echoes)
        self._printed, self._replaced, self._echoes = printed, self._stream, echoes
        setattr(sys, self._name, self)
        try:
            yield
        finally:
            setattr(sys, self._name, usual)
            self._printed, self._replaced, self._echoes = outer


_STDOUT, _STDERR = _Tap("stdout"), _Tap("stderr")


@contextmanager
def capturing(printed: Printed, echoes: bool = False) -> Iterator[None]:
    """Both streams, of every thread. With `echoes`, the text also goes where it would have."""
    with _STDOUT.leading_to(printed, echoes), _STDERR.leading_to(printed, echoes):
        yield
