"""What a run holds besides its memory. A built-in holds nothing; see `own_state` for a user's."""

from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from typing import Any, TypeVar

Held = TypeVar("Held")
Memo = dict[int, Any]  # Any: deepcopy's own table, of copies by the original's id

_NOTHING_TO_DO = nullcontext()


class FileState:
    def active(self) -> AbstractContextManager[None]:
        """Around a slice of work that calls the file's functions."""
        return _NOTHING_TO_DO

    def looking(self) -> AbstractContextManager[None]:
        """Around calls that a replay may not make: what they draw or print is forgotten."""
        return _NOTHING_TO_DO

    @property
    def printed(self) -> tuple[str, ...]:
        return ()

    @property
    def contents(self) -> object:
        """To estimate the size of a copy from."""
        return None

    def copy_with(self, held: Held, memo: Memo) -> tuple["FileState", Held]:
        """Copied as one, so that what both refer to stays one thing."""
        return self, deepcopy(held, memo)


_NO_STATE = FileState()


def no_state(seed: int, keeps_printed: bool) -> FileState:
    return _NO_STATE
