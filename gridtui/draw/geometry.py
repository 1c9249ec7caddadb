"""How large the cells are, and which part of the map is in view."""

from collections.abc import Sequence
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
    wind_rows: int  # the strengths, and a row for their label if it does not fit beside them

    @property
    def width(self) -> int:
        return len(self.columns) * self.cell_width + self.lattice

    @property
    def height(self) -> int:
        return len(self.rows) * self.cell_height + self.lattice + self.wind_rows

    @property
    def inside(self) -> tuple[int, int]:
        """The room for a cell's contents."""
        return max(self.cell_width - 1, 2), self.cell_height - self.lattice

    def cell_at(self, x: int, y: int) -> tuple[int, int] | None:
        row, column = y // self.cell_height, x // self.cell_width
        is_in = 0 <= row < len(self.rows) and 0 <= column < len(self.columns)
        return (self.rows[row], self.columns[column]) if is_in else None


def fit(
    stage: Stage,
    width: int,
    height: int,
    focus: Sequence[int] = (),
    least: tuple[int, int] = (1, 1),
) -> Geometry:
    """The largest cells that fit, with at least `least` inside. `focus` is newest first."""
    thin, calm_corner = stage.layout.thin, not any(stage.wind[:3]) and stage.width <= 12
    wind_rows = (1 if calm_corner else 2) if any(stage.wind) else 0
    height -= wind_rows
    across = min((width - thin) // stage.width, LARGEST[0])
    down = min((height - thin) // stage.height, LARGEST[1])
    # A character is about twice as tall as it is wide.
    across, down = (
        min(across, 3 * max(down, 1) + (1 if down < 3 else 4)),
        min(down, (across + 2) // 2),
    )
    if across < 3 + thin:
        down = 1
    across = max(across, least[0] + 1, SMALLEST[0])
    down = max(down, least[1] + (thin and least[1] > 1), SMALLEST[1])
    lattice = thin and down > 1

    places = [divmod(state, stage.width) for state in focus or stage.starts[:1].tolist()]
    rows = _window(stage.height, (height - lattice) // down, [row for row, _ in places])
    columns = _window(stage.width, (width - lattice) // across, [column for _, column in places])
    return Geometry(across, down, rows, columns, lattice, wind_rows)


def _window(length: int, room: int, trail: list[int]) -> range:
    """Of a few overlapping pages, the one that has held the trail for longest.

    It seldom turns, yet depends only on the moment shown, not on how that was reached.
    """
    if room >= length:
        return range(length)
    room = max(room, 1)
    firsts = {*range(0, length - room, max(room // 3, 1)), length - room}

    def merit(first: int) -> tuple[int, float]:
        margin = int(room > 2)  # turn the page before the agent reaches its edge
        low, high = first + margin * (first > 0), first + room - margin * (first + room < length)
        held = next((age for age, at in enumerate(trail) if not low <= at < high), len(trail))
        return held, -abs(first + (room - 1) / 2 - sum(trail[:held]) / max(held, 1))

    first = max(sorted(f for f in firsts if f <= trail[0] < f + room), key=merit)
    return range(first, first + room)
