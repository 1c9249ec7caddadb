"""A user's learner as machine code, with every index checked."""

import math
import random
from collections import namedtuple
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from msgspec.structs import replace
from numba import _helperlib
from numba.extending import overload, register_jitable

from gridtui.engine import native
from gridtui.engine.learner import IN_THE_LOOP, Learner
from gridtui.engine.loop import Position, Stop, decayed, step_loop
from gridtui.engine.native_draws import OPTIONS, WITH_ARRAYS, state_after, stream_of
from gridtui.engine.own_checks import SAFE_HOOKS
from gridtui.engine.own_code import FEW, FINITE, PLACES, POWER, Rewritten, codes_in, is_ours
from gridtui.engine.run import Run
from gridtui.learners import Move, Settings
from gridtui.learners.parts.kernels import COMMENTARY

# Any, in this file: the user's code may take and return anything, and Numba's types are untyped.

# Whatever is raised is never shown: the steps are then made again, by the interpreter.
_CHECKED = {**OPTIONS, "boundscheck": True, "error_model": "python"}


def _few(values: Any) -> Any:
    """Only compiled code calls it."""


@overload(_few, jit_options=WITH_ARRAYS)  # type: ignore[untyped-decorator]
def _few_if_inexact(values: Any) -> Any:
    most = 7 if isinstance(values.dtype, numba.types.Float) else 2**62

    def checked(values: Any) -> Any:
        if values.size > most:
            raise RuntimeError
        return values

    return checked


def _finite(result: Any) -> Any:
    """Only compiled code calls it."""


@overload(_finite, jit_options=WITH_ARRAYS)  # type: ignore[untyped-decorator]
def _finite_if_a_number(result: Any) -> Any:
    def checked(result: Any) -> Any:
        if not math.isfinite(result):
            raise ValueError
        return result

    return checked if isinstance(result, numba.types.Float) else lambda result: result


def _places_of(values: Any, wanted: Any) -> Any:
    """Only compiled code calls it."""


@overload(_places_of, jit_options=WITH_ARRAYS)  # type: ignore[untyped-decorator]
def _places_with_one_array(values: Any, wanted: Any) -> Any:
    """For np.flatnonzero(values == wanted), with which most code finds its tied moves."""

    def in_a_row(values: Any, wanted: Any) -> Any:
        places, found = np.empty(len(values), np.int64), 0
        for place in range(len(values)):
            places[found] = place
            found += values[place] == wanted
        return places[:found]

    is_a_row = getattr(values, "ndim", 0) == 1 and isinstance(wanted, numba.types.Number)
    return in_a_row if is_a_row else lambda values, wanted: np.flatnonzero(values == wanted)


@register_jitable(**_CHECKED)  # type: ignore[untyped-decorator]
def _power(base: Any, exponent: Any) -> float:
    """By the C library, as in Python. The zeros keep LLVM from making a square its own way."""
    x, y = float(base), float(exponent)
    result = math.pow(x + (y - y), y + (x - x))
    if not abs(result) < 2**53:  # Python's whole numbers are exact beyond this
        raise ValueError
    return result


