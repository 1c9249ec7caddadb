"""The settings of a user's learner: the built-in ones that its source reads, and its own."""

import ast
import keyword
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from gridtui.engine.own_sources import Sources
from gridtui.engine.source_kinds import parsed
from gridtui.errors import InputError, nearest
from gridtui.settings import (
    COMMAND_OPTIONS,
    EPSILON_GREEDY,
    OPTIONS,
    OTHER_NAMES,
    RULES,
    Option,
    OptionValue,
    OptionValues,
    Settings,
    own_option,
)

_USUAL = Settings()
# By a field of `Settings`: the options that decide it, with their usual defaults.
_BEHIND: Mapping[str, OptionValues] = {
    **{name: {name: value} for name, value in _USUAL._asdict().items() if name in OPTIONS},
    "epsilon": {name: value for name, value in EPSILON_GREEDY.items() if name != "initial_q"},
    "initial_q": {"initial_q": 0},
    "lambda_": {"lambda": _USUAL.lambda_},
    "first_visit": {"visits": "first"},
    "accumulating": {"trace": "replacing"},
    "gamma": {},  # every learner has these two
    "max_steps": {},
}
# By a function of ours: the field that it reads on the file's behalf.
_READ_BY = {
    "epsilon_greedy": "epsilon",
    **dict.fromkeys(("first_values", "new_table", "new_values"), "initial_q"),
    **dict.fromkeys(("new_traces", "new_state_traces", "new_model"), "initial_q"),
}
_TAKEN = {*dir(Settings), *RULES, *COMMAND_OPTIONS, "run", "episode", "error"} - {"count", "index"}
_TAKE_SETTINGS = ("learn", "choose", "new_memory", "end_episode", "aside", "caveat")  # second


class Reads(NamedTuple):
    of_settings: set[str]  # the attributes taken from what is known to be the settings
    attributes: set[str]  # those taken from anything
    names: set[str]  # of the variables and functions that are used


def reads_in(sources: Sources) -> Reads:
    nodes = [node for source in sources.values() for node in ast.walk(parsed(source.text))]
    aliases = _names_for_settings(nodes)
    taken = list(_attributes_in(nodes))
    return Reads(
        of_settings={attribute for owner, attribute in taken if owner in aliases},
        attributes={attribute for _, attribute in taken},
        names={_name_of(node) for node in nodes},
    )


def _name_of(node: ast.AST) -> str:
    """`settings`, for `self.settings` too."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def _attributes_in(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        match node:
            case ast.Attribute(owner, attribute, ast.Load()):
                yield _name_of(owner), attribute
            case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(attribute)), *_]):
                yield _name_of(owner), attribute
            case ast.AugAssign(ast.Attribute(owner, attribute)):
                yield _name_of(owner), attribute


def _names_for_settings(nodes: list[ast.AST]) -> set[str]:
    """Follows them through assignments and calls, without regard to scope."""
    functions = list(_signatures(nodes))
    aliases = {"settings"}
    aliases.update(*(names[1:2] for name, names in functions if name in _TAKE_SETTINGS))
    passed: list[tuple[str, str]] = []  # from one name to another
    for node in nodes:
        if isinstance(node, ast.Assign):
            passed += [(_name_of(node.value), _name_of(target)) for target in node.targets]
        elif isinstance(node, ast.Call):
            passed += [(_name_of(named.value), named.arg or "") for named in node.keywords]
            for name, parameters in functions:
                if name == _name_of(node.func):
                    passed += zip(map(_name_of, node.args), parameters, strict=False)
    while more := {to for start, to in passed if start in aliases and to} - aliases:
        aliases |= more
    return aliases


def _signatures(nodes: Iterable[ast.AST]) -> Iterator[tuple[str, list[str]]]:
    """The name by which each function is called, and its parameters."""

    def parameters(arguments: ast.arguments) -> list[str]:
        every = [*arguments.posonlyargs, *arguments.args]
        return [one.arg for one in every if one.arg not in ("self", "cls")]

    for node in nodes:
        match node:
            case ast.FunctionDef(name, arguments) | ast.Assign(
                [ast.Name(name)], ast.Lambda(arguments)
            ):
                yield name, parameters(arguments)
            case ast.ClassDef(name, body=body):
                for method in body:
                    if isinstance(method, ast.FunctionDef) and method.name == "__init__":
                        yield name, parameters(method.args)


def split_defaults(
    given: Mapping[object, object], reads: Reads, file: str
) -> tuple[dict[str, object], dict[str, OptionValue]]:
    """A file's DEFAULTS, as the built-in settings and its own."""
    built_in, own = {}, {}
    for key, value in given.items():
        name = "lambda" if key == "lambda_" else str(key)
        if name in OPTIONS | OTHER_NAMES:
            built_in[name] = value
        else:
            _check_name(name, reads, f"{file}: {name} in DEFAULTS")
            own[name] = _own_default(value, f"{file}: {name} in DEFAULTS")
    return built_in, own


def _check_name(name: str, reads: Reads, place: str) -> None:
    if _BEHIND.get(name):
        raise InputError(f"{place} is set by {next(iter(_BEHIND[name]))}; give that instead")
    if name in _TAKEN or name.startswith("no_"):
        raise InputError(f"{place} is a name that gridtui uses for something else; choose another")
    if not name.isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
        raise InputError(f"{place} cannot follow `settings.`; use a name such as step_size")
    if name not in reads.attributes:
        fix = nearest(name, OPTIONS, "read it, or take it out")
        raise InputError(
            f"{place} is not a built-in setting, and the file never reads settings.{name}; {fix}"
        )


def _own_default(given: object, place: str) -> OptionValue:
    value = given.item() if isinstance(given, np.generic) else given
    is_a_number = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    if not (isinstance(value, int | float | str) and (is_a_number or isinstance(value, str))):
        raise InputError(
            f"{place} must be a finite number, True, False or a word, not {str(value)[:40]}; "
            "keep anything else in a constant"
        )
    return value


def own_options(defaults: OptionValues, file: str) -> dict[str, Option]:
    return {name: own_option(name, value, file) for name, value in defaults.items()}


def defaults_of_those_read(fields: Iterable[str], declared: OptionValues) -> OptionValues:
    """For the fields that no declared setting decides."""
    found: dict[str, OptionValue] = {}
    for field in sorted(fields):
        options = _BEHIND.get(field, {})
        if options and next(iter(options)) not in declared:
            found |= options
    return found


def read_on_its_behalf(functions: Iterable[str]) -> set[str]:
    return {_READ_BY[name] for name in functions if name in _READ_BY}
