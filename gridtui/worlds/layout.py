"""A map's tiles and thin walls."""

from typing import NamedTuple

from gridtui.worlds.spec import FLOOR

Cell = tuple[int, int]
Walls = tuple[frozenset[int], ...]  # for each row, the columns that have one


class Layout(NamedTuple):
    """It is kept row by row, so an edited layout shares all its other rows with the old one."""

    rows: tuple[str, ...]
    thin: bool
    walls_east: Walls  # cells with a thin wall on their right
    walls_south: Walls  # cells with a thin wall below

    @classmethod
    def of_tiles(cls, rows: tuple[str, ...]) -> "Layout":
        no_walls = (frozenset[int](),) * len(rows)
        return cls(rows, False, no_walls, no_walls)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    def tile(self, cell: Cell) -> str:
        return self.rows[cell[0]][cell[1]]

    def cells_with(self, letters: str) -> list[Cell]:
        return [
            (row, column)
            for row, tiles in enumerate(self.rows)
            for column, letter in enumerate(tiles)
            if letter in letters
        ]

    def with_tile(self, cell: Cell, letter: str) -> "Layout":
        (row, column), rows = cell, list(self.rows)
        rows[row] = rows[row][:column] + letter + rows[row][column + 1 :]
        return self._replace(rows=tuple(rows))

    def with_wall_toggled(self, cell: Cell, east: bool) -> "Layout":
        """Add or remove the thin wall on a cell's right, or else the one below it."""
        row, column = cell
        walls = list(self.walls_east if east else self.walls_south)
        walls[row] ^= {column}
        edited = (
            self._replace(walls_east=tuple(walls))
            if east
            else self._replace(walls_south=tuple(walls))
        )
        return edited._replace(thin=any(edited.walls_east) or any(edited.walls_south))

    def wall_right(self, row: int, column: int) -> bool:
        """Whether a thin wall or the edge is on this cell's right. Column −1 is outside."""
        height, width = self.shape
        return 0 <= row < height and (column in (-1, width - 1) or column in self.walls_east[row])

    def wall_below(self, row: int, column: int) -> bool:
        height, width = self.shape
        return 0 <= column < width and (row in (-1, height - 1) or column in self.walls_south[row])


def format_layout(layout: Layout) -> str:
    """The text that reads back as this layout."""
    if not layout.thin:
        return "\n".join(layout.rows) + "\n"
    lines = ["+---" * layout.shape[1] + "+"]
    for row, tiles in enumerate(layout.rows):
        cells, below = "|", "+"
        for column, tile in enumerate(tiles):
            cells += "   " if tile == FLOOR else f" {tile} "
            cells += "|" if layout.wall_right(row, column) else " "
            below += "---+" if layout.wall_below(row, column) else "   +"
        lines += [cells, below]
    return "\n".join(lines) + "\n"
