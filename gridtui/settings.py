"""The one description of the settings, for the command line, world files and the live panel."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from gridtui.errors import InputError, nearest
from gridtui.words import number

OptionValue = float | int | bool | str
OptionValues = Mapping[str, OptionValue]


class Settings(NamedTuple):
    """What a learner reads. Numbers only, so that it compiles."""

    epsilon: float = 0.1  # as it stands in this episode, after any decay
    alpha: float = 0.5
    gamma: float = 1.0
    epsilon_decay: float = 1.0
    epsilon_min: float = 0.0
    initial_q: tuple[float, float] = (0.0, 0.0)
    first_visit: bool = True
    sample_average: bool = False
    lambda_: float = 0.9
    n: int = 4
    planning: int = 10
    kappa: float = 0.001
    max_steps: int = 10_000
    gamma_t: bool = True
    accumulating: bool = False  # a trace; otherwise it is replacing

    def changed(self, options: OptionValues) -> "Settings":
        """These settings, with some replaced by checked values under their option names."""
        fields: dict[str, Any] = dict(options)  # Any: each field has its own type
        fields.pop("policy", None)  # a learner finds that in its memory
        if "trace" in fields:
            fields["accumulating"] = fields.pop("trace") == "accumulating"
        if "lambda" in fields:
            fields["lambda_"] = fields.pop("lambda")
        if "visits" in fields:
            fields["first_visit"] = fields.pop("visits") == "first"
        if "initial_q" in fields:
            low, _, high = str(fields["initial_q"]).partition(":")
            fields["initial_q"] = (float(low), float(high or low))
        own = {name: fields.pop(name) for name in list(fields) if name not in self._fields}
        settings = self._replace(**fields)
        if own := getattr(self, "__dict__", {}) | own:
            settings = WithOwnSettings(*settings)
            vars(settings).update(own)
        return settings


class WithOwnSettings(Settings):
    """With those that a user's learner declares, as further attributes. It is never compiled."""

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("can't set attribute")

    def _replace(self, /, **fields: Any) -> "WithOwnSettings":  # Any: as in `changed`
        own = {name: fields.pop(name, value) for name, value in vars(self).items()}
        settings = super()._replace(**fields)
        vars(settings).update(own)
        return settings


class Kind(NamedTuple):
    """The values that a setting may take."""

    expects: str
    convert: Callable[[str], OptionValue]  # raises ValueError
    metavar: str
    choices: tuple[OptionValue, ...] = ()
    may_be_a_path: bool = False

    def parse(self, given: object, place: str) -> OptionValue:
        try:
            text = str(given)
            if self.may_be_a_path and text.strip() and text.strip().lower() not in self.choices:
                return text
            return self.convert(text.strip().lower().replace("−", "-"))
        except ValueError:
            shown = str(given)[:40] or "empty"
            raise InputError(f"{place} must be {self.expects}, not {shown}") from None


def between(low: int, high: int, whole: bool = False) -> Kind:
    def convert(text: str) -> OptionValue:
        value = int(text) if whole else float(text)
        if not low <= value <= high:
            raise ValueError(text)
        return value

    noun = "a whole number" if whole else "a number"
    return Kind(f"{noun} from {low:,} to {high:,}", convert, "N" if whole else "X")


def one_of(*choices: OptionValue) -> Kind:
    names = [str(choice).lower() for choice in choices]
    return Kind(
        " or ".join(names), lambda text: choices[names.index(text)], "|".join(names), choices
    )


def _number_or_range(text: str) -> OptionValue:
    ends = [float(AMOUNT.convert(end)) for end in text.split(":")]
    if len(ends) > 2 or ends[0] > ends[-1]:
        raise ValueError(text)
    return ends[0] if len(ends) == 1 else ":".join(map(written, ends))


def _number_or_list(text: str) -> OptionValue:
    if not re.fullmatch(r"\[.*\]|\(.*\)", text):
        return AMOUNT.convert(text)
    amounts = [AMOUNT.convert(part) for part in text[1:-1].removesuffix(",").split(",")]
    if len(amounts) > MOST_STEP_REWARDS:
        raise ValueError(text)
    return as_list_value(amounts)


