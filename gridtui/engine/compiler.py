"""Gets compiled loops ready, at once or in the background. Failing that, learners interpret."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec

from gridtui.engine import loop_cache
from gridtui.engine.learner import Learner, built_in
from gridtui.engine.loop import Loop
from gridtui.engine.setup import require_learner

GIVING_WAY_SECONDS = 0.0002

failures: dict[str, str] = {}  # by built-in learner: why Numba failed

_refusals: dict[Learner, str] = {}  # why a user's learner cannot be compiled
_loops: dict[Learner, Loop] = {}
_requested: set[Learner] = set()
_preparing: list[threading.Thread] = []
_children: list[subprocess.Popen[bytes]] = []
_lock = threading.Lock()


def can_compile(learner: Learner) -> bool:
    return _has_numba() and learner.name not in failures and learner not in _refusals


def why_interpreted(learner: Learner) -> str:
    """For a user's learner whose job would have repaid compiling. The words follow "since"."""
    return _refusals.get(learner) or getattr(loaded(learner), "why_not", "")


def loaded(learner: Learner) -> Loop | None:
    """The compiled loop, if it is ready now."""
    return _loops.get(learner)


def is_loading() -> bool:
    """Loading takes six times as long if another thread keeps the GIL busy meanwhile."""
    return _lock.locked()


def give_way() -> None:
    """For long work with no keys to answer, which would starve the thread that loads a loop."""
    if any(thread.is_alive() for thread in _preparing):
        time.sleep(GIVING_WAY_SECONDS)
        with _lock:
            pass


def is_cached(learner: Learner) -> bool:
    return learner.is_built_in and loop_cache.is_intact(learner.name)


def load(learner: Learner) -> Loop | None:
    """The compiled loop, from the cache or compiled now. None if there can be none."""
    with _lock:
        if learner not in _loops and learner.name not in failures and learner not in _refusals:
            try:
                _loops[learner] = (
                    _compile(learner) if learner.is_built_in else _compile_own(learner)
                )
            except Exception as error:  # Numba and LLVM can fail in any way at all
                _note_failure(learner, error)
    return loaded(learner)


def _note_failure(learner: Learner, error: Exception) -> None:
    cause = str(error).strip().partition("\n")[0]
    if learner.is_built_in:
        failures[learner.name] = f"{type(error).__name__}: {cause}"
    else:
        _refusals[learner] = cause


def _compile_own(learner: Learner) -> Loop:
    from gridtui.engine.own_loop import OwnLoop

    return OwnLoop(learner)


def _compile(learner: Learner) -> Loop:
    from gridtui.engine.native import compile_loop

    with suppress(Exception), loop_cache.opened(learner.name) as folder:
        return compile_loop(learner, folder)
    return compile_loop(learner, None)  # the cache may have been the trouble


def request(learner: Learner) -> None:
    """Have the loop ready soon. Compiling would hold the GIL, so a child fills the cache."""

    def prepare() -> None:
        if learner.is_built_in and not is_cached(learner):
            _fill_cache_in_child(learner)
        load(learner)

    if learner not in _requested and can_compile(learner):
        _requested.add(learner)
        _preparing.append(thread := threading.Thread(target=prepare, daemon=True))
        thread.start()


def stop_children() -> None:
    for child in _children:
        child.kill()


def _fill_cache_in_child(learner: Learner) -> None:
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", __name__, learner.name]
    _children.append(child := subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))
    child.wait()


@cache
def _has_numba() -> bool:
    return find_spec("numba") is not None and os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"


if __name__ == "__main__":
    load(require_learner(built_in(sys.argv[1]), "WORLD"))
