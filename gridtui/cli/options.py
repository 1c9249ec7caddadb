"""The options that commands share, built from the one description of the settings."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import click
from click.shell_completion import CompletionItem

from gridtui import catalog
from gridtui.errors import InputError
from gridtui.settings import (
    ADJUSTABLE,
    EPISODES,
    OPTIONS,
    OTHER_NAMES,
    RUNS,
    SEED,
    STEPS,
    THREADS,
    Kind,
    between,
    flag,
    split_values,
)

# Any: click hands a command whatever each option converted to.
Given = dict[str, Any]

COLOURS = ("auto", "truecolor", "256", "16", "none")
THEMES = ("dark", "light")


class Checked(click.ParamType[object]):
    """A value of a `Kind`; with `many`, a comma-separated list of them."""

    def __init__(self, kind: Kind, many: bool = False) -> None:
        self.kind, self.many, self.name = kind, many, kind.metavar

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"{self.name},..." if self.many else self.name

    def convert(self, value: object, param: click.Parameter | None, ctx: object) -> object:
        place = " or ".join(reversed(param.opts)) if param else "the value"
        if not self.many:
            return self.kind.parse(value, place)
        parts = split_values(str(value))
        return list(dict.fromkeys(self.kind.parse(part, place) for part in parts))


def names_or_files(names: Iterable[str], incomplete: str) -> list[CompletionItem]:
    matches = [CompletionItem(name) for name in names if name.startswith(incomplete)]
    return matches or [CompletionItem(incomplete, type="file")]


def _completing(names: Iterable[str]) -> Callable[[object, object, str], list[CompletionItem]]:
    return lambda context, parameter, incomplete: names_or_files(names, incomplete)


def world(required: bool = True) -> click.Parameter:
    return click.Argument(["world"], required=required, shell_complete=_completing(catalog.WORLDS))


def map_reading() -> list[click.Parameter]:
    legend = "What the map's own characters mean, such as '%=# P=S .=G'."
    like = "Take this built-in world's rules and defaults."
    return [
        click.Option(["--legend"], metavar="PAIRS", multiple=True, help=legend),
        click.Option(["--start"], metavar="R,C", help="Mark the start: row and column, from 0."),
        click.Option(["--goal"], metavar="R,C", help="Mark the goal."),
        click.Option(
            ["--like"], metavar="WORLD", help=like, shell_complete=_completing(catalog.WORLDS)
        ),
    ]


def built_in_name() -> click.Parameter:
    names = dict.fromkeys(catalog.WORLDS + catalog.ALGORITHMS + catalog.LESSONS)
    return click.Argument(["name"], shell_complete=_completing(names))


def algo(text: str, many: bool = False) -> click.Parameter:
    complete = _completing(catalog.ALGORITHMS)
    return click.Option(
        ["--algo"], metavar="NAME", multiple=many, help=text, shell_complete=complete
    )


def checked(name: str, kind: Kind, text: str, default: object = None) -> click.Parameter:
    shown = default is not None
    return click.Option([name], type=Checked(kind), help=text, default=default, show_default=shown)


def setting(name: str, many: bool = False) -> click.Parameter:
    option = ADJUSTABLE[name]
    text = option.help[0].upper() + option.help[1:] + "."
    for letter, spelled in (("ε", "epsilon"), ("α", "alpha"), ("γ", "gamma")):
        text = text.replace(letter, spelled)  # help is ASCII, for any terminal
    if option.kind.choices == (True, False):
        return click.Option([f"{flag(name)}/{flag('no_' + name)}"], default=None, help=text)
    flags = [flag(name), *(flag(other) for other, meant in OTHER_NAMES.items() if meant == name)]
    return click.Option(flags, type=Checked(option.kind, many), help=text)


def learning(many: bool = False) -> list[click.Parameter]:
    seed = checked("--seed", SEED, "The same seed gives the same run.", 0)
    return [seed, *(setting(name, many) for name in ADJUSTABLE)]


def settings_in(given: Given) -> Given:
    """A file's own settings are still text."""
    built_in = {name: given[name] for name in OPTIONS if given.get(name) is not None}
    return {**built_in, **given.get("own", {})}


def variations_given(given: Given) -> Given:
    """A list of values for each setting or rule that was given."""
    own = {name: split_values(text) for name, text in given.get("own", {}).items()}
    return {name: as_list(given[name]) for name in ADJUSTABLE if given.get(name) is not None} | own


def as_list(value: Any) -> list[Any]:
    """`compare` takes several values for most settings, but one for a switch."""
    return value if isinstance(value, list) else [value]


def look() -> list[click.Parameter]:
    colours = click.Choice(COLOURS, case_sensitive=False)
    themes = click.Choice(THEMES, case_sensitive=False)
    return [
        click.Option(["--ascii"], is_flag=True, help="Draw in ASCII only."),
        click.Option(["--color"], type=colours, default="auto", help="Colours to use."),
        click.Option(["--theme"], type=themes, default="dark", help="Light suits a projector."),
    ]