def _refuse(text: str) -> OptionValue:
    raise ValueError(text)


def as_list_value(amounts: Sequence[OptionValue]) -> OptionValue:
    """Several amounts as one value, in the form in which a world file lists them."""
    return amounts[0] if len(amounts) == 1 else f"[{','.join(map(written, amounts))}]"


def amounts_in(value: OptionValue) -> tuple[float, ...]:
    return tuple(map(float, str(value).strip("[]").split(",")))


MAX_N = 1000
MOST_STEP_REWARDS = 20
MOST_SWEEPS = 100_000
SHARE = between(0, 1)
AMOUNT = between(-(10**9), 10**9)
START = Kind(f"{AMOUNT.expects}, or a rising range such as 0:1", _number_or_range, "X|LOW:HIGH")
REWARDS = Kind(
    f"{AMOUNT.expects}, or a list of up to {MOST_STEP_REWARDS} to draw from, such as [-12,10]",
    _number_or_list,
    "X",
)
NAMED_POLICY = one_of("random", "optimal")
POLICY = NAMED_POLICY._replace(
    expects="random, optimal or a file", metavar="random|optimal|FILE", may_be_a_path=True
)
WORD = Kind("a word", _refuse, "WORD", may_be_a_path=True)  # so it is kept as it is written
SEED = between(0, 10**18, whole=True)
EPISODES = between(1, 10**9, whole=True)
RUNS = between(1, 10**9, whole=True)
SWEEPS = between(0, MOST_SWEEPS, whole=True)
STEP = between(-(10**18), 10**18, whole=True)  # any before the first is the first
STEPS = between(1, 10**15, whole=True)
THREADS = between(1, 256, whole=True)


class Option(NamedTuple):
    symbol: str
    kind: Kind
    help: str
    idle: OptionValue | None = None  # the value at which it does nothing, and goes unmentioned
    live: bool = True  # whether it can change in the middle of a run


OPTIONS = {
    "policy": Option("policy", POLICY, "the policy whose values are wanted"),
    "epsilon": Option("ε", SHARE, "chance of a random move"),
    "alpha": Option("α", SHARE, "step size: how far each update moves a value"),
    "gamma": Option("γ", SHARE, "discount on later rewards"),
    "epsilon_decay": Option("ε decay", SHARE, "multiplies ε before each episode", 1.0),
    "epsilon_min": Option("ε min", SHARE, "where the decay of ε stops", 0.0),
    "initial_q": Option("Q₀", START, "first values; LOW:HIGH draws them", 0.0, live=False),
    "visits": Option("visits", one_of("first", "every"), "which visits in an episode count"),
    "sample_average": Option("average", one_of(True, False), "average returns; ignore α", False),
    "lambda": Option("λ", SHARE, "how slowly a trace fades"),
    "trace": Option(
        "trace", one_of("replacing", "accumulating"), "a visit sets its trace to 1, or adds 1"
    ),
    "n": Option("n", between(1, MAX_N, whole=True), "rewards to wait for"),
    "planning": Option("planning", between(0, 1000, whole=True), "replayed updates per step"),
    "kappa": Option("κ", SHARE, "bonus for moves long untried"),
    "gamma_t": Option("γ^t", one_of(True, False), "weigh the update of step t by γ^t", True),
    "max_steps": Option(
        "limit", between(1, 10**7, whole=True), "steps at which an episode is cut", live=False
    ),
}

# The keys of a world file that can be changed as a setting can.
RULES = {
    "slip": Option("slip", SHARE, "chance that a move slips another way"),
    "step_reward": Option("step reward", REWARDS, "what each step earns"),
}
ADJUSTABLE = OPTIONS | RULES
OTHER_NAMES = {"initial_v": "initial_q"}
# What else a command or a function takes. A learner's own setting cannot have one of these names.
COMMAND_OPTIONS = (
    *("world", "algo", "seed", "episodes", "steps", "runs", "keep_runs", "threads", "json", "out"),
    *("chart", "tables", "axis", "scale", "legend", "start", "goal", "like", "paused", "speed"),
    *("episode", "step", "ascii", "color", "theme", "view", "size", "kiosk", "help"),
)

