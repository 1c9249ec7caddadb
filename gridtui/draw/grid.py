"""The grid: its cells, thin walls and paths, and the numbers of its rows and columns."""

from collections.abc import Mapping

from gridtui.draw import glyphs
from gridtui.draw.canvas import Canvas
from gridtui.draw.cell import DrawnCell, draw_cell
from gridtui.draw.geometry import Geometry
from gridtui.draw.looks import Looks
from gridtui.draw.marks import Marks, Route
from gridtui.draw.palette import Ink, Palette, pens_on
from gridtui.draw.path_line import Point, strokes
from gridtui.draw.views import Layer
from gridtui.worlds import Stage
from gridtui.worlds.layout import Cell


def draw_grid(
    stage: Stage, layer: Layer | None, marks: Marks, geometry: Geometry, palette: Palette
) -> Canvas:
    grid = _Grid(stage, geometry, palette)
    grid.draw_cells(Looks(stage, layer, marks, geometry, palette))
    if geometry.lattice:
        grid.draw_thin_walls()
    if marks.earlier_path:
        line = strokes(stage, geometry, marks.earlier_path, None, glyphs.EARLIER_PATH)
        grid.draw_line(line, palette.earlier_line)
    if marks.route:
        grid.draw_route(marks.route)
    if geometry.gutter:
        grid.draw_numbers()
    if geometry.has_wind_row:
        grid.draw_wind_row()
    if marks.pointed:
        grid.draw_pointers({divmod(state, stage.width) for state in marks.pointed})
    return grid


class _Grid(Canvas):
    def __init__(self, stage: Stage, geometry: Geometry, palette: Palette) -> None:
        super().__init__(geometry.width, geometry.height, palette)
        self.stage, self.geometry = stage, geometry
        self.is_cropped = not geometry.shows_all(stage)
        self.cells: dict[tuple[int, int], DrawnCell] = {}  # by row and column

    def draw_cells(self, looks: Looks) -> None:
        geometry, lattice = self.geometry, self.geometry.lattice
        size = geometry.cell_width - lattice, geometry.cell_height - lattice
        for row in geometry.rows:
            x, y = geometry.corner(row, geometry.columns.start)
            for column in geometry.columns:
                cell = draw_cell(looks.at(row, column), *size, not lattice, self.palette)
                self.cells[row, column] = cell
                self.paste(x, y, cell)
                x += geometry.cell_width

    def draw_route(self, route: Route) -> None:
        stage, (states, _, back_to) = self.stage, route.walk
        line = dict(strokes(stage, self.geometry, states, back_to, glyphs.PATH))
        for state in states:
            cell = divmod(state, stage.width)
            if cell in self.cells and not stage.last_cells[state]:
                moves, centre = route.moves[state].tolist(), self.geometry.centre(*cell)
                # Between cells of one row each, a head would break an upright line.
                has_room = self.geometry.cell_height > 1 or line.get(centre) == glyphs.PATH[10]
                if sum(moves) == 1 and has_room:
                    # On ice the chosen move need not lie along the line, so it is no head of it.
                    arrow = stage.directions[moves.index(True)].arrow
                    line[centre] = arrow if stage.spec.slip else glyphs.HEADS[arrow]
        ink = self.palette.optimal_line if route.is_optimal else self.palette.line
        self.draw_line(line, ink, is_a_loop=back_to is not None and self.geometry.cell_height > 1)

    def draw_line(self, line: Mapping[Point, str], ink: Ink, is_a_loop: bool = False) -> None:
        """It passes behind what is written. A loop keeps one colour, or it would be a tangle."""
        geometry, palette = self.geometry, self.palette
        for (x, y), glyph in line.items():
            place = geometry.cell_at(x - geometry.lattice, y - geometry.lattice)
            if place is None:
                continue
            cell, (left, top) = self.cells[place], geometry.corner(*place)
            look, own = cell.look, ink
            if look.solid and x - left < cell.inside and y - top < cell.height and not is_a_loop:
                own = look.solid
            elif look.bg in palette.glow and cell.height == 1:
                own = pens_on(look.bg, palette).strong._replace(bg=look.bg)
            if (x - left, y - top) not in cell.written:
                self.put(x, y, glyph, own._replace(underline=True) if look.wall_below else own)

    def draw_pointers(self, cells: set[Cell]) -> None:
        """Bars on the seams, which hide nothing. Neighbours in a row share a pair."""
        geometry, (opening, closing) = self.geometry, glyphs.CURSOR
        for row, column in cells & self.cells.keys():
            (x, top), cell = geometry.corner(row, column), self.cells[row, column]
            right = x + geometry.cell_width - 1
            for y in range(top, top + cell.height):
                if (row, column - 1) not in cells:
                    self._draw_bracket(max(x - 1, 0), y, opening)
                if (row, column + 1) not in cells:
                    self._draw_bracket(right, y, closing)

    def _draw_bracket(self, x: int, y: int, bracket: str) -> None:
        """A thin wall or a digit shows through."""
        behind = self.chars[y][x]
        is_needed = behind.isalnum() or behind in glyphs.THIN_WALL.strip() + glyphs.AGENT + "−"
        bar = " " if self.palette.has_colour else bracket
        self.put(x, y, behind if is_needed else bar, self.palette.cursor)

    def draw_thin_walls(self) -> None:
        geometry, ink = self.geometry, self.palette.thin_wall
        rows, columns = geometry.rows, geometry.columns
        wall_right, wall_below = self.stage.layout.wall_right, self.stage.layout.wall_below
        upright, across = glyphs.THIN_WALL[5], glyphs.THIN_WALL[10]
        # Each post stands at the lower right corner of the cell (row, column).
        for row in range(rows.start - 1, rows.stop):
            for column in range(columns.start - 1, columns.stop):
                up, left = wall_right(row, column), wall_below(row, column)
                below, right = wall_right(row + 1, column), wall_below(row, column + 1)
                line = glyphs.THIN_WALL[up + 2 * right + 4 * below + 8 * left]
                if right and column + 1 in columns:
                    line += across * (geometry.cell_width - 1)
                x, y = geometry.corner(row + 1, column + 1)
                self.put(x - 1, y - 1, line, ink)
                if below and row + 1 in rows:
                    for part in range(geometry.cell_height - 1):
                        self.put(x - 1, y + part, upright, ink)

    def draw_numbers(self) -> None:
        geometry, ink = self.geometry, self.palette.faint
        for row in geometry.rows:
            self.put(0, geometry.centre(row, 0)[1], str(row).rjust(geometry.gutter - 1), ink)
        widest = len(str(geometry.columns[-1]))
        every = 1 if widest < geometry.cell_width else 5
        for column in geometry.columns:
            x = geometry.centre(0, column)[0] - len(str(column)) // 2
            if column % every == 0 and x + len(str(column)) <= self.width:
                self.put(x, geometry.map_height, str(column), ink)

    def draw_wind_row(self) -> None:
        geometry, y, ink = self.geometry, self.height - 1, self.palette.faint
        for column in geometry.columns:
            if wind := self.stage.wind[column]:
                text = f"{glyphs.WIND_UP if wind > 0 else glyphs.WIND_DOWN}{abs(wind)}"
                self.put(geometry.centre(0, column)[0] - 1, y, text[: geometry.cell_width], ink)
        if self.is_blank(y, 0, len("wind ")):
            self.put(0, y, "wind", ink)
