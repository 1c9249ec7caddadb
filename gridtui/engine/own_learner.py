"""A user's learner: ordinary Python, interpreted, with its faults traced to its own lines."""

import sys
import threading
import traceback
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from msgspec.structs import replace

from gridtui.engine.blame import Hook, blame
from gridtui.engine.learner import Algorithm, describe
from gridtui.engine.own_checks import with_checks
from gridtui.files import read_text
from gridtui.words import plain

# Any, in this file: the user's code may take and return anything.

_MODULE_PREFIX = "gridtui_learner_"


def load_own(name: str) -> Algorithm:
    return _from_source(name, read_text(Path(name)))


def _from_source(name: str, text: str) -> Algorithm:
    module = ModuleType(_MODULE_PREFIX + Path(name).stem)
    module.__file__ = name
    sys.modules[module.__name__] = module  # dataclasses look their module up
    _guarded(lambda: exec(compile(text, name, "exec"), vars(module)), name)()

    found = with_checks(describe(module, name, recipe=(_from_source, (name, text))))
    hooks = {hook: getattr(found, hook) for hook in found.HOOKS if getattr(found, hook)}
    guarded: dict[str, Any] = {hook: _guarded(function, name) for hook, function in hooks.items()}
    return replace(found, title=plain(Path(name).name), **guarded)


def _guarded(function: Hook, name: str) -> Hook:
    @wraps(function)
    def guarded(*arguments: Any) -> Any:
        try:
            with np.errstate(all="ignore"):  # the table's own check says more than a warning
                return function(*arguments)
        except (Exception, SystemExit) as error:
            raise blame(name, function, error) from error

    return guarded


def line_being_run() -> str:
    """Where in a user's learner the main thread is now, if it is in one."""
    top = sys._current_frames()[threading.main_thread().ident or 0]
    for frame, line in traceback.walk_stack(top):
        if frame.f_globals.get("__name__", "").startswith(_MODULE_PREFIX):
            return plain(f"{frame.f_code.co_filename}, line {line}")
    return ""
