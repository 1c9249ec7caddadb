"""Looks through the script's variables for its tables, and for its α, γ and ε."""

from __future__ import annotations

import re
import sys
from contextlib import suppress
from numbers import Real
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, Callable, Iterator, NamedTuple

if TYPE_CHECKING:
    from .outbox import Outbox
    from .spaces import Spaces

# Any, in this file: the script's variables may hold anything.

DEEPEST = 3
MOST_INSIDE = 40  # in a dict of settings
MOST_TABLES, MOST_NUMBERS = 12, 12
_ROLES = {
    "alpha": r"alpha|α|alfa|(^|_)(lr|eta)($|_)|learn.*rate|step_?size",
    "gamma": r"gamma|γ|disc(ount)?($|_)|discount|^y$",
    "epsilon": r"(^|_)eps|ε|explor",
}
_SURELY_Q = r"(?i)(^|[._])q(_?table|_?values?)?$"
_OF_A_SCHEDULE = r"decay|min|max|start|end|init|final|return|reward|sum|0$"


class Address(NamedTuple):
    """Where a value is held. It is looked up on every step, as it may be replaced."""

    scope: Any  # a function's code, or a module's variables
    keys: tuple[Any, ...]  # a name; then for each step inward, an attribute's name or [a key]

    @property
    def name(self) -> str:
        inward = (f".{key}" if isinstance(key, str) else repr(key) for key in self.keys[1:])
        function = f"{self.scope.co_name}." if isinstance(self.scope, CodeType) else ""
        return re.sub(r"\.__closure__.*", "()", function + self.keys[0] + "".join(inward))


class Followed:
    def __init__(self, place: Address, held: Any, reader: Any = None) -> None:
        self.place, self.held, self.reader = place, held, reader
        self.names = [place.name]
        self.number = -1  # which it is, once it has been announced