def _speed(text: str) -> float | str:
    if text in ("auto", "max"):
        return text
    if not 0.01 <= float(text) <= 1e9:
        raise ValueError(text)
    return float(text)


def playing() -> list[click.Parameter]:
    speed = Kind("auto, max, or steps a second from 0.01 to 1,000,000,000", _speed, "X|auto|max")
    return [
        click.Option(["--paused"], is_flag=True, help="Wait for a key before the first step."),
        checked("--speed", speed, "Steps a second.", "auto"),
        checked("--episode", EPISODES, "Open at the start of this episode."),
        checked("--step", STEPS, "Open at this step, paused."),
        *look(),
    ]


class Size(click.ParamType[tuple[int, int]]):
    name = "size"

    def convert(self, value: object, param: object, ctx: object) -> tuple[int, int]:
        found = re.fullmatch(r"\s*(\d{1,3})\s*[xX×,]\s*(\d{1,3})\s*", str(value))
        width, height = map(int, found.groups()) if found else (0, 0)
        if not (60 <= width <= 400 and 20 <= height <= 120):
            given = str(value)[:40] or "empty"
            raise InputError(f"--size must be columns by rows, from 60x20 to 400x120, not {given}")
        return width, height


def _showing() -> list[click.Parameter]:
    kiosk = "For untrusted visitors: no files, capped."
    out = "Draw it to a file instead: .svg or .png for one moment, .gif for a film."
    size = "Of that picture, in characters.  [default: 80x24]"
    return [
        click.Option(["--out"], metavar="FILE", type=click.Path(), help=out),
        click.Option(["--size"], metavar="120x36", type=Size(), help=size),
        click.Option(["--kiosk"], is_flag=True, help=kiosk),
    ]


def watching() -> list[click.Parameter]:
    view = click.Option(["--view"], metavar="NAME", help="What the cells show, such as values.")
    return [*playing(), view, *_showing()]


def lesson() -> list[click.Parameter]:
    return [
        click.Argument(["name"], required=False, shell_complete=_completing(catalog.LESSONS)),
        checked("--scene", between(1, 10**6, whole=True), "Open at this scene, or draw it."),
        click.Option(["--answer"], is_flag=True, help="Draw a question's answer instead."),
        click.Option(["--paused"], is_flag=True, help="Jump to each scene; never play up to it."),
        *look(),
        *_showing(),
    ]


def scripts() -> list[click.Parameter]:
    python = "The Python that has the script's packages.  [default: python3]"
    return [
        click.Option(["--python"], metavar="PATH", type=click.Path(), help=python),
        click.Option(["--table"], metavar="NAME", help="The table to follow, of several."),
        checked("--seed", SEED, "For whatever the script does not seed itself.", 0),
    ]


def checking() -> list[click.Parameter]:
    intended, complete = (
        "The rule that was asked for, such as sarsa.",
        _completing(catalog.LEARNERS),
    )
    seconds = Kind("seconds, from 0.1 to 86,400", _seconds, "SECONDS")
    steps = "Of each script, from its first update on.  [default: a million, shared among files]"
    return [
        click.Option(["--as", "intended"], metavar="NAME", help=intended, shell_complete=complete),
        checked("--timeout", seconds, "For each file.", 30),
        checked("--steps", STEPS, steps),
        as_json(),
        click.Option(["--out"], metavar="FILE", type=click.Path(), help="Also save a .csv."),
    ]


def _seconds(text: str) -> float:
    if not 0.1 <= float(text) <= 86_400:
        raise ValueError(text)
    return float(text)


def as_json() -> click.Parameter:
    return click.Option(["--json"], is_flag=True, help="Print JSON instead of the report.")


def batch(runs: int) -> list[click.Parameter]:
    charts = click.Choice(["steps", "return", "progress", "error", "values"], case_sensitive=False)
    saving = "Also save a .csv, .npz, .png, .svg or .pdf. May be repeated."
    return [
        checked("--episodes", EPISODES, "Per run.  [default: the world's, or 500]"),
        checked("--steps", STEPS, "Stop each run after this many steps instead."),
        checked("--runs", RUNS, "Run i uses the seed plus i.", runs),
        as_json(),
        click.Option(["--out"], metavar="FILE", type=click.Path(), multiple=True, help=saving),
        click.Option(["--chart"], type=charts, help="The curve to print, and to save."),
        checked("--threads", THREADS, "Cores to use; it changes no result.  [default: all]"),
        *look(),
    ]


def sweeping() -> list[click.Parameter]:
    axis = "The setting to draw the score against.  [default: the one with most values]"
    scales = click.Choice(["log", "linear"], case_sensitive=False)
    return [
        click.Option(["--axis"], metavar="SETTING", help=axis),
        click.Option(["--scale"], type=scales, help="Of that axis.  [default: as its values lie]"),
    ]
