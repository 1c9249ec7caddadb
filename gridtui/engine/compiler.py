"""The only place that knows Numba: it compiles the step loop, and keeps it on disk."""

import hashlib
import os
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from gridtui.engine.learner import Learner, built_in
from gridtui.engine.loop import Limits, Loop, step_loop
from gridtui.engine.run import Run
from gridtui.engine.setup import configure, require_learner
from gridtui.learners.parts.kernels import COMMENTARY, KERNELS
from gridtui.worlds import parse_world

_loops: dict[str, Loop] = {}
_requested: set[str] = set()
_children: list[subprocess.Popen[bytes]] = []
_lock = threading.Lock()


def can_compile(learner: Learner) -> bool:
    return learner.is_built_in and _has_numba()


def loaded(learner: Learner) -> Loop | None:
    """The compiled loop, if it is ready now."""
    return _loops.get(learner.name)


def is_cached(learner: Learner) -> bool:
    return any(_cache_folder().glob(f"*/*{_loop_name(learner)}*.nbc"))


def load(learner: Learner) -> Loop:
    """The compiled loop, from the cache or compiled now."""
    with _lock:
        if learner.name not in _loops:
            _loops[learner.name] = _compile(learner)
    return _loops[learner.name]


def request(learner: Learner) -> None:
    """Have the loop ready soon. Compiling would hold the GIL, so a child fills the cache."""

    def prepare() -> None:
        if not is_cached(learner):
            _fill_cache_in_child(learner)
        load(learner)

    if learner.name not in _requested and can_compile(learner):
        _requested.add(learner.name)
        threading.Thread(target=prepare, daemon=True).start()


def stop_children() -> None:
    for child in _children:
        child.kill()


def _fill_cache_in_child(learner: Learner) -> None:
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", __name__, learner.name]
    _children.append(child := subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))
    child.wait()


def _compile(learner: Learner) -> Loop:
    import numba
    from numba.extending import overload, register_jitable

    # Kernels allocate nothing, so they need no reference counts, which would cost half the speed.
    options = {"_nrt": False, "error_model": "numpy", "forceinline": True}
    while KERNELS:
        register_jitable(**options)(KERNELS.pop())
    while COMMENTARY:
        overload(COMMENTARY.pop(), jit_options=options)(lambda *notes: lambda *notes: None)

    source = step_loop(learner)
    # Numba's cache goes by name, and notices edits only to the loop's own file.
    source.__qualname__ = _loop_name(learner)
    loop = numba.njit(source, nogil=True, error_model="numpy")
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_folder())
    with suppress(RuntimeError):  # nowhere to write: compile each time
        loop.enable_caching()
    numba.config.CACHE_DIR = usual

    # The types are the same in every world, so any run will do to name them.
    run = Run(configure(parse_world("SG", "sample"), learner, {}), learner, seed=0)
    sample = run.stage.dynamics, run.memory, run.record, run.rng, run.position, run.settings
    entry: Loop = loop.compile(tuple(map(numba.typeof, (*sample, Limits(0, 0, False)))))
    return entry


@cache
def _has_numba() -> bool:
    return find_spec("numba") is not None and os.environ.get("NUMBA_DISABLE_JIT", "0") == "0"


def _cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("gridtui"))


def _loop_name(learner: Learner) -> str:
    return f"{learner.name.replace('-', '_')}_{_source_digest()}"


@cache
def _source_digest() -> str:
    package = Path(__file__).parents[1]
    digest = hashlib.sha256(f"{sys.version} {package}".encode())
    for pattern in ("learners/**/*.py", "engine/*.py", "worlds/stage.py", "settings.py"):
        for file in sorted(package.glob(pattern)):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


if __name__ == "__main__":
    load(require_learner(built_in(sys.argv[1]), "WORLD"))
