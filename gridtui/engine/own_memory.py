"""A user's memory: a tuple, as Numba needs a built-in's to be, whose fields can be assigned to."""

import math
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import cache, cached_property, lru_cache, wraps
from types import ModuleType
from typing import Any

import numpy as np

from gridtui import learners
from gridtui.engine.file_state import Memo
from gridtui.learners import Memory, ValueMemory
from gridtui.learners.parts.memory import WITHHELD
from gridtui.learners.parts.notes import note_new_table

# Any, in this file: the user's memory may hold anything.

_MAKERS = ("new_table", "new_values", "new_traces", "new_state_traces", "new_model")


class _FiniteTable(np.ndarray[Any, Any]):
    """A table that refuses nan and inf, so that the traceback holds the line that made one."""

    source: Any = None  # of the table itself: the user's array, which it is a view of

    def __setitem__(self, index: Any, value: Any) -> None:
        if not _is_finite(value) and self._is_watched:
            raise ArithmeticError(f"the value {value} is not finite")
        np.ndarray.__setitem__(self, index, value)

    @property
    def _is_watched(self) -> bool:
        """A copy that the learner masks with −inf is its own business."""
        return self.source is not None or getattr(self.base, "source", None) is not None

    def max(self, axis: Any = None, out: Any = None, *more: Any, **named: Any) -> Any:
        """Nearly every step takes one row's, for which NumPy needs five times as long."""
        is_plain = axis is None and out is None and not (more or named)
        if is_plain and self.ndim == 1 and 0 < self.size < 10 and self.dtype == float:
            values = self.tolist()
            if (best := max(values)) and math.isfinite(sum(values)):  # nan and ±0 have their rules
                return np.float64(best)
        return self.view(np.ndarray).max(axis, out, *more, **named)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from the table is an ordinary array, or an ordinary number."""
        return array[()] if array.ndim == 0 else array

    def __deepcopy__(self, memo: Any) -> "_FiniteTable":
        """The learner may also hold its array under another name, and write to that."""
        return self.copy() if self.source is None else _as_table(deepcopy(self.source, memo))


def _as_table(values: Any) -> _FiniteTable:
    if isinstance(values, _FiniteTable) and values.source is not None:
        return values
    source = np.asarray(values, float)
    if not source.flags.writeable:
        source = source.copy()
    table = source.view(_FiniteTable)
    table.source = source
    return table


def _is_finite(value: Any) -> bool:
    if isinstance(value, float):  # the usual case, and far quicker
        return math.isfinite(value)
    return bool(np.isfinite(value).all())


class _Assignable:
    """Goes before a named tuple among a class's bases. The fields then live in `__dict__`."""

    _fields: tuple[str, ...]
    _plain: Any  # the named tuple's own class

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._fields:
            fix = "; keep it in memory.own" if "own" in self._fields else ""
            raise AttributeError(f"{type(self).__name__} has no field {name} to assign to{fix}")
        vars(self)[name] = assignable(value)

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, name) for name in self._fields)

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __contains__(self, value: object) -> bool:
        return value in tuple(self)

    def __eq__(self, other: object) -> bool:
        return tuple(self) == other

    def __ne__(self, other: object) -> bool:
        return tuple(self) != other

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(self._as_plain())

    def _as_plain(self) -> Any:
        return tuple.__new__(self._plain, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return assignable, (self._as_plain(),)

    def __deepcopy__(self, memo: Memo) -> Any:
        fields = deepcopy(self._as_plain(), memo)
        if id(self) in memo:  # it holds something that holds it
            return memo[id(self)]
        kind: Any = type(self)
        return tuple.__new__(kind, map(assignable, fields))


class _InUse:
    """The memory of a run. Its table keeps its shape, its masks and its checks."""

    _fields: tuple[str, ...]
    offered: Any

    def __setattr__(self, name: str, value: Any) -> None:
        if name == self._fields[0]:
            vars(self)[name] = self._in_place_of(getattr(self, name), value)
        elif name == "own" or name not in self._fields:
            super().__setattr__(name, value)
        else:
            raise AttributeError(f"memory.{name} is given, and cannot be changed")

    def _in_place_of(self, old: _FiniteTable, values: Any) -> _FiniteTable:
        name = f"memory.{self._fields[0]}"
        if np.shape(values) != old.shape:
            raise ValueError(
                f"{name} must stay an array shaped {old.shape}, not {np.shape(values)}; "
                f"to fill it, write {name}[:] = ..."
            )
        table = _as_table(values)
        if table.ndim > 1:
            np.copyto(table.source, WITHHELD, where=~self.offered)
        if not np.isfinite(table.source).all():
            raise ArithmeticError(f"{name} now holds a value that is not finite")
        note_new_table(old, table)
        return table


@lru_cache(maxsize=256)
def _subclass(plain: Any, mixin: type) -> Any:
    def field(index: int) -> Any:
        return cached_property(lambda self: tuple.__getitem__(self, index))

    fields = {name: field(index) for index, name in enumerate(plain._fields)}
    # A run's memory must be an instance of the class that the user imported.
    base = plain if mixin is _Assignable else _subclass(plain, _Assignable)
    kind: Any = type(plain.__name__, (mixin, base), {**fields, "_plain": plain})
    kind.__parameters__ = getattr(plain, "__parameters__", ())  # for `Memory[Traces]`
    return kind


def assignable(value: Any) -> Any:
    """A named tuple's twin, and likewise for those in its fields. Anything else stays as it is."""
    is_named = isinstance(value, tuple) and hasattr(value, "_fields")
    if not is_named or hasattr(value, "__dict__"):
        return value
    plain: Any = type(value)
    return tuple.__new__(_subclass(plain, _Assignable), map(assignable, value))


def in_use(memory: Memory[Any] | ValueMemory[Any]) -> Any:
    """What `new_memory` returned, as the other functions are given it."""
    table, *others = memory
    plain: Any = getattr(memory, "_plain", type(memory))
    return tuple.__new__(_subclass(plain, _InUse), (_as_table(table), *map(assignable, others)))


@cache
def learners_for_users() -> ModuleType:
    """`gridtui.learners`, but with memories that `new_memory` can assign to as well."""

    def assignable_from(make: Callable[..., Any]) -> Callable[..., Any]:
        return wraps(make)(lambda *arguments, **named: assignable(make(*arguments, **named)))

    module = ModuleType(learners.__name__)
    vars(module).update(vars(learners))
    vars(module).update({name: assignable_from(getattr(learners, name)) for name in _MAKERS})
    for plain in (Memory, ValueMemory):
        setattr(module, plain.__name__, _subclass(plain, _Assignable))
    return module