class Variables:
    def __init__(self, outbox: Outbox, is_own: Callable[[str], bool], spaces: Spaces) -> None:
        self._outbox, self._is_own, self._spaces = outbox, is_own, spaces
        self._tables: list[Followed] = []
        self._numbers: dict[str, Followed] = {}
        self._frames: dict[CodeType, FrameType] = {}  # the last call of each function that matters
        self._announced = 0

    def changes(self, top: FrameType | None) -> tuple[list[float], bool]:
        """Rows of variable, entry and value; and whether any of them is of a table."""
        rows: list[float] = []
        scopes = self._scopes(top)
        for table in self._tables[:]:
            try:
                self._follow(table, scopes)
                changes = table.reader.changes(table.held)
            except Exception:  # it has turned out to be something else
                self._tables.remove(table)
                continue
            if changes and table.number < 0:  # a dict that was empty
                self._announce(table)
            for entry, value in changes:
                rows += (table.number, entry, value)
        has_learned = bool(rows)
        for number in self._numbers.values():
            value = _look_up(number.place, scopes)
            if value is not number.held and isinstance(value, Real):
                number.held = value
                rows += (number.number, 0, float(value))
        return rows, has_learned

    def _scopes(self, frame: FrameType | None) -> dict[Any, Any]:
        """A function that has returned still has its variables, as long as its frame is kept."""
        frames = self._frames
        while frame is not None and frames:
            if frame.f_code in frames:
                frames[frame.f_code] = frame
            frame = frame.f_back
        return {id(code): frame.f_locals for code, frame in frames.items()}

    def _follow(self, table: Followed, scopes: dict[Any, Any]) -> None:
        now = _look_up(table.place, scopes)
        if now is table.held or now is None:
            return
        # Two tables may take turns under one name.
        if all(now is not other.held for other in self._tables):
            table.held = now

    def search(self, top: FrameType | None) -> None:
        frames = []
        while top is not None:
            if self._is_own(top.f_code.co_filename):
                frames.append(top)
            top = top.f_back
        for frame in reversed(frames):
            self.search_in(frame.f_globals)
            if frame.f_locals is not frame.f_globals:
                self.search_in(frame.f_locals, frame)

    def search_in(self, variables: Any, call: FrameType | None = None) -> None:
        """A module's variables, or those of a `call`."""
        # Functions come last, so that a table is known by its own name if it has one.
        for name, held in sorted(variables.items(), key=lambda item: callable(item[1])):
            address = Address(call.f_code if call else variables, (name,))
            if not str(name).startswith("__") and self._consider(address, held) and call:
                self._frames[call.f_code] = call

    def _consider(self, place: Address, held: Any) -> bool:
        """Returns whether anything there is followed."""
        if type(held).__name__ == "_LazyModule":  # a look at it would load it
            return False
        if isinstance(held, Real):
            return self._take_number(place, held)
        for table in self._tables:
            if table.held is held or place.name in table.names:
                return self._add_name(table, place)
        if self._take_table(place, held):
            return True
        found = False
        if len(place.keys) <= DEEPEST:
            with suppress(Exception):  # an object may do anything when it is looked at
                for keys, inner in self._inside(held):
                    found |= self._consider(Address(place.scope, place.keys + keys), inner)
        return found

    def _inside(self, held: Any) -> Iterator[tuple[tuple[Any, ...], Any]]:
        if isinstance(held, dict):
            if len(held) <= MOST_INSIDE:
                yield from ((([key],), inner) for key, inner in list(held.items()))
        elif isinstance(held, (list, tuple)) and not hasattr(held, "_fields"):
            if len(held) <= 2:
                yield from ((([place],), inner) for place, inner in enumerate(held))
        elif isinstance(held, FunctionType):
            if self._is_own(held.__code__.co_filename):
                for place, cell in enumerate(held.__closure__ or ()):
                    yield ("__closure__", [place], "cell_contents"), cell.cell_contents
        elif getattr(held, "shape", None) == (2, self._spaces.states, self._spaces.actions):
            yield from ((([place],), held[place]) for place in range(2))
        elif self._is_the_scripts(held):
            slots = getattr(held, "_fields", None) or getattr(held, "__slots__", ())
            for name in [*getattr(held, "__dict__", ()), *slots]:
                if not name.startswith("__"):
                    yield (name,), getattr(held, name, None)

    def _is_the_scripts(self, held: Any) -> bool:
        kind = held if isinstance(held, type) else type(held)
        if kind.__module__ == "__main__" or kind.__name__ in ("SimpleNamespace", "Namespace"):
            return not hasattr(held, "unwrapped")  # an environment's own tables are its rules
        module = held if isinstance(held, ModuleType) else sys.modules.get(kind.__module__)
        return self._is_own(getattr(module, "__file__", None) or "")

    def _take_number(self, place: Address, value: Any) -> bool:
        key = place.keys[-1]
        word = str(key if isinstance(key, str) else key[0]).lower()
        role = next((role for role, names in _ROLES.items() if re.search(names, word)), "")
        is_one = role and 0 <= value <= 1 and not isinstance(value, bool)
        if not is_one or re.search(_OF_A_SCHEDULE, word) or place.name in self._numbers:
            return False
        if len(self._numbers) == MOST_NUMBERS:
            return False
        number = self._numbers[place.name] = Followed(place, value)
        number.number = self._next_number()
        self._outbox.tell("number", number=number.number, role=role, value=float(value))
        return True

    def _take_table(self, place: Address, held: Any) -> bool:
        from .tables import Reader, may_be_one  # NumPy has been loaded by now

        try:
            if not may_be_one(held, self._spaces):
                return False
            table = Followed(place, held, Reader(held, self._spaces))
        except Exception:
            return False
        if not table.reader.width and not isinstance(held, dict):
            return False
        if len(self._tables) == MOST_TABLES:
            return False
        self._tables.append(table)
        if table.reader.width:
            self._announce(table, table.reader.values.tolist())
        elif re.search(_SURELY_Q, place.name):  # so that it is missed if it stays empty
            self._announce(table)
        return True

    def _add_name(self, table: Followed, place: Address) -> bool:
        if place.name in table.names or len(table.names) > MOST_INSIDE:
            return False
        table.names.append(place.name)
        # A function that is given the table may go on with copies of it.
        is_handed_in = isinstance(place.scope, CodeType) and place.scope is not table.place.scope
        if is_handed_in and len(place.keys) == 1:
            table.place = place
        if table.number >= 0:
            self._outbox.tell("name", number=table.number, name=place.name)
        return table.place is place

    def _announce(self, table: Followed, values: list[float] | None = None) -> None:
        table.number, reader = self._next_number(), table.reader
        width = reader.width or self._spaces.actions
        details = {"names": table.names[:], "width": width, "type": reader.kind}
        self._outbox.tell("table", number=table.number, values=values, **details)

    def _next_number(self) -> int:
        self._announced += 1
        return self._announced - 1


def _look_up(place: Address, scopes: dict[Any, Any]) -> Any:
    scope, keys = place
    try:
        held = scopes.get(id(scope), scope)[keys[0]]
        for key in keys[1:]:
            held = getattr(held, key) if type(key) is str else held[key[0]]
    except Exception:
        return None
    return held
