"""Traces a fault in a user's learner to its own line, and says what may mend it."""

import re
import traceback
from collections.abc import Callable
from functools import partial
from inspect import isroutine, unwrap
from types import CodeType, FrameType
from typing import Any

from gridtui import learners
from gridtui.errors import LearnerError, nearest
from gridtui.words import plain

Hook = Callable[..., Any]  # Any: the user's code may take and return anything

MODULE_PREFIX = "gridtui_learner_"
OUT_OF_DATE = (
    "if this is a copy from an older gridtui, make a new one with gridtui show NAME --out FILE, "
    "and repeat your changes in it"
)
_HINTS = {
    "can't set attribute": "this is a fixed tuple; keep what changes in memory.own",
    "=: 'NoneType' and": "if this is memory.own, give it a first value in new_memory",
    "destination is read-only": "if this is memory.policy, it is given, and cannot be changed",
    "array is 1-dimensional, but 2": "if this is memory.v, it has one value for each state",
}


class Halt(BaseException):
    """Stops a user's code from outside. It is no `Exception`, which that code might catch."""


def is_own_module(name: object) -> bool:
    return isinstance(name, str) and name.startswith(MODULE_PREFIX)


def is_own_frame(frame: FrameType) -> bool:
    """In the user's file or one beside it, and not in what `dataclass` or `eval` wrote for it."""
    names = frame.f_globals
    is_in_the_file = frame.f_code.co_filename == names.get("__file__")
    return is_in_the_file and is_own_module(names.get("__name__"))


def blame(name: str, function: Hook, error: BaseException) -> LearnerError:
    """The error at its last line in the user's files, or else where the function begins."""
    places = [(code.co_filename, code.co_firstlineno)] if (code := _own_code(function)) else []
    for frame, line in traceback.walk_tb(error.__traceback__):
        if is_own_frame(frame):
            places.append((frame.f_code.co_filename, _line_of(frame, line)))
    cause = _in_words(error)
    if isinstance(error, SyntaxError) and (file := error.filename or "").endswith((name, ".py")):
        places, cause = [(file, error.lineno or 1)], error.msg
    place = "{}, line {}".format(*places[-1]) if places else name
    kind = "" if isinstance(error, Halt) else f"{type(error).__name__}: "
    return LearnerError(plain(f"{place}: {kind}{cause}").removesuffix(": "))


def _line_of(frame: FrameType, line: int | None) -> int:
    """The jump at the foot of a loop may have no line. The last one before it then serves."""
    if line and line > 0:
        return line
    earlier = [at for start, _, at in frame.f_code.co_lines() if at and start <= frame.f_lasti]
    return earlier[-1] if earlier else frame.f_code.co_firstlineno


def _own_code(hook: Hook) -> CodeType | None:
    function: Any = unwrap(hook)  # Any: it may be anything that can be called
    if isinstance(function, partial):
        return _own_code(function.func)
    if not isroutine(function):
        function = type(function).__call__
    is_own = is_own_module(getattr(function, "__globals__", {}).get("__name__"))
    return function.__code__ if is_own else None


def _in_words(error: BaseException) -> str:
    cause = str(error).replace("_FiniteTable", "numpy.ndarray")
    cause = re.sub(rf"{MODULE_PREFIX}[0-9a-f]{{8}}_", "", cause)
    if isinstance(error, AttributeError) and isinstance(error.obj, learners.Settings):
        names = [*error.obj._fields, *getattr(error.obj, "__dict__", ())]
        fix = nearest(error.name or "", names, "declare it in DEFAULTS")
        return f"there is no settings.{error.name}; {fix}"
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
