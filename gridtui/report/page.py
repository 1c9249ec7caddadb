"""Prints text, tables and canvases to standard output."""

import math
import os
import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

import numpy as np
from msgspec.structs import replace
from rich.console import Console
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from gridtui.draw.axes import Chart
from gridtui.draw.canvas import Canvas
from gridtui.draw.chart import draw_chart
from gridtui.draw.geometry import fit
from gridtui.draw.glyphs import spell
from gridtui.draw.grid import draw_grid
from gridtui.draw.marks import Marks
from gridtui.draw.palette import Ink, Palette
from gridtui.draw.panels.legend import scale_line
from gridtui.draw.views import Layer
from gridtui.words import plain
from gridtui.worlds import Stage, World
from gridtui.worlds.rules import rules_in_words

WIDEST = 100
LEAST_NUMBER, LONGEST_NUMBER = 4, 7  # characters
TALL_MAP = 12  # rows


def terminal_page(palette: Palette) -> "Page":
    console = Console(
        markup=False,
        highlight=False,
        emoji=False,
        no_color=False,
        color_system="truecolor" if palette.has_colour else None,
    )
    width = console.width
    with suppress(OSError, ValueError):  # a terminal's real width beats a stale COLUMNS
        width = os.get_terminal_size(sys.stdout.fileno()).columns or width
    console.width = max(width, 60)
    # The terminal's own background may be light or dark, so text keeps its own colour.
    return Page(replace(palette, paper=None, text=Ink(), faint=Ink(), thin_wall=Ink()), console)


class Page:
    def __init__(self, palette: Palette, console: Console) -> None:
        self.palette, self._console = palette, console
        self.usable_width = console.width  # for a map
        self.width = min(console.width, WIDEST)

    def _text(self, text: str, style: str = "") -> Text:
        return Text(spell(plain(text)) if self.palette.ascii else plain(text), style)

    def line(self, text: str = "", style: str = "", whole: bool = False) -> None:
        """A `whole` line is never broken, so that it can be copied. Nor is any line in a pipe."""
        self._console.print(self._text(text, style), soft_wrap=whole or not sys.stdout.isatty())

    def heading(self, text: str) -> None:
        self.line()
        self.line(text, "bold")

    def rules(self, world: World, gamma: float, varied: Collection[str] = ()) -> None:
        for text in (rules_in_words(world, gamma, varied), *world.origin.notes):
            self.line(text)

    def facts(self, facts: Iterable[tuple[str, str]]) -> None:
        self.line()
        for name, value in facts:
            self.line(f"{name:<20}{value}")

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
        """The first `left` columns are names, and the rest are numbers."""
        table = Table(box=None, pad_edge=False, header_style="bold")
        for index, header in enumerate(headers):
            title = Text("\n").join(map(self._text, header.split("\n")))
            table.add_column(title, justify="left" if index < left else "right", overflow="fold")
        for row in rows:
            table.add_row(*map(self._text, row))
        self._console.print(table)

    def canvas(self, canvas: Canvas) -> None:
        for y in range(canvas.height):
            *body, last = canvas.segments(y)
            if not (last.style and last.style.bgcolor and self.palette.has_colour):
                last = Segment(last.text.rstrip(), last.style)
            self._console.print(Segments([*body, last, Segment.line()]), crop=False)

    def chart(self, chart: Chart, height: int = 11) -> None:
        self.line()
        chart = chart._replace(empty=chart.empty or "No episode finished.")
        self.canvas(draw_chart(chart, self.width, height, self.palette))

    def numbers(self, stage: Stage, layer: Layer) -> None:
        """A map with a number in each cell. A low one that is too wide comes in parts."""
        usable = self.usable_width - len(str(stage.height - 1)) - 1
        room = min(usable // stage.width - 1, LONGEST_NUMBER)
        if room >= LEAST_NUMBER or stage.height > TALL_MAP:
            self.grid(stage, layer, Marks(), max(room, LEAST_NUMBER))
            return
        parts = math.ceil(stage.width / (usable // (LONGEST_NUMBER + 1)))
        for columns in np.array_split(np.arange(stage.width), parts):
            self.grid(stage, layer, Marks(), LONGEST_NUMBER, range(columns[0], columns[-1] + 1))

    def grid(
        self,
        stage: Stage,
        layer: Layer | None,
        marks: Marks,
        room: int = 1,
        columns: range | None = None,
    ) -> None:
        """A map whose cells have `room` characters inside, if the page is wide enough for it."""
        width = 10_000 if columns else self.usable_width
        geometry = fit(stage, width, 10_000, numbered=True)
        usual_width = 10 if stage.spec.labels and not columns else 5
        across = min(geometry.cell_width, max(room + 1, usual_width))
        lacks_room = room > 1 and across <= room
        if len(geometry.columns) < stage.width or lacks_room:
            self.in_place_of_a_wide_map(stage, layer, marks)
            return
        geometry = geometry._replace(columns=columns or geometry.columns)
        lattice = stage.layout.thin and across > 3
        wants_rows = marks.route or layer is None  # for the line, or for the tiles' rewards
        down = 2 if wants_rows and across > 3 and stage.height <= TALL_MAP else 1
        if lattice:  # a row for the walls, and perhaps one for the labels
            down = 4 if stage.spec.labels else 2
        has_wind_row = any(stage.wind) and down - lattice == 1
        geometry = geometry._replace(
            cell_width=across, cell_height=down, lattice=lattice, has_wind_row=has_wind_row
        )
        self.canvas(draw_grid(stage, layer, marks, geometry, self.palette))
        if layer and geometry.columns.stop == stage.width:
            self.scale(layer)

    def in_place_of_a_wide_map(self, stage: Stage, layer: Layer | None, marks: Marks) -> None:
        self.line("The map is too wide to print here. Use --json, or watch it.")

    def scale(self, layer: Layer) -> None:
        if key := scale_line(layer, 40, self.palette):
            row = Canvas(40, 1, self.palette)
            row.write(0, 0, key)
            self.canvas(row)
