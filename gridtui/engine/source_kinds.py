"""Tells a learner's file from a whole Gymnasium script, without running either."""

import ast
import warnings
from collections.abc import Iterator

_GYMS = ("gym", "gymnasium", "gridtui.gym")


def parsed(text: str) -> ast.Module:
    """Empty, if it is not Python. Whatever runs it will say what is wrong, and where."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def is_script(text: str) -> bool:
    """Whether it steps an environment itself, in place of having gridtui call its `learn`."""
    tree = parsed(text)
    has_gym = any(f"{name}.".startswith(f"{gym}.") for name in imported_by(tree) for gym in _GYMS)
    calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    steps = {"step", "reset"} <= {call.attr for call in calls if isinstance(call, ast.Attribute)}
    # A script's own function may well be learn(memory), for a memory of moves to replay.
    return (has_gym and steps) if any(map(_is_learn, tree.body)) else (has_gym or steps)


def is_learner(text: str) -> bool:
    """Whether it has a `learn` or a `sweep` for gridtui to call."""
    named = set()
    for node in parsed(text).body:
        match node:
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]):
                named.add(name)
            case ast.ImportFrom(_, aliases):
                named |= {alias.asname or alias.name for alias in aliases}
    return bool(named & {"learn", "sweep"}) and not is_script(text)


def _is_learn(node: ast.stmt) -> bool:
    if not (isinstance(node, ast.FunctionDef) and node.name == "learn"):
        return False
    parameters = [*node.args.posonlyargs, *node.args.args]
    return bool(parameters) and parameters[0].arg == "memory"


def imported_by(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
