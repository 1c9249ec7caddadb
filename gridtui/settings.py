"""The one description of the settings, for the command line, world files and the live panel."""

from collections.abc import Callable, Mapping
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

    def changed(self, options: OptionValues) -> "Settings":
        """These settings, with some replaced by checked values under their option names."""
        fields: dict[str, Any] = dict(options)  # Any: each field has its own type
        if "lambda" in fields:
            fields["lambda_"] = fields.pop("lambda")
        if "visits" in fields:
            fields["first_visit"] = fields.pop("visits") == "first"
        if "initial_q" in fields:
            low, _, high = str(fields["initial_q"]).partition(":")
            fields["initial_q"] = (float(low), float(high or low))
        return self._replace(**fields)


class Kind(NamedTuple):
    """The values that a setting may take."""

    expects: str
    convert: Callable[[str], OptionValue]  # raises ValueError
    metavar: str
    choices: tuple[OptionValue, ...] = ()

    def parse(self, given: object, place: str) -> OptionValue:
        try:
            return self.convert(str(given).strip().lower().replace("−", "-"))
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


MAX_N = 1000
SHARE = between(0, 1)
AMOUNT = between(-(10**9), 10**9)
START = Kind(f"{AMOUNT.expects}, or a rising range such as 0:1", _number_or_range, "X|LOW:HIGH")
SEED = between(0, 10**18, whole=True)
EPISODES = between(1, 10**9, whole=True)
RUNS = between(1, 10**9, whole=True)
STEPS = between(1, 10**15, whole=True)
THREADS = between(1, 256, whole=True)


class Option(NamedTuple):
    symbol: str
    kind: Kind
    help: str
    idle: OptionValue | None = None  # the value at which it does nothing, and goes unmentioned
    live: bool = True  # whether it can change in the middle of a run


OPTIONS = {
    "epsilon": Option("ε", SHARE, "chance of a random move"),
    "alpha": Option("α", SHARE, "step size: how far each update moves a value"),
    "gamma": Option("γ", SHARE, "discount on later rewards"),
    "epsilon_decay": Option("ε decay", SHARE, "multiplies ε before each episode", 1.0),
    "epsilon_min": Option("ε min", SHARE, "where the decay of ε stops", 0.0),
    "initial_q": Option("Q₀", START, "first values; LOW:HIGH draws them", 0.0, live=False),
    "visits": Option("visits", one_of("first", "every"), "which visits in an episode count"),
    "sample_average": Option("average", one_of(True, False), "average returns; ignore α", False),
    "lambda": Option("λ", SHARE, "how slowly a trace fades"),
    "n": Option("n", between(1, MAX_N, whole=True), "rewards to wait for"),
    "planning": Option("planning", between(0, 1000, whole=True), "replayed updates per step"),
    "kappa": Option("κ", SHARE, "bonus for moves long untried"),
    "gamma_t": Option("γ^t", one_of(True, False), "weigh the update of step t by γ^t", True),
    "max_steps": Option(
        "limit", between(1, 10**7, whole=True), "steps at which an episode is cut", live=False
    ),
}

# For a learner's DEFAULTS: the settings of ε-greedy choice from a table of action values.
EPSILON_GREEDY: OptionValues = {
    "epsilon": 0.1,
    "epsilon_decay": 1,
    "epsilon_min": 0,
    "initial_q": 0,
}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def checked(
    given: Mapping[str, object], place: Callable[[str], str] = str
) -> dict[str, OptionValue]:
    """Settings by option name, each within its range. `place` says how the user named one."""
    for name in given:
        if name not in OPTIONS:
            raise InputError(f"{place(name)} is not a setting; {nearest(name, OPTIONS)}")
    return {name: OPTIONS[name].kind.parse(value, place(name)) for name, value in given.items()}


def written(value: OptionValue) -> str:
    """A setting's value as one would type it."""
    return str(value).lower().removesuffix(".0")


def rounded(value: OptionValue) -> str:
    """A setting's value as it is shown."""
    return number(value) if isinstance(value, float) else written(value)


def mentions(options: OptionValues) -> dict[str, str]:
    """By name, the settings worth a mention, such as `α 0.5`."""
    return {
        name: _mention(name, options[name])
        for name, option in OPTIONS.items()
        if name in options and name != "max_steps" and options[name] != option.idle
    }


def brief(options: OptionValues) -> list[str]:
    return list(mentions(options).values())


def _mention(name: str, value: OptionValue) -> str:
    match name:
        case "initial_q" if ":" in str(value):
            return f"Q starts random in {str(value).replace(':', '–')}"
        case "initial_q":
            return f"Q starts at {rounded(value)}"
        case "visits":
            return f"{value}-visit"
        case "sample_average":
            return "sample averages"
        case "gamma_t":
            return "without γ^t"
    return f"{OPTIONS[name].symbol} {rounded(value)}"
