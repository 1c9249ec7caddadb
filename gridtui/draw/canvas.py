"""A rectangle of characters. All that gridtui shows passes through `put`, as text only."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, Self

from rich.cells import cell_len
from rich.segment import Segment

from gridtui.draw.glyphs import TO_ASCII
from gridtui.draw.palette import Colour, Ink, Palette, on_ground, style_of
from gridtui.timeline.phrases import Phrase
from gridtui.words import plain

Span = tuple[str, Ink]
Line = Sequence[Span]


class Button(str):
    """Text that does something when it is clicked."""

    action: str

    def __new__(cls, text: str, action: str) -> Self:
        button = super().__new__(cls, text)
        button.action = action
        return button


class Spot(NamedTuple):
    """A place to click."""

    columns: range
    rows: range
    action: str


def inked(words: Phrase, palette: Palette) -> list[Span]:
    return [(part.text, getattr(palette, part.role)) for part in words]


def width_of(line: Line) -> int:
    width = 0
    for text, _ in line:
        width += len(_cells(text, False))
    return width


@lru_cache(maxsize=2048)
def _cells(text: str, ascii_only: bool) -> tuple[str, ...]:
    """Text as terminal cells. A double-width character is followed by an empty one."""
    text = plain(text).translate(TO_ASCII) if ascii_only else plain(text)
    if text.isascii():
        return tuple(text)
    cells: list[str] = []
    for char in text:
        width = cell_len(char)
        if width:
            cells += [char, ""] if width == 2 else [char]
        elif cells:  # an accent, which joins the letter before it
            cells[-1] += char
    return tuple(cells)


class Canvas:
    def __init__(self, width: int, height: int, palette: Palette, bg: Colour = None) -> None:
        self.width, self.height, self.palette = width, height, palette
        blank = on_ground(Ink(), bg or palette.paper)
        self.chars = [[" "] * width for _ in range(height)]
        self.inks = [[blank] * width for _ in range(height)]
        self.spots: list[Spot] = []
        self.is_cropped = False  # it has a map that did not fit

    def put(self, x: int, y: int, text: str, ink: Ink, limit: int | None = None) -> int:
        """Write text, cut with … at column `limit` or the edge. Returns the column after it."""
        end = self.width if limit is None else min(limit, self.width)
        if not (0 <= y < self.height and 0 <= x < end):
            return x
        cells = _cells(text, self.palette.ascii)
        if x + len(cells) > end:
            kept = cells[: end - x - 1]
            if kept and cell_len(kept[-1]) > 1:  # half of it would be cut off
                kept = (*kept[:-1], " ")
            cells = kept + _cells("…", self.palette.ascii)
        if ink.bg is None:
            ink = on_ground(ink, self.inks[y][x].bg)
        self.chars[y][x : x + len(cells)] = cells
        self.inks[y][x : x + len(cells)] = [ink] * len(cells)
        if type(text) is Button:
            self.spots.append(Spot(range(x, x + len(cells)), range(y, y + 1), text.action))
        return x + len(cells)

    def is_blank(self, y: int, start: int, end: int) -> bool:
        return not "".join(self.chars[y][start:end]).strip()

    def action_at(self, x: int, y: int) -> str | None:
        here = (spot for spot in reversed(self.spots) if x in spot.columns and y in spot.rows)
        return next((spot.action for spot in here), None)

    def write(self, x: int, y: int, line: Line, limit: int | None = None) -> int:
        for text, ink in line:
            x = self.put(x, y, text, ink, limit)
        return x

    def write_lines(self, x: int, y: int, lines: Iterable[Line], limit: int | None = None) -> None:
        for row, line in enumerate(lines, y):
            self.write(x, row, line, limit)

    def centre(self, y: int, line: Line) -> None:
        self.write(max((self.width - width_of(line)) // 2, 0), y, line)

    def fill_row(self, y: int, bg: Colour) -> None:
        self.put(0, y, " " * self.width, Ink(bg=bg or self.palette.paper))

    def paste(self, x: int, y: int, other: "Canvas") -> None:
        end = x + other.width
        self.is_cropped |= other.is_cropped
        for row in range(y, min(y + other.height, self.height)):
            chars, inks = self.chars[row], self.inks[row]
            chars[x:end], inks[x:end] = other.chars[row - y], other.inks[row - y]
            if end > self.width:
                del chars[self.width :], inks[self.width :]
        for columns, rows, action in other.spots:
            self.spots.append(Spot(_shifted(columns, x), _shifted(rows, y), action))

    def segments(self, y: int) -> list[Segment]:
        runs = groupby(zip(self.chars[y], self.inks[y], strict=True), key=lambda cell: cell[1])
        return [Segment("".join(char for char, _ in run), style_of(ink)) for ink, run in runs]

    def __str__(self) -> str:
        return "\n".join("".join(row).rstrip() for row in self.chars)


def _shifted(places: range, by: int) -> range:
    return range(places.start + by, places.stop + by)


class Surface(NamedTuple):
    """What a picture is to be drawn on."""

    width: int
    height: int
    palette: Palette

    def blank(self) -> Canvas:
        return Canvas(*self)
