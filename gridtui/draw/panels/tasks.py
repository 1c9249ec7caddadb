"""The parts of a screen that depend on the task. Its views and charts are in its `RunKind`."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from gridtui.draw.canvas import Line
from gridtui.draw.palette import Palette
from gridtui.draw.panels import facts
from gridtui.draw.panels.table import CellTable
from gridtui.draw.state import Exact
from gridtui.timeline import Frame


class TaskPanels(NamedTuple):
    scores: Callable[[Frame, Exact, int, Palette], list[Line]]  # the most telling first
    table: type[CellTable]
    arrow: str  # what an arrow means, for the legend
    dot: str  # likewise
    has_value_line: bool  # over a corridor


def panels_for(frame: Frame) -> TaskPanels:
    return _panels(frame.setup.task.name)


@cache
def _panels(task: str) -> TaskPanels:
    if task == "control":
        return TaskPanels(facts.paths, CellTable, "best move so far", "undecided", False)
    from gridtui.draw.panels import prediction  # not before the first frame of control

    return TaskPanels(prediction.errors, prediction.ValueTable, "its policy", "", True)
