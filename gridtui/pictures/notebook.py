"""Worlds, solutions and results as a notebook shows them: their printed reports, as SVG."""

from collections.abc import Iterable, Sequence
from io import StringIO

from rich.console import Console

from gridtui.draw.canvas import Canvas, Line
from gridtui.draw.marks import Marks
from gridtui.draw.overview import draw_overview
from gridtui.draw.palette import palette_for
from gridtui.draw.panels.legend import map_signs
from gridtui.draw.text import pack, wrap
from gridtui.draw.views import Layer
from gridtui.experiment import Results
from gridtui.experiment.comparison import ChartWishes, Comparison, axis_for
from gridtui.experiment.solution import Solution, Solving
from gridtui.pictures.vector import svg_of
from gridtui.report.comparing import print_comparison
from gridtui.report.page import Page
from gridtui.report.solving import print_answer_of, print_values_after
from gridtui.report.training import print_training
from gridtui.worlds import Stage, World

USUAL_WIDTH, WIDEST = 88, 160  # characters
ROOMY_CELL = 5


class Sheet(Page):
    """A page that is drawn, and not printed."""

    def __init__(self, world: World) -> None:
        columns = world.shape[1]
        roomy = ROOMY_CELL * (columns + 1)
        width = max(USUAL_WIDTH, roomy if roomy <= WIDEST else columns)
        console = Console(file=StringIO(), width=width, color_system=None, force_jupyter=False)
        super().__init__(palette_for("256", "light", False), console)
        self._parts: list[Canvas] = []

    def line(self, text: str = "", style: str = "", whole: bool = False) -> None:
        ink = self.palette.strong if style else self.palette.text
        self.lines(wrap([(text, ink)], self.width))

    def lines(self, lines: Sequence[Line]) -> None:
        canvas = Canvas(self.usable_width, len(lines), self.palette)
        canvas.write_lines(0, 0, lines)
        self.canvas(canvas)

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
        with self._console.capture() as printed:
            super().table(headers, rows, left)
        self.lines([[(row, self.palette.text)] for row in printed.get().splitlines()])

    def in_place_of_a_wide_map(self, stage: Stage, layer: Layer | None, marks: Marks) -> None:
        self.canvas(draw_overview(stage, layer, marks, self.palette))
        if layer:
            self.scale(layer)

    def canvas(self, canvas: Canvas) -> None:
        self._parts.append(canvas)

    def whole(self) -> Canvas:
        whole, y = (
            Canvas(self.usable_width, sum(one.height for one in self._parts), self.palette),
            0,
        )
        for part in self._parts:
            whole.paste(0, y, part)
            y += part.height
        return whole


def svg_for(thing: object) -> str | None:
    match thing:
        case World() as world:
            _print_world(sheet := Sheet(world), world)
        case Solution(solving=Solving(task, stage, answer, sweeps)):
            sheet = Sheet(task.world)
            sheet.line(task.world.title, "bold")
            sheet.rules(task.world, task.gamma)
            if sweeps is None:
                print_answer_of(sheet, task, stage, answer)
            else:
                print_values_after(sheet, stage, sweeps, answer)
        case Results() as results:
            print_training(sheet := Sheet(results.job.setup.world), results, None, tables=False)
        case Comparison() as comparison:
            wishes = ChartWishes(axis=axis_for(comparison.contenders))
            print_comparison(sheet := Sheet(comparison.task.world), comparison, wishes)
        case _:
            return None
    return svg_of(sheet.whole())


def _print_world(sheet: Sheet, world: World) -> None:
    sheet.line(world.title, "bold")
    sheet.rules(world, world.asked_gamma)
    for stage in world.stages:
        sheet.line(f"From step {stage.since:,}:" if stage.since else "")
        sheet.grid(stage, None, Marks())
    sheet.lines(pack(map_signs(world.stages[0], sheet.palette), sheet.width))
