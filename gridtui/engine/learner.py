"""A learner's file, as the engine sees it. docs/learners.md describes each part."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct, field

from gridtui import catalog
from gridtui.engine.file_state import FileState, no_state
from gridtui.errors import InputError, nearest
from gridtui.learners import (
    EPSILON_GREEDY,
    Aside,
    Flags,
    Floats,
    Generator,
    Move,
    Plan,
    Settings,
    Table,
    Update,
    epsilon_greedy,
    follow_policy,
    kernel,
    new_table,
    new_values,
)
from gridtui.settings import ADJUSTABLE, Option, OptionValues, checked_defaults
from gridtui.words import plain
from gridtui.worlds import Stage, World
from gridtui.worlds.world import Advice

if TYPE_CHECKING:
    from gridtui.engine.own_sources import Sources

IN_THE_LOOP = ("learn", "choose", "end_episode", "has_settled")  # the functions that steps call
Recipe = tuple[Callable[..., object], tuple[object, ...]]  # a function and its arguments
# Any, in a hook: its memory is a `Memory`, or a `ValueMemory` if it learns V.
_WRITTEN = {"Q": "Q", "V": "V", "π": "θ"}  # by what is learned: the table that updates change
USUAL_ALPHA = {False: 0.5, True: 0.1}  # by whether it predicts


def plain_rule(table: str) -> str:
    """It is true of any update."""
    return f"{table} ← {table} + Δ{table}"


@kernel
def _do_nothing(memory: Table, settings: Settings) -> None:
    pass


@kernel
def _never(memory: Table) -> bool:
    return False


class Algorithm(Struct, frozen=True, eq=False, kw_only=True):
    """What learners and planners have in common."""

    HOOKS: ClassVar[tuple[str, ...]]  # the functions that its file may define

    name: str  # as the user gave it
    family: str  # the built-in whose defaults it takes in each world
    title: str
    learns: str  # Q; V, for a policy that is given; or π
    summary: str
    rule: str
    differs: str  # from Sarsa
    is_on_policy: bool  # it learns the values of its ε-greedy policy
    defaults: OptionValues
    recipe: Recipe
    own_options: Mapping[str, Option] = field(default_factory=dict)  # that a user's file declares
    new_state: Callable[[int, bool], FileState] = no_state  # given a seed, and `keeps_printed`

    def __reduce__(self) -> Recipe:
        """Its functions cannot be pickled, so it is loaded again."""
        return self.recipe

    @property
    def is_built_in(self) -> bool:
        return self.name in catalog.ALGORITHMS

    @property
    def predicts(self) -> bool:
        return self.learns == "V"

    @property
    def table_name(self) -> str:
        return _WRITTEN[self.learns]

    @property
    def option_names(self) -> set[str]:
        return {"gamma", *self.defaults}

    @property
    def adjustable(self) -> Mapping[str, Option]:
        return {**ADJUSTABLE, **self.own_options}

    def advice_in(self, world: World) -> Advice:
        return world.advice(self.family, self.predicts)

    def caveat_in(self, world: World, settings: Settings) -> str:
        return ""


class Planner(Algorithm, frozen=True):
    """It is given the rules, and sweeps."""

    HOOKS = ("sweep",)

    sweep: Callable[[Plan, Stage, float], tuple[Floats, Floats | None]]


class Learner(Algorithm, frozen=True):
    """It learns from the steps that it makes."""

    HOOKS = (
        *("learn", "new_memory", "choose", "end_episode", "has_settled"),
        *("policy", "state_values", "aside", "caveat"),
    )

    learn: Callable[[Any, Settings, Move, Generator], None]
    looks_ahead: bool = False
    working: str = ""
    new_memory: Callable[[Flags, Settings, Generator], Any] = new_table
    choose: Callable[[Any, Settings, int, Generator], int] = epsilon_greedy
    end_episode: Callable[[Any, Settings], None] = _do_nothing
    has_settled: Callable[[Any], bool] = _never
    policy: Callable[[Any], Floats] | None = None
    state_values: Callable[[Any], Floats] | None = None
    aside: Callable[[Any, Settings, list[Update]], Aside] | None = None
    caveat: Callable[[Stage, Settings], str] | None = None
    check: Callable[[Any], None] | None = None  # for a user's learner: raises LearnerError
    as_written: "tuple[Learner, Sources] | None" = None  # a user's, without its guards, to compile

    @property
    def option_names(self) -> set[str]:
        return {"max_steps", *super().option_names}

    def caveat_in(self, world: World, settings: Settings) -> str:
        if note := self.advice_in(world).note:
            return note
        return str(self.caveat(world.stages[0], settings) or "") if self.caveat else ""


@cache
def built_in(name: str) -> Algorithm:
    if name not in catalog.ALGORITHMS:
        fix = nearest(name, catalog.ALGORITHMS)
        raise InputError(f"there is no learner called {name}; {fix}")
    module = import_module(f"gridtui.learners.{catalog.source_file(name).stem}")
    return describe(module, name, recipe=(built_in, (name,)))


def describe(module: ModuleType, name: str, recipe: Recipe) -> Algorithm:
    parts = vars(module)
    if callable(parts.get("sweep")) and "learn" not in parts:
        return Planner(**_about(module, name, recipe, defaults={}), sweep=module.sweep)
    if not callable(parts.get("learn")):
        raise InputError(
            f"{name}: there is no function learn(memory, settings, move, rng); "
            "start from the output of gridtui show sarsa"
        )
    hooks = {hook: parts[hook] for hook in Learner.HOOKS if callable(parts.get(hook))}
    defaults: OptionValues = {**EPSILON_GREEDY, "alpha": USUAL_ALPHA[False]}
    if _what_it_learns(module, name) == "V":
        hooks = {"new_memory": new_values, "choose": follow_policy} | hooks
        defaults = {"alpha": USUAL_ALPHA[True], "initial_q": 0}
    return Learner(
        **_about(module, name, recipe, defaults),
        **hooks,
        looks_ahead=bool(parts.get("LOOKS_AHEAD")),
        working=str(parts.get("WORKING", "")),
    )


def _what_it_learns(module: ModuleType, name: str) -> str:
    has_policy = callable(vars(module).get("policy"))
    given = str(vars(module).get("LEARNS", "Q"))
    learns = {"q": "Q", "v": "V", "π": "π", "pi": "π"}.get(given.lower())
    if learns is None:
        raise InputError(f'{name}: LEARNS must be "Q", "V" or "π", not "{given[:20]}"')
    if learns == "π" and not has_policy:
        raise InputError(f"{name}: it LEARNS π, so add a function policy(memory) that returns π")
    if learns == "V" and has_policy:
        raise InputError(
            f'{name}: a learner of V is given its policy; take out policy(), or set LEARNS = "π"'
        )
    return "π" if has_policy else learns


def _about(module: ModuleType, name: str, recipe: Recipe, defaults: OptionValues) -> dict[str, Any]:
    """The fields of any `Algorithm`. Any: each has its own type."""
    parts = vars(module)
    learns = _what_it_learns(module, name)
    if not isinstance(given := parts.get("DEFAULTS", defaults), dict):
        raise InputError(f'{name}: DEFAULTS must be a dict, such as {{"alpha": 0.5}}')
    given = {key: value for key, value in given.items() if key != "policy" or learns == "V"}
    if learns == "V":
        given = {"policy": "random", **given}
    return {
        "name": name,
        "learns": learns,
        "family": str(parts.get("NAME", "")),
        "title": plain(str(parts.get("TITLE", name))),
        "summary": plain((module.__doc__ or "").partition("\n")[0]),
        "rule": plain(
            str(parts.get("RULE", plain_rule(_WRITTEN[learns] if "learn" in parts else "V")))
        ),
        "differs": plain(str(parts.get("DIFFERS", ""))),
        "is_on_policy": bool(parts.get("ON_POLICY")),
        "defaults": checked_defaults(given, lambda key: f"{name}: {key} in DEFAULTS"),
        "recipe": recipe,
    }
