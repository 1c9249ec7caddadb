"""The keys of a world file. docs/worlds.md describes each."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

MAX_SIDE = 200
MAX_WIND = 9
MAX_CHANGES = 8

Share = Annotated[float, Meta(ge=0, le=1)]
Reward = Annotated[float, Meta(ge=-1e9, le=1e9)]
Wind = tuple[Annotated[int, Meta(ge=-MAX_WIND, le=MAX_WIND)], ...]

FLOOR, WALL, START, GOAL, HOLE, CLIFF = ".#SGHC"


class Table(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A TOML table in which an unknown key is an error."""


class Tile(Table, frozen=True):
    """What a letter of the map does. A key left out keeps the standard tile's meaning."""

    reward: Reward | None = None
    ends: bool | None = None
    sends_to: Literal["start"] | tuple[int, int] | None = None
    sends_on: Literal["landing", "leaving"] | None = None


STANDARD_TILES = {
    FLOOR: Tile(),
    "F": Tile(),
    WALL: Tile(),
    START: Tile(),
    GOAL: Tile(ends=True),
    HOLE: Tile(reward=-100, ends=True),
    CLIFF: Tile(reward=-100, sends_to="start"),
}


class Change(Table, frozen=True):
    """The map that takes over once `step` steps have been made."""

    step: Annotated[int, Meta(ge=1, le=10**15)]
    map: str


class Spec(Table, frozen=True):
    map: str
    title: str = ""
    teaches: str = ""
    hint: str = field(default="", name="try")
    wind: Wind | None = None
    gusty: bool = False
    moves: Literal["four", "king", "king-stay"] = "four"
    slip: Share = 0.0
    slip_to: Literal["sideways", "any"] = "sideways"
    blocked: Literal["stay", "forbid"] = "stay"
    step_reward: Reward = -1.0
    bump_reward: Reward | None = None
    gamma: Share = 1.0
    start: Literal["marked", "anywhere"] = "marked"
    labels: bool = False
    learners: Annotated[tuple[str, ...], Meta(min_length=1, max_length=9)] = (
        "sarsa",
        "q-learning",
        "mc",
    )
    learning: dict[str, object] = field(default_factory=dict)
    tiles: dict[str, Tile] = field(default_factory=dict)
    changes: Annotated[tuple[Change, ...], Meta(max_length=MAX_CHANGES)] = ()
