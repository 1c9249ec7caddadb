"""What is drawn besides the frame. A picture depends on these and on nothing else."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from msgspec import Struct, field

from gridtui.arrays import Floats, Ints
from gridtui.draw.canvas import Line
from gridtui.draw.palette import Palette
from gridtui.draw.slide import Slide
from gridtui.exact import Answer, Policy, answer_or_reason
from gridtui.learners import NONE
from gridtui.timeline import Frame
from gridtui.timeline.frame import Solutions
from gridtui.worlds import Stage

Solved = Answer | str | None  # or the reason why there is none; None while it is being solved
Solve = Callable[[Stage, float, float, Policy | None], Solved]  # by γ, ε and the policy given


class Exact(NamedTuple):
    """The exact answers for a frame."""

    of_learner: Solved  # with the γ that it learns with: the values that it should find
    of_task: Solved  # with the γ that it is judged by
    exploring: Answer | None = None  # what it heads for instead, if its values count its exploring

    @classmethod
    def of(cls, frame: Frame, solve: Solve = answer_or_reason) -> "Exact":
        setup, stage, epsilon = frame.setup, frame.stage, frame.setup.lasting_epsilon
        of_learner = solve(stage, setup.gamma, 0, setup.policy)
        of_task = solve(stage, setup.task_gamma, 0, setup.policy)
        exploring = solve(stage, setup.gamma, epsilon, None) if epsilon else None
        return cls(of_learner, of_task, exploring if isinstance(exploring, Answer) else None)

    @property
    def solutions(self) -> Solutions:
        return Solutions(self.of_task if isinstance(self.of_task, Answer) else None, self.exploring)

    @property
    def answer(self) -> Answer | None:
        return self.of_learner if isinstance(self.of_learner, Answer) else None


UNSOLVED = Exact(None, None)


class OtherSeeds(Struct, frozen=True, eq=False):
    """How other seeds did."""

    steps: Ints  # [run, episode]
    discounted: Floats  # [run, episode]
    errors: Floats  # [run, episode]; no runs, except in prediction


class Jump(NamedTuple):
    """A long jump that is under way."""

    unit: str  # episodes or sweeps
    reached: int
    aim: int | None


class Transport(NamedTuple):
    """The state of the controls for playing."""

    playing: bool = False
    speed: float | None = None  # steps a second; None for the pace of the moment shown
    jump: Jump | None = None

    def speed_at(self, frame: Frame) -> float:
        return self.speed or frame.pace


class ModePanel(Protocol):
    """What a mode, such as the editor, puts in the panel."""

    def lines(self, width: int, rows: int, palette: Palette) -> list[Line]: ...


class ViewState(Struct, frozen=True, eq=False):
    """How a frame is to be shown."""

    # What the user has chosen:
    view: str = "policy"
    chart: str = "steps"
    shows_policy: bool = True
    shows_mistakes: bool = True  # beside the optimal moves
    full_chart: bool = False
    cursor: int | None = None
    move: int | None = None  # of the inspected cell; None for its greedy one

    # What is going on round the run:
    transport: Transport = Transport()
    mode: str = ""
    panel: ModePanel | None = None
    alarm: str = ""  # a refusal, or a fault
    news: str = ""  # of work in the background, or of what a key has done
    guide: str = ""
    other_seeds: OtherSeeds | None = None
    tiles_to_come: Mapping[int, str] = field(default_factory=dict)  # by state, from later edits
    slide: Slide = Slide()  # in a lesson

    @property
    def subject(self) -> int | None:
        """The cell that is inspected, or else the first that a lesson points at."""
        return next(iter(self.slide.cells), None) if self.cursor is None else self.cursor

    def view_for(self, frame: Frame) -> str:
        views = frame.kind.views
        return self.view if self.view in views else views[0]

    def chart_for(self, frame: Frame) -> str:
        charts = frame.kind.charts
        return self.chart if self.chart in charts else charts[0]

    def second_chart_for(self, frame: Frame) -> str:
        """For a large window."""
        present = self.chart_for(frame)
        wanted = ("distance", "change") if frame.known.values is not None else ("change", "steps")
        charts = (*wanted, *frame.kind.charts)
        return next(chart for chart in charts if chart != present and chart in frame.kind.charts)

    def move_for(self, frame: Frame) -> int:
        """Of the inspected cell; NONE if no move is made there."""
        if self.cursor is None or not frame.stage.active[self.cursor]:
            return NONE
        if self.move is not None and frame.stage.offered[self.cursor, self.move]:
            return self.move
        return int(frame.greedy[self.cursor].argmax())
