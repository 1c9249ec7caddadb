"""Reads a table in any of the shapes that scripts give it, and finds what has changed in it."""

from __future__ import annotations

from ast import literal_eval
from itertools import chain
from numbers import Real
from typing import TYPE_CHECKING, Any, Iterator

import numpy as np

if TYPE_CHECKING:
    from .spaces import Spaces

# Any, in this file: the script's variables may hold anything.

DEEPEST = 4


class NotATable(Exception):
    pass


class Reader:
    def __init__(self, table: Any, spaces: Spaces) -> None:
        self._spaces = spaces
        self._size = self.width = 0  # the width is 1 for a table of V
        self._seen = b""
        self._entries: list[int] = []  # of its numbers, in the order in which it holds them
        self._last = np.zeros(0)  # those numbers, as they were last read
        self._by_key: dict[Any, tuple[int, int, list[int]]] = {}  # a length, a width and entries
        self.kind = "float64"
        self.changes(table)

    @property
    def values(self) -> Any:
        """By entry: state × width + action. One that a dict lacks is nan."""
        values = np.full(self._spaces.states * self.width, np.nan)
        values[self._entries] = self._last
        return values

    def changes(self, table: Any) -> list[tuple[int, float]]:
        """Each entry that differs from when it was last read. Raises an error if it is no table."""
        flat = table if type(table) is np.ndarray else self._flattened(table)
        if (seen := flat.tobytes()) == self._seen:
            return []
        found = self._lay_out(table) if flat.size != self._size else []
        now = np.frombuffer(seen, flat.dtype, len(self._entries))
        for place in (now != self._last).nonzero()[0].tolist():
            value, old = now.item(place), self._last.item(place)
            if value == value or old == old:  # nan differs even from itself
                found.append((self._entries[place], float(value)))
        self._seen, self._size, self._last = seen, flat.size, now
        return found

    def _flattened(self, table: Any) -> Any:
        if not isinstance(table, (dict, list)):  # of PyTorch or pandas, perhaps
            return np.asarray(table.detach().cpu() if hasattr(table, "detach") else table)
        items: list[Any] = [table]
        while items:
            items = list(chain.from_iterable(map(_contents, items)))
            if items and type(items[0]) is np.ndarray:
                return np.concatenate(items)
            if items and not isinstance(items[0], (dict, list)):
                break
        return np.fromiter(items, float, len(items))

    def _lay_out(self, table: Any) -> list[tuple[int, float]]:
        """Returns the entries that it no longer has."""
        is_labelled = isinstance(table, dict) or hasattr(table, "columns")
        width, entries = self._by_keys(table) if is_labelled else self._by_shape(table)
        if self.width not in (0, width):
            raise NotATable
        if width and not self.width:
            self.width, self.kind = width, _kind_of(table)
        had, entries = self._entries, list(entries)
        self._last, self._entries = self.values[entries], entries
        gone = set(had) - set(entries) if len(entries) < len(had) else ()
        return [(entry, np.nan) for entry in gone]

    def _by_shape(self, table: Any) -> tuple[int, Any]:
        spaces = self._spaces
        states, actions = spaces.states, spaces.actions
        shape = tuple(table.shape if hasattr(table, "shape") else np.shape(table))
        size = int(np.prod(shape))
        if shape[-1:] in ((actions,), (size,)) and size == states * actions:
            return actions, range(size)
        if len(shape) == 2 and shape[1] == actions and states < shape[0] <= 2 * states:
            return actions, range(states * actions)  # with rows to spare
        if shape == (actions, states):
            return actions, np.arange(size).reshape(states, actions).T.ravel().tolist()
        if shape in ((states,), spaces.sizes, spaces.grid):
            return 1, range(size)
        raise NotATable

    def _by_keys(self, table: Any) -> tuple[int, Any]:
        if hasattr(table, "columns"):  # a DataFrame
            table = dict(zip(table.index, table.to_numpy()))
        width, entries = self.width, []
        for key, held in table.items():
            length = len(held) if isinstance(held, dict) else -1
            if key not in self._by_key or self._by_key[key][0] != length:
                self._by_key[key] = (length, *self._under(key, held))
            if self._by_key[key][2]:
                _, width, own = self._by_key[key]
                entries += own
        return width, entries

    def _under(self, key: Any, held: Any) -> tuple[int, list[int]]:
        spaces, paths = self._spaces, list(_paths(held, _parts(key)))
        if all(len(path) == len(spaces.sizes) for path in paths):
            return 1, [spaces.number(path) for path in paths]
        moves = range(spaces.actions)
        rows = (spaces.number(path[:-1]) * len(moves) for path in paths)
        return len(moves), [row + moves.index(path[-1]) for row, path in zip(rows, paths)]


def _contents(held: Any) -> Any:
    return held.values() if isinstance(held, dict) else held


def _paths(held: Any, path: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The keys that lead to each number, with those that are tuples spread out."""
    if isinstance(held, Real):
        yield path
    elif isinstance(held, dict) and len(path) <= DEEPEST:
        for place, (key, inner) in enumerate(held.items()):
            is_a_moves_name = path and isinstance(key, str) and key.isalpha()
            yield from _paths(inner, (*path, place) if is_a_moves_name else path + _parts(key))
    elif isinstance(held, (list, np.ndarray)) and len(path) <= DEEPEST:
        for place, inner in enumerate(held):
            yield from _paths(inner, (*path, place))
    else:
        raise NotATable


def _parts(key: Any) -> tuple[int, ...]:
    if isinstance(key, str):
        key = literal_eval(key)
    if isinstance(key, tuple):
        return tuple(chain.from_iterable(map(_parts, key)))
    return (int(key),)


def _kind_of(table: Any) -> str:
    """The type that its numbers are rounded to. A list of Python's own integers rounds nothing."""
    while isinstance(table, (dict, list)):
        table = next(iter(_contents(table)), 0.0)
    kind = str(getattr(table, "dtype", "float64")).rpartition(".")[2]
    is_a_number = isinstance(table, np.generic)
    if not (is_a_number or kind.startswith(("float", "int", "uint"))):
        raise NotATable
    return "float64" if is_a_number else kind


def may_be_one(held: Any, spaces: Spaces) -> bool:
    """A quick look, which spares a large list or array a slow one."""
    most = 2 * spaces.states * spaces.actions
    if isinstance(held, dict):
        return len(held) <= most
    if isinstance(held, list):
        return len(held) in (spaces.states, spaces.actions, *spaces.sizes[:1], *spaces.grid[:1])
    shape = getattr(held, "shape", ())
    return isinstance(shape, tuple) and len(shape) > 0 and int(np.prod(shape)) <= most
