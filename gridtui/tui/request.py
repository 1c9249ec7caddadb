"""What the user asked to watch, and how."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from gridtui.engine.learner import Learner, Planner
from gridtui.settings import Values
from gridtui.tui.limits import OWNER, Limits
from gridtui.worlds import World

Speed = float | Literal["auto", "max"]


class Request(NamedTuple):
    world: World
    algorithms: Sequence[Learner | Planner] = ()  # none: the world's own
    options: Values = {}
    seed: int = 0
    opening: Literal["watch", "race", "gallery"] = "watch"
    paused: bool = False
    speed: Speed = "auto"
    episode: int | None = None
    colours: str = "256"
    theme: str = "dark"
    ascii: bool = False
    limits: Limits = OWNER
