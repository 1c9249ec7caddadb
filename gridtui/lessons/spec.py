"""The keys of a lesson file. docs/lessons.md describes each."""

from typing import Annotated, Literal

from msgspec import Meta, field

from gridtui.draw.slide import ScreenPart
from gridtui.settings import OptionValues
from gridtui.worlds.spec import MOST_RACERS, Reward, Section, Wind

VERSION = 1
MOST_SCENES = 200
MOST_STEPS = 10_000_000  # in one run
USUAL_WORK = 10  # the planning or n up to which a run may go that far
MOST_EPISODES = 1_000_000
MOST_CHANGES = 10_000  # in all, with each driven move as one
MOST_CELLS = 1_000_000  # of all the maps shown, since each scene keeps its tables
LONGEST_CAPTION = 500
MOST_CHOICES = 5
LONGEST_PLAY = 600  # seconds

Step = Annotated[int, Meta(ge=0, le=MOST_STEPS)]
EpisodeNumber = Annotated[int, Meta(ge=1, le=MOST_EPISODES)]
Seed = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Title = Annotated[str, Meta(max_length=200)]
Tables = dict[str, dict[str, object]]


def most_steps(options: OptionValues) -> int:
    """Fewer, where a setting makes each step dear."""
    work = max(int(options.get("planning", 0)), int(options.get("n", 0)), USUAL_WORK)
    return MOST_STEPS * USUAL_WORK // work


class LessonKeys(Section, frozen=True):
    version: int
    scenes: tuple[object, ...]  # each is checked by itself, so that an error can name it
    title: Title = ""
    teaches: Title = ""
    book: Title = ""
    world: str | None = None
    seed: Seed = 0
    show: tuple[ScreenPart, ...] | None = None
    worlds: Tables = field(default_factory=dict)
    runs: Tables = field(default_factory=dict)


class RunKeys(Section, frozen=True):
    """Besides the settings."""

    algo: str | None = None
    world: str | None = None
    seed: Seed | None = None
    title: Title = ""
    task_gamma: Annotated[float, Meta(ge=0, le=1)] | None = None


class ChangeKeys(Section, frozen=True):
    """Besides the settings."""

    step: Step | None = None
    episode: EpisodeNumber | None = None
    tiles: dict[str, str] | None = None
    thin_walls: tuple[str, ...] | None = None
    wind: Wind | None = None
    rewards: dict[str, Reward | Literal["none"]] | None = None
    drive: str = ""


class SceneKeys(Section, frozen=True):
    caption: str = ""
    run: str | None = None
    race: Annotated[tuple[str, ...], Meta(min_length=2, max_length=MOST_RACERS)] | None = None
    changes: tuple[dict[str, object], ...] = ()
    step: Step | None = None
    episode: EpisodeNumber | None = None
    episode_end: EpisodeNumber | None = None
    play: bool | Annotated[float, Meta(ge=1, le=LONGEST_PLAY)] = False

    view: str | None = None
    chart: str | None = None
    full_chart: bool = False
    arrows: bool = True
    inspect: str | None = None
    show: tuple[ScreenPart, ...] | None = None
    point: str | tuple[str, ...] = ()
    stress: str | tuple[str, ...] = ()

    ask: str | None = None
    choices: Annotated[tuple[Reward, ...], Meta(min_length=2, max_length=MOST_CHOICES)] = ()
    answer: str = ""
    is_to_try: bool = field(default=False, name="try")
    speed: Annotated[float, Meta(ge=1, le=MOST_STEPS)] | None = None
    check: str = ""
