"""What a timeline needs of whatever it plays. Nothing else asks which kind that is."""

from typing import Protocol, Self

from gridtui.arrays import Floats
from gridtui.engine.learner import Algorithm, Learner, Planner
from gridtui.engine.loop import Position
from gridtui.engine.setup import Setup
from gridtui.engine.speedup import Compiling
from gridtui.exact import Policy
from gridtui.settings import OptionValue
from gridtui.timeline.frame import Frame, Past, RunKind
from gridtui.timeline.watched_learner import LEARNING, PREDICTING, WatchedLearner
from gridtui.worlds import World


class Watched(Protocol):
    @property
    def position(self) -> Position: ...

    @property
    def size(self) -> int:
        """Roughly, the bytes that a trimmed copy takes."""

    def hurry(self, step: int, episodes: int) -> None:
        """Go on quietly until either count is reached, or it stops by itself.

        It may also stop sooner, once it has made some steps.
        """

    def step_aloud(self, action: int | None) -> None:
        """Make one step, with the user's `action` if given, and keep an account of it."""

    def change_setting(self, name: str, value: OptionValue) -> None: ...

    def change_world(self, world: World) -> None: ...

    def change_policy(self, policy: Policy) -> None: ...

    def estimate(self) -> Floats:
        """What an episode's change is measured on."""

    def progress(self) -> tuple[Floats | None, tuple[int, ...]]:
        """For a milestone: its values, and a complete path to remember, if it has those."""

    def frame(self, past: Past, opening: bool) -> Frame:
        """Between episodes there are two things to show: the last step, or the next `opening`."""

    def copy(self, trimmed: bool) -> Self:
        """Without the account. A `trimmed` copy is small, and good only for copying again."""


def watch(setup: Setup, seed: int, compiling: Compiling) -> Watched:
    match setup.algorithm:
        case Learner() as learner:
            return WatchedLearner(setup, learner, seed, compiling)
        case Planner() as planner:
            from gridtui.timeline.watched_planner import WatchedPlanner

            return WatchedPlanner(setup, planner)
    from gridtui.timeline.recorded import Recorded
    from gridtui.timeline.watched_script import WatchedScript

    assert isinstance(setup.algorithm, Recorded)
    return WatchedScript(setup, setup.algorithm)


def kind_of(algorithm: Algorithm) -> RunKind:
    """Of a learner's or a planner's runs, before any is made."""
    from gridtui.timeline.watched_planner import EVALUATING, SWEEPING

    if isinstance(algorithm, Planner):
        return EVALUATING if algorithm.predicts else SWEEPING
    return PREDICTING if algorithm.predicts else LEARNING
