"""Where the parts of the main screen go, for any size of terminal."""

from collections.abc import Sequence
from typing import NamedTuple

from gridtui.draw.geometry import Geometry, fit
from gridtui.draw.slide import ScreenPart
from gridtui.worlds import Stage

# From this width of screen on: the panel's least width, and the most that it takes if it can.
PANEL_WIDTHS = ((180, 44, 56), (130, 36, 44), (80, 25, 36), (0, 25, 30))
ROOMY_CELL = 7  # columns; a map with wider cells can spare some for the panel
LEAST_CHART_ROWS = 2
USUAL_PANEL_ROWS = 22
LINE_INDENT = 7  # columns, for the axis of the line above a corridor
LEAST_ROWS_FOR_A_LINE = 10
LARGE = 130, 31


class Regions(NamedTuple):
    headline_y: int
    headline_rows: int
    geometry: Geometry
    grid_x: int
    grid_y: int
    line_rows: int  # above a corridor, for its values as a line
    panel_x: int
    panel_y: int
    panel_width: int
    panel_rows: int
    story_y: int
    story_rows: int
    chart_y: int  # it takes what is left
    chart_width: int


class Needs(NamedTuple):
    """What a moment, its view and any lesson ask of the screen."""

    room: int  # inside a cell
    has_asides: bool
    wants_line: bool
    caption_rows: int
    parts: frozenset[ScreenPart]

    def story_rows(self, height: int) -> int:
        if "working" not in self.parts and "chart" in self.parts:
            return int("move" in self.parts)
        # Without a chart they are kept free in any case, so that the map holds still.
        return 4 if self.has_asides or height > 24 else 3


def divide(width: int, height: int, stage: Stage, focus: Sequence[int], needs: Needs) -> Regions:
    least, most = next((low, high) for start, low, high in PANEL_WIDTHS if width >= start)
    margin = 1 if height > 30 else 0  # a blank row between the parts
    headline_rows = needs.caption_rows or (1 if width >= 80 else 2)
    story_rows, room = needs.story_rows(height), needs.room
    top = 1 + headline_rows + 2 * margin
    # The chart has the rows that a short story leaves.
    chart_rows = max((height - 16) // 4, 3) + max(3 - story_rows, 0)
    chart_rows, least_chart = (chart_rows, LEAST_CHART_ROWS) if "chart" in needs.parts else (0, 0)

    shared_rows = height - 1 - top - 2 * margin  # among the grid, the story and the chart
    grid_rows = shared_rows - story_rows - chart_rows
    grid_width = width - least - 2 - 2 * margin
    if (grid_width - 4) // stage.width > ROOMY_CELL and not stage.spec.labels:
        grid_width -= 4

    has_line = needs.wants_line and can_have_line(stage, grid_width, grid_rows)
    indent = LINE_INDENT if has_line else 0
    grid_width -= indent
    # The chart and then the story give up a row, if that shows the whole map or doubles its cells.
    stories = story_rows, min(story_rows, 3)
    heights = grid_rows, *(shared_rows - rows - least_chart for rows in stories)
    tried = (
        fit(stage, grid_width, rows, focus, room, numbered=True) for rows in dict.fromkeys(heights)
    )
    geometry = next(tried)
    if not all(_merits(geometry, stage)):
        geometry = max([geometry, *tried], key=lambda one: _merits(one, stage))
    if has_line:
        geometry = under_a_line(geometry)
    story_rows = min(story_rows, shared_rows - geometry.height - least_chart)
    rows = max(geometry.height, min(grid_rows, USUAL_PANEL_ROWS))

    panel_width = min(max(width - geometry.width - indent - 4 - 2 * margin, least), most)
    panel_x = width - panel_width - 1
    line_rows = rows - geometry.height - 1 if has_line else 0
    story_y = top + rows + margin
    is_large = width >= LARGE[0] and height >= LARGE[1]  # the panel then reaches to the bottom
    return Regions(
        headline_y=1 + margin,
        headline_rows=headline_rows,
        geometry=geometry,
        grid_x=max((panel_x - 1 + indent - geometry.width) // 2, indent),
        grid_y=top + (line_rows or (rows - geometry.height) // 2),
        line_rows=line_rows,
        panel_x=panel_x,
        panel_y=top,
        panel_width=panel_width,
        panel_rows=height - 1 - top if is_large else rows,
        story_y=story_y,
        story_rows=story_rows,
        chart_y=story_y + story_rows + margin,
        chart_width=panel_x - 4 if is_large else width - 2,
    )


def can_have_line(stage: Stage, width: int, rows: int) -> bool:
    is_a_row = stage.height == 1 and stage.is_corridor and not stage.layout.thin
    return (
        is_a_row
        and rows >= LEAST_ROWS_FOR_A_LINE
        and width >= LINE_INDENT + 2 * min(stage.width, 10)
    )


def under_a_line(geometry: Geometry) -> Geometry:
    """Low cells leave it the room."""
    return geometry._replace(cell_height=min(geometry.cell_height, 3))


def _merits(geometry: Geometry, stage: Stage) -> tuple[bool, bool]:
    return geometry.shows_all(stage), geometry.cell_height > 1
