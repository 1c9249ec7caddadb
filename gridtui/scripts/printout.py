"""What a script has printed, by the step at which it did."""

from bisect import bisect_right

from gridtui.engine.printed import MOST_LINES, readable

LINES_KEPT, LONGEST_LINE = 60_000, 300


class Printout:
    def __init__(self) -> None:
        self._lines: list[tuple[int, str]] = []
        self._is_open = False  # the last line has had no end yet

    def add(self, step: int, text: str) -> None:
        lines = self._lines
        for piece in text.splitlines(keepends=True)[-MOST_LINES:]:
            so_far = lines[-1][1] if self._is_open and not lines[-1][1].endswith("\r") else ""
            # A carriage return begins the line again, as in a progress bar.
            line = (
                step,
                (so_far + piece.rstrip("\r\n"))[:LONGEST_LINE] + "\r" * piece.endswith("\r"),
            )
            if self._is_open:
                lines[-1] = line
            else:
                lines.append(line)
            self._is_open = not piece.endswith("\n")
        if len(lines) > LINES_KEPT:
            self._lines = lines[LINES_KEPT // 2 :]

    def begin_again(self) -> None:
        """The steps are counted from 0 once more."""
        self._lines = [(0, line) for _, line in self._lines[-MOST_LINES:]]

    def until(self, step: int) -> tuple[str, ...]:
        """The last lines that had been printed before the next step."""
        lines = self._lines
        end = bisect_right(lines, step, key=lambda line: line[0])
        return tuple(readable(line) for _, line in lines[max(end - MOST_LINES, 0) : end])
