"""The places in a user's modules that can hold data, and how that data is copied."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from enum import EnumType
from types import BuiltinMethodType, CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from gridtui.engine.blame import is_own_module
from gridtui.engine.file_state import Held, Memo

Place = ModuleType | type | FunctionType | CellType
Bindings = dict[str, Any]  # by name. Any: the user's data

_CODE = (ModuleType, type, FunctionType)
_PLAIN = (str, bytes, int, float, type(None), np.generic, np.ndarray)
_NEVER_COPIED = frozenset((str, int, float, bool, type(None), type, FunctionType))
_COPYABLE = (dict, list, tuple, set, CellType, BuiltinMethodType, property)


def read(place: Place) -> Bindings:
    if isinstance(place, CellType):
        try:
            return {"cell_contents": place.cell_contents}
        except ValueError:  # it is empty
            return {}
    values = {name: value for name, value in vars(place).items() if not name.startswith("__")}
    if isinstance(place, FunctionType):
        return values | {"__defaults__": place.__defaults__, "__kwdefaults__": place.__kwdefaults__}
    if isinstance(place, type):
        return {name: value for name, value in values.items() if not hasattr(value, "__get__")}
    return values


def write(place: Place, values: Bindings) -> None:
    present = read(place)
    for name in present.keys() - values.keys():
        delattr(place, name)
    for name, value in values.items():
        if name not in present or present[name] is not value:
            setattr(place, name, value)


def is_place(thing: object) -> bool:
    """Besides its globals, a file has its classes' attributes, its defaults and its closures."""
    if isinstance(thing, ModuleType):
        return is_own_module(thing.__name__)
    if isinstance(thing, FunctionType):
        return is_own_module(thing.__globals__.get("__name__"))
    if isinstance(thing, type):
        return is_own_module(thing.__module__) and not isinstance(thing, EnumType)
    return isinstance(thing, CellType)


def reachable(roots: Iterable[object], shared: Memo) -> Iterator[object]:
    """All that they hold, short of other people's code and of what is shared."""
    seen: Memo = {}
    waiting = list(roots)
    while waiting:
        thing = waiting.pop()
        if not (isinstance(thing, _PLAIN) or id(thing) in seen or id(thing) in shared):
            seen[id(thing)] = thing
            yield thing
            if id(thing) not in shared:  # the caller may just have made it so
                waiting += _held_by(thing)


def _held_by(thing: object) -> list[object]:
    if not isinstance(thing, _CODE):
        return gc.get_referents(thing)
    if not is_place(thing):
        return [vars(thing).get("__wrapped__")]  # a decorator's, around the user's function
    held = [value for name, value in vars(thing).items() if name != "__builtins__"]
    if isinstance(thing, FunctionType):
        held += [thing.__defaults__, thing.__kwdefaults__, *(thing.__closure__ or ())]
    return held


def copied(values: Mapping[int, Bindings], held: Held, shared: Memo, memo: Memo) -> Any:
    """Copies of the first two. What cannot be copied, such as an open file, joins `shared`.

    Any: it is a pair of their types.
    """
    named = [value for of_place in values.values() for value in of_place.values()]
    named = [value for value in named if type(value) not in _NEVER_COPIED]

    def copy() -> Any:
        table = shared | memo
        for value in named:
            if isinstance(value, BuiltinMethodType | np.ndarray):
                _keep_tied(value, table)
        # Most names are of functions and constants, which deepcopy is slow to pass over.
        twins = {id(value): deepcopy(value, table) for value in named}
        bindings = {
            key: {name: twins.get(id(value), value) for name, value in of_place.items()}
            for key, of_place in values.items()
        }
        return bindings, deepcopy(held, table)

    with suppress(Exception):
        return copy()
    for thing in reachable([*named, held], shared):
        if not _can_be_rebuilt(thing):
            shared[id(thing)] = thing
    with suppress(Exception):
        return copy()
    _share_what_fails([*named, held], lambda thing: deepcopy(thing, shared | memo), shared)
    return deepcopy((values, held), shared | memo)


def _keep_tied(value: object, memo: Memo) -> None:
    """By itself, deepcopy would part `add = seen.add` from `seen`, and `row = q[0]` from `q`."""
    if id(value) in memo:
        return
    if isinstance(value, BuiltinMethodType) and not isinstance(value.__self__, _CODE):
        if value.__self__ is not None:
            memo[id(value)] = getattr(deepcopy(value.__self__, memo), value.__name__)
    elif type(value) is np.ndarray and isinstance(whole := value.base, np.ndarray):
        offset = value.ctypes.data - whole.ctypes.data
        if whole.flags.c_contiguous and value.size and not value.dtype.hasobject:
            twin = deepcopy(whole, memo)
            memo[id(value)] = np.ndarray(value.shape, value.dtype, twin, offset, value.strides)


def _can_be_rebuilt(thing: object) -> bool:
    """Whatever it holds."""
    if isinstance(thing, (type, FunctionType, *_COPYABLE)) or hasattr(type(thing), "__deepcopy__"):
        return True
    try:
        thing.__reduce_ex__(4)
    except Exception:
        return False
    return True


def _share_what_fails(
    things: Iterable[object], copy: Callable[[object], object], shared: Memo
) -> None:
    """The last resort. A tuple, such as the memory, is taken apart, so that its table is copied."""
    for thing in things:
        try:
            copy(thing)
        except Exception:
            if isinstance(thing, tuple):
                _share_what_fails(thing, copy, shared)
            else:
                shared[id(thing)] = thing