class OwnMachineCode:
    """It is compiled for each kind of memory and settings when it is first called with them."""

    def __init__(
        self, learner: Learner, functions: Mapping[FunctionType, Rewritten], makes_arrays: bool
    ) -> None:
        """`learner` has the user's functions as they were written.

        Unless they may make arrays, they count no references, which saves a third of the time.
        """
        native.register_kernels()
        self._functions, self._makes_arrays = functions, makes_arrays
        self._twins: dict[FunctionType, Any] = {}
        # Where the loop calls one of ours directly, no index of the user's can get to it.
        written = {name: getattr(learner, name) for name in IN_THE_LOOP}
        hooks = {name: self._twin(one) for name, one in written.items() if one not in SAFE_HOOKS}
        if "choose" in hooks:
            hooks["choose"] = _only_offered(hooks["choose"])

        self._own_names = tuple(learner.own_options)
        self._settings: Any = namedtuple("WithOwn", (*Settings._fields, *self._own_names))  # type: ignore[misc]  # its fields are the user's
        advance = step_loop(replace(learner, **hooks), _decay_for(self._settings))
        self._dispatcher = native.dispatcher_for(advance, learner, _nrt=False)
        self._entries: dict[object, Any] = {}  # by the kinds of the memory and the settings
        self._generators = {module for one in functions.values() for module in one.generators}

    def _twin(self, function: Any) -> Any:
        """Ours are compiled anew too, since a bad index may be handed on to one."""
        if function in COMMENTARY:
            return function
        if function not in self._twins:
            twin = self._copy_of(function)
            counts = self._makes_arrays and function in self._functions
            self._twins[function] = register_jitable(**_CHECKED | {"_nrt": counts})(twin)
            names = twin.__globals__
            for name, value in list(names.items()):
                if is_ours(value):
                    names[name] = self._twin(value)
            names |= {FEW: _few, POWER: _power, PLACES: _places_of, FINITE: _finite}
        return self._twins[function]

    def _copy_of(self, function: FunctionType) -> Any:
        """With globals of its own, which are then pointed at the compiled twins."""
        if function in self._functions:
            function = self._functions[function].function
        code, names = function.__code__, function.__globals__
        used = {name: names[name] for name in _names_in(code) if name in names}
        return FunctionType(code, used, argdefs=function.__defaults__)

    def prepare(self, run: Run, memory: Any) -> None:
        """Compile for such a run. Unlike a step, this keeps no other run of the file waiting."""
        tables = run.stage.dynamics, memory, run.record, stream_of(run.rng.bit_generator.state)
        self._entry_for(*tables, run.position, self._with_own(run.settings), 1.0, Stop(0, 0, False))

    def _entry_for(self, *arguments: Any) -> Any:
        """Numba would work out every type for each call, which takes as long as a short run."""
        _, memory, _, _, _, settings, *_ = arguments
        if (kinds := (_kind_of(memory), _kind_of(settings))) not in self._entries:
            self._entries[kinds] = self._dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return self._entries[kinds]

    def _with_own(self, settings: Settings) -> Any:
        return self._settings(*settings, *(getattr(settings, name) for name in self._own_names))

    def draws(self, rng: Any) -> Any:
        """The states of all the generators that it draws from."""
        ours = random.getstate() if random in self._generators else None
        legacy = np.random.get_state() if np.random in self._generators else None
        return rng.bit_generator.state, ours, legacy

    def take_back(self, rng: Any, draws: Any) -> None:
        rng.bit_generator.state, ours, legacy = draws
        if ours:
            random.setstate(ours)
        if legacy:
            np.random.set_state(legacy)

    def __call__(
        self,
        dynamics: Any,
        memory: Any,
        record: Any,
        rng: Any,
        position: Any,
        settings: Any,
        *rest: Any,
    ) -> Any:
        """As a `Loop`. `memory` must be made of plain tuples and arrays."""
        state, given = rng.bit_generator.state, self._with_own(settings)
        stream = stream_of(state)
        arguments = dynamics, memory, record, stream, position, given, *rest
        with _drawing_from(self._generators):
            position, after, move, outcome = self._entry_for(*arguments)(*arguments)
        rng.bit_generator.state = state_after(stream, state)
        return Position(*position), settings._replace(epsilon=after[0]), Move(*move), outcome


def _kind_of(value: object) -> object:
    """Values of one kind have one type to Numba."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.num
    return (type(value), *map(_kind_of, value)) if isinstance(value, tuple) else type(value)


def _names_in(code: CodeType) -> Iterator[str]:
    for one in codes_in(code):
        yield from one.co_names


def _only_offered(choose: Any) -> Any:
    def checked(memory: Any, settings: Any, state: int, rng: Any) -> Any:
        action = choose(memory, settings, state, rng)
        if action < 0 or not memory.offered[state, action]:
            raise ValueError
        return np.int64(action)

    return register_jitable(**_CHECKED)(checked)


def _decay_for(kind: Any) -> Callable[[Any], Any]:
    usual = len(Settings._fields)

    def decay(settings: Any) -> Any:
        return kind(decayed(Settings(*settings[:usual])).epsilon, *settings[1:])

    return register_jitable(**OPTIONS)(decay)  # type: ignore[no-any-return]  # Numba's


@contextmanager
def _drawing_from(generators: set[ModuleType]) -> Iterator[None]:
    """Numba has twins of the global generators. They take the states over, and hand them back."""
    twins: Any = _helperlib
    if random in generators:
        version, words, gauss = random.getstate()
        twins.rnd_set_state(twins.rnd_get_py_state_ptr(), (words[-1], list(words[:-1])))
    if np.random in generators:
        legacy: Any = np.random.get_state()
        twins.rnd_set_state(twins.rnd_get_np_state_ptr(), (legacy[2], legacy[1].tolist()))
    yield
    if random in generators:
        place, key = twins.rnd_get_state(twins.rnd_get_py_state_ptr())
        random.setstate((version, (*key, place), gauss))
    if np.random in generators:
        place, key = twins.rnd_get_state(twins.rnd_get_np_state_ptr())
        np.random.set_state((legacy[0], key, place, *legacy[3:]))