# For a learner's DEFAULTS: the settings of ε-greedy choice from a table of action values.
EPSILON_GREEDY: OptionValues = {
    "epsilon": 0.1,
    "epsilon_decay": 1,
    "epsilon_min": 0,
    "initial_q": 0,
}


def own_option(name: str, default: OptionValue, file: str) -> Option:
    """A setting that a user's file declares. It takes values like its default."""

    def any_number(text: str) -> OptionValue:
        if not math.isfinite(value := float(text)):
            raise ValueError(text)
        # A default of 1 may be a count, or a temperature that could as well be 0.5.
        return int(value) if isinstance(default, int) and value.is_integer() else value

    meaning = f"a setting that {file} declares"
    if isinstance(default, bool):
        return Option(name, one_of(True, False), meaning)
    if isinstance(default, str):
        return Option(name, WORD, meaning, live=False)
    return Option(name, Kind("a number", any_number, "X"), meaning)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def checked(
    given: Mapping[str, object],
    place: Callable[[str], str] = str,
    known: Mapping[str, Option] = OPTIONS,
) -> dict[str, OptionValue]:
    """Settings by option name, each within its range. `place` says how the user named one."""
    values = {}
    for written_as, value in given.items():
        name = OTHER_NAMES.get(written_as, written_as)
        if name not in known:
            raise InputError(f"{place(name)} is not a setting; {nearest(name, known)}")
        if name in values:
            raise InputError(f"{place(written_as)} is given twice, under two names; keep one")
        values[name] = known[name].kind.parse(value, place(written_as))
    return values


def checked_defaults(
    given: Mapping[str, object], place: Callable[[str], str]
) -> dict[str, OptionValue]:
    """As `checked`, for the defaults in a file. Those never name another file."""
    return checked(
        given, place, OPTIONS | {"policy": OPTIONS["policy"]._replace(kind=NAMED_POLICY)}
    )


def split_values(text: str) -> list[str]:
    """At each comma that is not inside a list."""
    return re.split(r",(?![^\[]*\])", text)


def written(value: OptionValue) -> str:
    """A setting's value as one would type it."""
    return value if isinstance(value, str) else str(value).lower().removesuffix(".0")


def rounded(value: OptionValue) -> str:
    """A setting's value as it is shown."""
    return number(value) if isinstance(value, float) else written(value)


def mentions(options: OptionValues, leaving_out: Collection[str] = ()) -> dict[str, str]:
    """By name, the settings worth a mention, such as `α 0.5`."""
    table = "V" if "policy" in options else "Q"
    unsaid = {"max_steps", *leaving_out, *["alpha"] * bool(options.get("sample_average"))}
    idle = {name for name, option in ADJUSTABLE.items() if options.get(name) == option.idle}
    return {
        name: _mention(name, options[name], table)
        for name in in_order(options)
        if name not in unsaid | idle
    }


def in_order(names: Collection[str]) -> list[str]:
    """The built-in settings and rules as they are listed, and then a learner's own."""
    return [name for name in dict.fromkeys([*ADJUSTABLE, *names]) if name in names]


def brief(options: OptionValues, leaving_out: Collection[str] = ()) -> list[str]:
    return list(mentions(options, leaving_out).values())


def symbol_of(name: str, options: OptionValues) -> str:
    if name not in ADJUSTABLE:  # a learner's own
        return name
    symbol = ADJUSTABLE[name].symbol
    return symbol.replace("Q", "V") if "policy" in options else symbol


def _mention(name: str, value: OptionValue, table: str) -> str:
    match name:
        case "initial_q" if ":" in str(value):
            return f"{table} starts random in {str(value).replace(':', '–')}"
        case "initial_q":
            return f"{table} starts at {rounded(value)}"
        case "visits":
            return f"{value}-visit"
        case "trace":
            return str(value)
        case "policy" if value in POLICY.choices:
            return f"{value} policy"
        case "sample_average":
            return "sample averages"
        case "gamma_t":
            return "without γ^t"
    return f"{symbol_of(name, {})} {rounded(value)}"
