"""Maps as text: rows of tiles, or a drawing with thin walls."""

import re
from itertools import pairwise
from typing import NamedTuple

from gridtui.errors import InputError
from gridtui.worlds.spec import FLOOR, MAX_SIDE

Cell = tuple[int, int]

_POSTS = "+O"


class Layout(NamedTuple):
    rows: tuple[str, ...]
    thin: bool = False
    walls_east: frozenset[Cell] = frozenset()  # cells with a thin wall on their right
    walls_south: frozenset[Cell] = frozenset()  # cells with a thin wall below

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    def with_tile(self, cell: Cell, letter: str) -> "Layout":
        (row, column), rows = cell, list(self.rows)
        rows[row] = rows[row][:column] + letter + rows[row][column + 1 :]
        return self._replace(rows=tuple(rows))

    def wall_right(self, row: int, column: int) -> bool:
        """Whether a thin wall or the edge is on this cell's right. Column −1 is outside."""
        height, width = self.shape
        return 0 <= row < height and (column in (-1, width - 1) or (row, column) in self.walls_east)

    def wall_below(self, row: int, column: int) -> bool:
        height, width = self.shape
        return 0 <= column < width and (
            row in (-1, height - 1) or (row, column) in self.walls_south
        )


def parse_layout(text: str) -> Layout:
    """Blank lines, indentation, spaces between tiles and letter case mean nothing."""
    lines = [line.rstrip().expandtabs() for line in text.upper().splitlines() if line.strip()]
    if not lines:
        raise InputError("the map is empty; draw one, such as S..G")
    if re.match(rf"\s*[{_POSTS}](-| .*-)", lines[0]):
        return _parse_drawing(lines)
    rows = tuple("".join(line.split()) for line in lines)
    _check_size(len(rows), len(rows[0]))
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"line {number} of the map has {len(row)} tiles but line 1 has {len(rows[0])}; "
                "make all rows the same length"
            )
    return Layout(rows)


def _check_size(rows: int, columns: int) -> None:
    if max(rows, columns) > MAX_SIDE:
        raise InputError(
            f"the map is {rows}×{columns} but the limit is {MAX_SIDE}×{MAX_SIDE}; make it smaller"
        )


def _parse_drawing(lines: list[str]) -> Layout:
    top = lines[0].strip()
    posts = [x for x, mark in enumerate(top) if mark in _POSTS]
    if len(lines) < 3 or len(lines) % 2 == 0 or len(posts) < 2:
        raise InputError("the drawing is not closed; begin and end it with a line like +---+---+")
    _check_size(len(lines) // 2, len(posts) - 1)

    rows, east, south = [], set(), set()
    spans = list(pairwise(posts))
    indent = len(lines[0]) - len(top)
    for row in range(len(lines) // 2):
        cells = _cell_line(lines[2 * row + 1], 2 * row + 2, posts, indent)
        below = _post_line(lines[2 * row + 2], 2 * row + 3, posts)
        rows.append("".join(cells[left + 1 : right].strip() or FLOOR for left, right in spans))
        if len(rows[-1]) != len(spans):
            raise InputError(f"line {2 * row + 2} of the map has two tiles in a cell; keep one")
        for column, (left, right) in enumerate(spans):
            if cells[right] == "|" and column < len(spans) - 1:
                east.add((row, column))
            if "-" in below[left:right] and 2 * row + 3 < len(lines):
                south.add((row, column))
    return Layout(tuple(rows), True, frozenset(east), frozenset(south))


def _cell_line(line: str, number: int, posts: list[int], indent: int) -> str:
    width = posts[-1] + 1
    # With a gap in the outer wall, only the indentation tells where the row begins.
    fitted = line.strip() if len(line.strip()) == width else line[indent:].ljust(width)
    walls = {x for x, mark in enumerate(fitted) if mark == "|"}
    strays = line[:indent].strip() and len(line.strip()) != width
    if (
        strays
        or len(fitted) != width
        or walls - set(posts)
        or any(fitted[x] not in "| " for x in posts)
    ):
        raise InputError(
            f"line {number} of the map does not line up with line 1; "
            "put each | under a post and each tile between two"
        )
    return fitted


def _post_line(line: str, number: int, posts: list[int]) -> str:
    line = line.strip()
    aligned = len(line) == posts[-1] + 1 and all(line[x] in _POSTS + "-| " for x in posts)
    if not aligned or set(line) - set(_POSTS + "-| "):
        raise InputError(
            f"line {number} of the map does not match line 1; "
            "give it the same posts, with --- or spaces between them"
        )
    return line


def format_layout(layout: Layout) -> str:
    """The text that `parse_layout` reads back as this layout."""
    if not layout.thin:
        return "\n".join(layout.rows) + "\n"
    lines = ["+---" * layout.shape[1] + "+"]
    for row, tiles in enumerate(layout.rows):
        cells, below = "|", "+"
        for column, tile in enumerate(tiles):
            cells += f" {tile.replace(FLOOR, ' ')} {'|' if layout.wall_right(row, column) else ' '}"
            below += "---+" if layout.wall_below(row, column) else "   +"
        lines += [cells, below]
    return "\n".join(lines) + "\n"
