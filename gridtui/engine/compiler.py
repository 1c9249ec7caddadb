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

failures: dict[str, str] = {}  # by learner: why it could not be compiled

_loops: dict[str, Loop] = {}
_requested: set[str] = set()
_preparing: list[threading.Thread] = []
_children: list[subprocess.Popen[bytes]] = []
_lock = threading.Lock()


def can_compile(learner: Learner) -> bool:
    return learner.is_built_in and _has_numba() and learner.name not in failures


def loaded(learner: Learner) -> Loop | None:
    """The compiled loop, if it is ready now."""
    return _loops.get(learner.name)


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
    return loop_cache.is_intact(learner.name)


def load(learner: Learner) -> Loop | None:
    """The compiled loop, from the cache or compiled now. None if there can be none."""
    with _lock:
        if learner.name not in _loops and learner.name not in failures:
            try:
                _loops[learner.name] = _compile(learner)
            except Exception as error:  # Numba and LLVM can fail in any way at all
                cause = str(error).strip().partition("\n")[0]
                failures[learner.name] = f"{type(error).__name__}: {cause}"
    return loaded(learner)


def _compile(learner: Learner) -> Loop:
    from gridtui.engine.native import compile_loop

    with suppress(Exception), loop_cache.opened(learner.name) as folder:
        return compile_loop(learner, folder)
    return compile_loop(learner, None)  # the cache may have been the trouble


def request(learner: Learner) -> None:
    """Have the loop ready soon. Compiling would hold the GIL, so a child fills the cache."""

    def prepare() -> None:
        if not is_cached(learner):
            _fill_cache_in_child(learner)
        load(learner)

    if learner.name not in _requested and can_compile(learner):
        _requested.add(learner.name)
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
