"""The panel beside the grid: which of its parts there is room for."""

from collections.abc import Iterator
from typing import NamedTuple

from gridtui.draw.canvas import Line
from gridtui.draw.marks import Marks
from gridtui.draw.palette import Palette
from gridtui.draw.panels import facts, legend
from gridtui.draw.panels.regions import Regions
from gridtui.draw.panels.table import last_updates
from gridtui.draw.panels.tasks import panels_for
from gridtui.draw.slide import EVERY_PART
from gridtui.draw.state import UNSOLVED, Exact, ViewState
from gridtui.draw.views import Layer
from gridtui.learners import NONE
from gridtui.timeline import Frame
from gridtui.timeline.frame import STEPS_ALOUD, WorkedUpdate

WIDEST_TEXT = 38
Sections = list[list[Line]]


class SidePanel(NamedTuple):
    frame: Frame
    exact: Exact
    shown: ViewState
    layer: Layer
    marks: Marks
    worked: WorkedUpdate | None
    inspected: tuple[int, int] | None
    regions: Regions
    palette: Palette

    @property
    def width(self) -> int:
        return min(self.regions.panel_width, WIDEST_TEXT)

    def sections(self) -> Sections:
        """The fullest panel that fits. Each part keeps its height from step to step."""
        rows = self.regions.panel_rows
        if self.shown.panel:
            clocks = self._counts(most_settings=0)
            own = self.shown.panel.lines(self.width, rows - len(clocks), self.palette)
            return [clocks, own, self._scores()[:3], self._scale()]
        for parts, gaps in self._ever_shorter():
            if sum(map(len, parts)) + gaps <= rows:
                break
        return parts

    def _ever_shorter(self) -> Iterator[tuple[Sections, int]]:
        """With the blank lines that each needs."""
        frame, slide, width, palette = self.frame, self.shown.slide, self.width, self.palette
        counts, paths, scale = self._counts(), self._scores(), self._scale()
        numbers, sourced = self._table()
        geometry = self.regions.geometry
        signs = legend.signs(frame, self.layer, self.marks, geometry, width, palette, slide)

        def key(rows: int) -> list[Line]:
            return _padded(signs[:rows], rows) + scale

        if self.regions.panel_rows > 24 and frame.agent != NONE and slide.parts == EVERY_PART:
            updates = _padded(last_updates(frame, width, palette), 1 + STEPS_ALOUD)
            yield [counts, paths, key(5), sourced, updates], 4
        yield [counts, paths, key(4), sourced], 3
        yield [counts, paths, key(2), sourced], 2
        yield [counts, paths[:3], key(2), sourced], 0
        few_counts = self._counts(most_settings=3)
        yield [few_counts, paths[:3], key(2), sourced], 0
        yield [few_counts, paths[:3], key(1), numbers], 0
        if self.inspected or (numbers and slide.parts != EVERY_PART):  # its table was asked for
            yield [few_counts, numbers, paths[:2]], 0
        else:
            yield [few_counts, paths[:3], key(2)], 0

    def _counts(self, most_settings: int = 99) -> list[Line]:
        if not self.shown.slide.shows("settings"):
            return facts.clocks(self.frame, self.width, self.palette)
        return facts.counts(self.frame, self.width, self.palette, most_settings)

    def _scores(self) -> list[Line]:
        if not self.shown.slide.shows("scores"):
            return []
        paths = panels_for(self.frame).scores(self.frame, self.exact, self.width, self.palette)
        if not self.marks.route or self.layer.is_optimal:  # then its line is not on the grid
            paths[0] = [(" ", self.palette.text), *paths[0][1:]]
        return paths

    def _scale(self) -> list[Line]:
        line = legend.scale_line(self.layer, self.width, self.palette)
        return [line] if line and self.shown.slide.shows("values") else []

    def _table(self) -> tuple[list[Line], list[Line]]:
        """Without the entry that it learned from, and with it."""
        slide, width = self.shown.slide, self.width
        if not (slide.shows("table") or self.inspected):
            return [], []
        exact = self.exact if slide.shows("truth") else UNSOLVED
        kind = panels_for(self.frame).table
        table = kind(self.frame, exact, self.worked, self.inspected, self.palette)
        numbers = table.lines(width, is_tall=self.regions.panel_rows > 36)
        return _padded(numbers, 5), _padded([*numbers, table.source_line(width)], 6)


def _padded(lines: list[Line], rows: int) -> list[Line]:
    return lines + [[]] * (rows - len(lines))
