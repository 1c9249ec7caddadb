"""The keys of a world file. docs/worlds.md describes each."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import asdict, replace

from gridtui.errors import InputError
from gridtui.settings import MOST_STEP_REWARDS, OptionValues, amounts_in

MAX_SIDE = 200
MAX_WIND = 9
MAX_CHANGES = 8

Share = Annotated[float, Meta(ge=0, le=1)]
Reward = Annotated[float, Meta(ge=-1e9, le=1e9)]
StepRewards = Annotated[tuple[Reward, ...], Meta(min_length=1, max_length=MOST_STEP_REWARDS)]
MapText = str | tuple[str, ...]
Wind = tuple[Annotated[int, Meta(ge=-MAX_WIND, le=MAX_WIND)], ...]

MOST_RACERS = 6
LONGEST_LABEL = 6

FLOOR, WALL, START, GOAL, HOLE, CLIFF = ".#SGHC"
FLOORS = FLOOR + "F"


class Section(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A TOML table in which an unknown key is an error."""


class Tile(Section, frozen=True):
    """What a letter of the map does. A key left out keeps the standard tile's meaning."""

    reward: Reward | None = None
    ends: bool | None = None
    sends_to: Literal["start"] | tuple[int, int] | None = None
    sends_on: Literal["landing", "leaving"] | None = None

    @property
    def is_exit(self) -> bool:
        """Landing on it is an ordinary step. The next move pays its reward and ends the episode."""
        return bool(self.ends) and self.sends_on == "leaving"


STANDARD_TILES = {
    FLOOR: Tile(),
    "F": Tile(),
    WALL: Tile(),
    START: Tile(),
    GOAL: Tile(ends=True),
    HOLE: Tile(reward=-100, ends=True),
    CLIFF: Tile(reward=-100, sends_to="start"),
}


class Change(Section, frozen=True):
    """The map that takes over once `step` steps have been made."""

    step: Annotated[int, Meta(ge=1, le=10**15)]
    map: MapText


class Spec(Section, frozen=True):
    map: MapText
    title: str = ""
    teaches: str = ""
    hint: str = field(default="", name="try")
    like: str | None = None
    legend: dict[str, str] = field(default_factory=dict)
    wind: Wind | None = None
    gusty: bool = False
    moves: Literal["four", "king", "king-stay", "left-right"] = "four"
    slip: Share = 0.0
    slip_to: Literal["sideways", "any"] = "sideways"
    blocked: Literal["stay", "forbid"] = "stay"
    step_reward: Reward | StepRewards = -1.0
    bump_reward: Reward | None = None
    gamma: Share = 1.0
    start: Literal["marked", "anywhere"] = "marked"
    labels: bool | tuple[str, ...] = False
    learners: Annotated[tuple[str, ...], Meta(min_length=1, max_length=9)] = (
        "sarsa",
        "q-learning",
        "mc",
    )
    opens_with: str | None = None
    race: Annotated[tuple[str, ...], Meta(min_length=2, max_length=MOST_RACERS)] | None = None
    learning: dict[str, object] = field(default_factory=dict)
    tiles: dict[str, Tile] = field(default_factory=dict)
    changes: Annotated[tuple[Change, ...], Meta(max_length=MAX_CHANGES)] = ()

    @property
    def step_rewards(self) -> tuple[float, ...]:
        """Those from which a step draws one."""
        given = self.step_reward
        return given if isinstance(given, tuple) else (given,)

    @property
    def mean_step_reward(self) -> float:
        return sum(self.step_rewards) / len(self.step_rewards)

    @property
    def slips_sideways(self) -> bool:
        """A corridor has no sides to slip to."""
        return self.slip_to == "sideways" and self.moves != "left-right"


def overridden(spec: Spec, rules: OptionValues) -> Spec:
    """With these checked values in the place of its own."""
    amounts = {name: amounts_in(value) for name, value in rules.items()}
    return replace(spec, **{name: one if len(one) > 1 else one[0] for name, one in amounts.items()})


def tiles_of(spec: Spec) -> dict[str, Tile]:
    """The standard tiles, with the file's own added or changed."""
    tiles = dict(STANDARD_TILES)
    for letter, tile in spec.tiles.items():
        if len(letter) != 1 or letter in WALL + ' |-+="\\' or not letter.isprintable():
            raise InputError(
                f"[tiles.{letter}] cannot be a tile; name it by one letter or digit, "
                "or read it as a standard tile with a legend"
            )
        if tile.ends and tile.sends_to is not None:
            raise InputError(f"[tiles.{letter}] both ends and sends; keep one of the two keys")
        given = {key: value for key, value in asdict(tile).items() if value is not None}
        tiles[letter] = replace(tiles.get(letter, Tile()), **given)
    return tiles
