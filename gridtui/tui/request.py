"""What the user asked to watch, and how."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from gridtui.engine.learner import Algorithm
from gridtui.settings import OptionValues
from gridtui.tui.allowance import OWNER, Allowance
from gridtui.worlds import World

if TYPE_CHECKING:
    from gridtui.engine.variations import Contender
    from gridtui.lessons.rehearsal import Rehearsal

Speed = float | Literal["auto", "max"]
FirstScreen = Literal["watch", "race", "gallery", "lesson", "script"]


class Request(NamedTuple):
    world: World
    algorithms: Sequence[Algorithm] = ()  # none: the world's own
    options: OptionValues = {}
    racers: Sequence["Contender"] = ()
    rehearsal: "Rehearsal | None" = None
    scene: int = 1
    seed: int = 0
    first_screen: FirstScreen = "watch"
    paused: bool = False
    speed: Speed = "auto"
    episode: int | None = None
    step: int | None = None
    view: str | None = None
    colours: str = "256"
    theme: str = "dark"
    ascii: bool = False
    allowance: Allowance = OWNER
