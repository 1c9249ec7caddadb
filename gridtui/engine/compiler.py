"""Gets compiled loops ready, at once or in the background, and keeps them on disk."""

import hashlib
import os
import subprocess
import sys
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from gridtui.engine.learner import Learner, built_in
from gridtui.engine.loop import Loop
from gridtui.engine.setup import require_learner

_loops: dict[str, Loop] = {}
_requested: set[str] = set()
_children: list[subprocess.Popen[bytes]] = []
_lock = threading.Lock()


def can_compile(learner: Learner) -> bool:
    return learner.is_built_in and _has_numba()


def loaded(learner: Learner) -> Loop | None:
    """The compiled loop, if it is ready now."""
    return _loops.get(learner.name)


def is_loading() -> bool:
    """Loading takes six times as long if another thread keeps the GIL busy meanwhile."""
    return _lock.locked()


def is_cached(learner: Learner) -> bool:
    return any(_cache_folder().glob(f"*/*{_loop_name(learner)}*.nbc"))


def load(learner: Learner) -> Loop:
    """The compiled loop, from the cache or compiled now."""
    with _lock:
        if learner.name not in _loops:
            from gridtui.engine.native import compile_loop

            _loops[learner.name] = compile_loop(learner, _loop_name(learner), _cache_folder())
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
