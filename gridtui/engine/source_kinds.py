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
    if any(map(_is_learn, tree.body)):
        return False
    if any(f"{name}.".startswith(f"{gym}.") for name in _imported(tree) for gym in _GYMS):
        return True
    calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {"step", "reset"} <= {call.attr for call in calls if isinstance(call, ast.Attribute)}


def _is_learn(node: ast.stmt) -> bool:
    if not (isinstance(node, ast.FunctionDef) and node.name == "learn"):
        return False
    parameters = [*node.args.posonlyargs, *node.args.args]
    return bool(parameters) and parameters[0].arg == "memory"


def _imported(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
