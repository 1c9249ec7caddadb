"""How large the cells are, and which part of the map is in view."""

from collections.abc import Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from gridtui.worlds import Stage

SMALLEST = (2, 1)
LARGEST = (24, 10)


class Geometry(NamedTuple):
    cell_width: int
    cell_height: int
    rows: range
    columns: range
    lattice: bool  # thin walls get lines of their own between the cells
    gutter: int  # on the left, for the rows' numbers; 0 if rows and columns have none
    has_wind_row: bool  # for cells that are too low to show their own wind

    @property
    def width(self) -> int:
        return self.gutter + len(self.columns) * self.cell_width + self.lattice

    @property
    def map_height(self) -> int:
        return len(self.rows) * self.cell_height + self.lattice

    @property
    def height(self) -> int:
        return self.map_height + bool(self.gutter) + self.has_wind_row

    @property
    def inside(self) -> tuple[int, int]:
        """The room for a cell's contents."""
        return max(self.cell_width - 1, 2), self.cell_height - self.lattice

    def shows_all(self, stage: Stage) -> bool:
        return len(self.rows) * len(self.columns) == len(stage.letters)

    def corner(self, row: int, column: int) -> tuple[int, int]:
        """Where the cell's contents begin, as x and y."""
        x = self.gutter + self.lattice + (column - self.columns.start) * self.cell_width
        return x, self.lattice + (row - self.rows.start) * self.cell_height

    def centre(self, row: int, column: int) -> tuple[int, int]:
        (x, y), (width, height) = self.corner(row, column), self.inside
        return x + width // 2, y + (height - 1) // 2

    def cell_at(self, x: int, y: int) -> tuple[int, int] | None:
        row, column = y // self.cell_height, (x - self.gutter) // self.cell_width
        is_in = 0 <= row < len(self.rows) and 0 <= column < len(self.columns)
        return (self.rows[row], self.columns[column]) if is_in else None


def fit(
    stage: Stage,
    width: int,
    height: int,
    focus: Sequence[int] = (),
    room: int = 1,
    numbered: bool = False,
) -> Geometry:
    """The largest cells that fit. `focus` is newest first.

    `room` inside a cell, and numbers for the rows and columns, give way to showing the whole map.
    """
    gutter = len(str(stage.height - 1)) + 1 if numbered and not stage.spec.labels else 0
    wishes = [(gutter, room), (gutter, 1), (0, room), (0, 1)]
    tried = (_fit(stage, width, height, focus, *wish) for wish in dict.fromkeys(wishes))
    first = next(tried)
    return next((one for one in chain([first], tried) if one.shows_all(stage)), first)


def _fit(
    stage: Stage, width: int, height: int, focus: Sequence[int], gutter: int, room: int
) -> Geometry:
    width, height = width - gutter, height - bool(gutter)
    across, down = _cell_size(stage, width, height)
    across, lattice = max(across, room + 1), stage.layout.thin and down > 1
    has_wind_row = any(stage.wind) and down - lattice == 1
    height -= has_wind_row

    places = [divmod(state, stage.width) for state in focus or stage.starts[:1].tolist()]
    rows = _window(stage.height, (height - lattice) // down, [row for row, _ in places])
    columns = _window(stage.width, (width - lattice) // across, [column for _, column in places])
    return Geometry(across, down, rows, columns, lattice, gutter, has_wind_row)


def _cell_size(stage: Stage, width: int, height: int) -> tuple[int, int]:
    wall = 1 if stage.layout.thin else 0
    widest = min((width - wall) // stage.width, LARGEST[0])
    tallest = min((height - wall) // stage.height, LARGEST[1])

    # A character is about twice as tall as it is wide.
    across = min(widest, 3 * max(tallest, 1) + (1 if tallest < 3 else 3))
    down = min(tallest, (widest + 2) // 2)
    if across < 3 + wall:
        down = 1
    return max(across, SMALLEST[0]), max(down, SMALLEST[1])


def _window(length: int, room: int, trail: list[int]) -> range:
    """Of a few overlapping pages, the one that has held the trail for longest.

    It seldom turns, yet depends only on the moment shown, not on how that was reached.
    """
    if room >= length:
        return range(length)
    room = max(room, 1)
    firsts = {*range(0, length - room, max(room // 3, 1)), length - room}

    def merit(first: int) -> tuple[int, float]:
        margin = 1 if room > 2 else 0  # turn the page before the agent reaches its edge
        low = first + margin if first > 0 else first
        high = first + room - margin if first + room < length else first + room
        held = list(takewhile(lambda at: low <= at < high, trail))
        off_centre = abs(first + (room - 1) / 2 - sum(held) / max(len(held), 1))
        return len(held), -off_centre

    first = max(sorted(one for one in firsts if one <= trail[0] < one + room), key=merit)
    return range(first, first + room)
