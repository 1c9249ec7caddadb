"""What is changed round the script: it is seeded, it does not wait, and its steps are heard."""

from __future__ import annotations

import random
import sys
import time
from functools import wraps
from importlib.util import LazyLoader, find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any, Callable

if TYPE_CHECKING:
    from .steps import Recorder

# Any, in this file: the wrappers pass on whatever the script gives them.

LONGEST_PAUSE = 10  # seconds; a longer sleep is not for show


class _ImportWatch:
    """Lets `adjust` change how one module is loaded."""

    def __init__(self, name: str, adjust: Callable[[Any], None]) -> None:
        self._name, self._adjust = name, adjust
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name != self._name:
            return None
        sys.meta_path.remove(self)
        if spec := find_spec(name):
            self._adjust(spec)
        return spec


def after_import(name: str, then: Callable[[ModuleType], None]) -> None:
    def adjust(spec: Any) -> None:
        execute = spec.loader.exec_module

        def execute_and_tell(module: ModuleType) -> None:
            execute(module)
            then(module)

        spec.loader.exec_module = execute_and_tell

    _ImportWatch(name, adjust)


def put_off_plotting() -> None:
    """pyplot is slow to load, and is needed only at the end."""
    _ImportWatch("matplotlib.pyplot", lambda spec: setattr(spec, "loader", LazyLoader(spec.loader)))


def seed_the_unseeded(seed: int) -> None:
    """So that a moment can be found again. A seed of the script's own still counts."""
    seeds = random.Random(seed)
    usual = random.Random.seed

    def seed_with(self: random.Random, a: Any = None, version: int = 2) -> None:
        usual(self, seeds.getrandbits(64) if a is None else a, version)

    def seed_numpy(module: Any) -> None:
        module.bit_generator.randbits = seeds.getrandbits  # where it turns when it has no seed
        module.seed()

    random.Random.seed = seed_with  # type: ignore[method-assign]  # that is the point
    random.seed = random._inst.seed  # of the generator behind `random`
    random.seed()
    after_import("numpy.random", seed_numpy)


def skip_pauses() -> None:
    """gridtui sets the pace."""
    sleep = time.sleep
    time.sleep = lambda seconds: sleep(seconds if float(seconds) > LONGEST_PAUSE else 0)


def hear_environments(base: Any, recorder: Recorder) -> None:
    """Every kind of environment is fitted out as its first one is made, wrappers included."""
    fitted = set()

    def new(kind: Any, *arguments: Any, **named: Any) -> Any:
        if kind not in fitted:
            fitted.add(kind)
            kind.step = _heard(kind.step, recorder, recorder.step)
            kind.reset = _heard(kind.reset, recorder, recorder.reset)
            for name in ("render", "_render"):
                if hasattr(kind, name):
                    setattr(kind, name, _without_a_window(getattr(kind, name)))
        return object.__new__(kind)

    base.__new__ = staticmethod(new)


def _heard(method: Any, recorder: Recorder, hear: Any) -> Any:
    """Only the outermost call counts, as that is what the script sees."""

    @wraps(method)
    def heard(env: Any, *arguments: Any, **named: Any) -> Any:
        if recorder.is_in_a_call:
            return method(env, *arguments, **named)
        recorder.is_in_a_call = True
        try:
            return hear(method, env, arguments, named)
        finally:
            recorder.is_in_a_call = False

    return heard


def _without_a_window(render: Any) -> Any:
    # In the oldest Gyms, a bare render() is for a human.
    usual_mode = "human" if "human" in (getattr(render, "__defaults__", None) or ()) else None

    @wraps(render)
    def quiet(env: Any, *arguments: Any, **named: Any) -> Any:
        given = arguments[0] if arguments else named.get("mode")
        mode = given or getattr(env, "render_mode", None) or usual_mode
        return None if mode == "human" else render(env, *arguments, **named)

    return quiet
