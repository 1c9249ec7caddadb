"""What the user does to a run. With its seed, a script of these is the whole run."""

from typing import NamedTuple

from gridtui.exact import Policy
from gridtui.settings import OptionValue
from gridtui.worlds import World

EDIT = "edit"


class Tune(NamedTuple):
    name: str
    value: OptionValue


class Edit(NamedTuple):
    world: World  # with every edit so far
    name: str = EDIT  # for its mark on a chart


class Follow(NamedTuple):
    policy: Policy  # in prediction, from now on


class Steer(NamedTuple):
    action: int


Intervention = Tune | Edit | Follow | Steer


class Scripted(NamedTuple):
    step: int  # it comes after this many steps
    episodes: int
    intervention: Intervention
