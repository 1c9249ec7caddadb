"""The globals of a user's files, and the global random generators, as part of one run."""

import os
import random
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from copy import copy
from functools import cache
from types import ModuleType
from typing import Any, Self, cast

import numpy as np

from gridtui.engine import own_places
from gridtui.engine.file_state import FileState, Held, Memo
from gridtui.engine.own_modules import Importer
from gridtui.engine.own_places import Bindings, Place
from gridtui.engine.printed import Printed, capturing
from gridtui.errors import LearnerError

Dice = random.Random | np.random.RandomState | np.random.Generator
RandomStates = tuple[Any, Any]  # Any: as `random` and NumPy give them

# `from random import choice` is a method of one of these, and must stay so in a copy.
_GENERATORS = (vars(random)["_inst"], vars(np.random.mtrand)["_rand"])
_CACHED_FUNCTION = type(cache(len))


class _Turns:
    """The generators are the whole process's, so only one run is active at a time."""

    def __init__(self) -> None:
        self.begin_afresh()

    def begin_afresh(self) -> None:
        self._turn, self._next_in_line = threading.RLock(), threading.Lock()
        self.thread: int | None = None
        self.state: OwnState | None = None

    @contextmanager
    def taken_by(self, state: "OwnState") -> Iterator[None]:
        is_nested = self.thread == threading.get_ident()
        with ExitStack() as stack:
            if not is_nested:
                # Without a line, a busy thread would take turn after turn from the screen's.
                with self._next_in_line:
                    stack.enter_context(self._turn)
            outer = self.thread, self.state
            try:
                self.thread, self.state = threading.get_ident(), state
                yield
            finally:
                self.thread, self.state = outer

    @property
    def mine(self) -> "OwnState | None":
        return self.state if self.thread == threading.get_ident() else None


_turns = _Turns()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_turns.begin_afresh)


def is_active(importer: Importer) -> bool:
    """Whether this thread is in a slice of some run of these files."""
    state = _turns.mine
    return state is not None and state.importer is importer


class OwnState(FileState):
    """The modules are loaded once. Each run has its own data, and binds their names to it."""

    def __init__(self, importer: Importer, may_draw: bool) -> None:
        """Empty, until the files are loaded while it is active.

        Unless they `may_draw` from the global generators, those are left alone, which saves time.
        """
        self.importer, self._may_draw = importer, may_draw
        self._modules: dict[str, ModuleType] = {}  # a function may import one more
        self._places: dict[int, Place] = {}  # by id
        self._bindings: dict[int, Bindings] = {}  # likewise
        self._caches: tuple[Any, ...] = ()  # Any: functools gives their type no name
        self._dice: tuple[Dice, ...] = ()  # generators of the files' own
        self._shared: Memo = {id(generator): generator for generator in _GENERATORS}
        self._seed = 0
        self._random: RandomStates | None = None  # until it is first active
        self._printed: Printed | None = Printed()
        self._echoes = True
        self._identity = object()
        self._last_active = [self._identity]  # one list for all runs of these files

    def for_new_run(self, seed: int, keeps_printed: bool) -> "OwnState":
        """Called on the state as loading left it, which is never active again."""
        twin, dice = self.copy_with(self._dice, {})
        for index, one in enumerate(dice):  # or every run would draw the same numbers
            if id(one) not in twin._shared:
                _reseed(one, seed, stream=index + 2)
        twin._seed, twin._random, twin._echoes = seed, None, False
        if not keeps_printed:
            twin._printed = None
        return twin

    def copy_with(self, held: Held, memo: Memo) -> tuple[Self, Held]:
        twin = copy(self)
        self._shared |= self.importer.borrowed
        twin._bindings, held = own_places.copied(self._bindings, held, self._shared, memo)
        twin._shared, twin._identity = dict(self._shared), object()
        twin._printed = self._printed and self._printed.copy()
        return twin, held

    @property
    def printed(self) -> tuple[str, ...]:
        return self._printed.lines if self._printed else ()

    @property
    def contents(self) -> object:
        data = [value for bindings in self._bindings.values() for value in bindings.values()]
        return [self._random, self.printed, *filter(self._is_copied, data)]

    def _is_copied(self, value: object) -> bool:
        return not (value is None or id(value) in self._shared or own_places.is_place(value))

    def active(self) -> AbstractContextManager[None]:
        return self._swapped_in(is_kept=True)

    def looking(self) -> AbstractContextManager[None]:
        return self._swapped_in(is_kept=False)

    @contextmanager
    def _swapped_in(self, is_kept: bool) -> Iterator[None]:
        outer = _turns.mine
        if outer is self:
            yield
            return
        with _turns.taken_by(self), ExitStack() as on_the_way_out:
            if outer:
                outer._take_out()
                on_the_way_out.callback(outer._put_in)
            if self._may_draw:
                on_the_way_out.callback(_set_random, _get_random())
            if self._printed:
                printed = self._printed if is_kept else Printed()
                on_the_way_out.enter_context(capturing(printed, self._echoes))
            self._put_in()
            if is_kept:
                on_the_way_out.callback(self._take_out)
            try:
                yield
            except LearnerError as fault:
                fault.printed = self.printed
                raise

    def _put_in(self) -> None:
        self.importer.modules = dict(self._modules)
        for key, place in self._places.items():
            own_places.write(place, self._bindings[key])
        if self._last_active[0] is not self._identity:
            self._last_active[0] = self._identity
            for function in self._caches:  # they cannot be copied, but can be filled again
                function.cache_clear()
        if self._random:
            _set_random(self._random)
        elif self._may_draw:
            for stream, generator in enumerate(_GENERATORS):
                _reseed(generator, self._seed, stream)

    def _take_out(self) -> None:
        if self.importer.modules != self._modules:
            self._modules = dict(self.importer.modules)
            self._find_places()
        self._bindings = {key: own_places.read(place) for key, place in self._places.items()}
        self._random = _get_random() if self._may_draw else None

    def _find_places(self) -> None:
        found = list(own_places.reachable(self._modules.values(), self.importer.borrowed))
        places = {id(thing): cast(Place, thing) for thing in found if own_places.is_place(thing)}
        self._places = self._places | places
        self._dice = tuple(thing for thing in found if isinstance(thing, Dice))
        self._caches = tuple(thing for thing in found if isinstance(thing, _CACHED_FUNCTION))
        self._shared |= {id(thing): thing for thing in found if isinstance(thing, ModuleType)}


def _reseed(dice: Dice, seed: int, stream: int) -> None:
    key = [seed % 2**32, seed // 2**32 % 2**32, stream]
    if isinstance(dice, random.Random):
        dice.seed(str(key))
    elif isinstance(dice, np.random.Generator):
        dice.bit_generator.state = type(dice.bit_generator)(key).state
    else:
        try:
            dice.seed(key)
        except TypeError:  # it has been given a generator of another kind
            bits = getattr(np.random, dice.get_state(legacy=False)["bit_generator"])
            dice.set_state({**bits(key).state, "has_gauss": 0, "gauss": 0.0})


def _get_random() -> RandomStates:
    return random.getstate(), np.random.get_state(legacy=False)


def _set_random(states: RandomStates) -> None:
    random.setstate(states[0])
    np.random.set_state(states[1])
