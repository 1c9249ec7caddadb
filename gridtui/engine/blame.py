"""Traces a fault in a user's learner to its own line, and says what may mend it."""

import re
import traceback
from collections.abc import Callable
from inspect import unwrap
from typing import Any

from gridtui import learners
from gridtui.errors import LearnerError, nearest
from gridtui.words import plain

Hook = Callable[..., Any]  # Any: the user's code may take and return anything

OUT_OF_DATE = (
    "if this is a copy from an older gridtui, make a new one with gridtui show NAME --out FILE, "
    "and repeat your changes in it"
)
_HINTS = {
    "can't set attribute": "change a table in place, as in memory.v[:] = ... or memory.q[:] = ...",
    "destination is read-only": "if this is memory.policy, it is given, and cannot be changed",
    "array is 1-dimensional, but 2": "if this is memory.v, it has one value for each state",
}


def blame(name: str, function: Hook, error: BaseException) -> LearnerError:
    """The error at its last line in the user's file, or else where the function begins."""
    code = getattr(unwrap(function), "__code__", None)
    lines = [code.co_firstlineno] if code and code.co_filename == name else []
    frames = traceback.walk_tb(error.__traceback__)
    lines += [line for frame, line in frames if frame.f_code.co_filename == name]
    cause = _in_words(error)
    if isinstance(error, SyntaxError) and error.filename == name:
        lines, cause = [error.lineno or 1], error.msg
    place = f"{name}, line {lines[-1]}" if lines else name
    return LearnerError(plain(f"{place}: {type(error).__name__}: {cause}").removesuffix(": "))


def _in_words(error: BaseException) -> str:
    cause = str(error).replace("_FiniteTable", "numpy.ndarray")
    if isinstance(error, AttributeError) and hasattr(error.obj, "_fields"):
        if error.name == "v" and isinstance(error.obj, learners.Memory):
            return f'{cause}; to learn V, put LEARNS = "V" at the top of the file'
        if error.name == "q" and isinstance(error.obj, learners.ValueMemory):
            return f"{cause}; a learner of V has memory.v, by state"
        return f"{cause}; {nearest(error.name or '', error.obj._fields)}"
    if hint := next((hint for words, hint in _HINTS.items() if words in cause), ""):
        return f"{cause}; {hint}"
    if not (isinstance(error, ImportError) and error.name and error.name.startswith("gridtui.")):
        return cause

    cause = cause.partition(" (")[0]  # what follows is a path inside gridtui
    if error.name.startswith("gridtui.learners."):
        return f"{cause}; {OUT_OF_DATE}"
    if error.name == "gridtui.learners" and (missing := re.search(r"name '(\w+)'", cause)):
        return f"{cause}; {nearest(missing[1], learners.__all__, 'see docs/learners.md')}"
    return f"{cause}; import from gridtui.learners"
