"""One table over a stretch of a recording: any entry of it, before any step."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from gridtui.arrays import Flags, Floats, Ints, distinct
from gridtui.checking.recording import Recording, VariableRole

MOST_RUNS = 6  # of a script that makes its table afresh for each


class Ledger:
    """Steps count from 0 at `began`. Its updates are in `step`, `entry`, `old` and `new`."""

    def __init__(
        self, recording: Recording, number: int, began: int = 0, end: int | None = None
    ) -> None:
        self.recording, self.number = recording, number
        self.variable = variable = recording.variables[number]
        self.width = variable.width
        self.began, self.end = began, recording.moves.steps if end is None else end
        self.moves = recording.moves.at(slice(self.began, self.end))
        self.steps = self.moves.steps

        own = recording.changes.at(recording.changes.variable == number)
        earlier, own = own.between(0, self.began), own.between(self.began, self.end)
        self.first = variable.first.copy()
        self.first[earlier.entry] = earlier.value
        changes = own.step - self.began, own.entry, own.value
        self._index(*(self._filled_in(*changes) if variable.is_a_dict else changes))

    def _index(self, step: Ints, entry: Ints, new: Floats) -> None:
        # A script may set an end's row as it gets there. That comes before its update, and is none.
        is_there = self.moves.ended[step] & (entry // self.width == self.moves.next_state[step])
        is_there &= (self.moves.next_state != self.moves.state)[step] & (step > 0)
        is_set = is_there & ((new == 0) | (np.bincount(step[is_there], None, self.steps)[step] > 1))
        keys = entry * (self.steps + 1) + step - is_set
        order = np.argsort(keys, kind="stable")
        self._keys, self._values = np.append(-1, keys[order]), np.append(0, new[order])
        self.step, self.entry, self.new = step[~is_set], entry[~is_set], new[~is_set]
        self.old = self.before(self.step, self.entry)

    def _filled_in(self, step: Ints, entry: Ints, new: Floats) -> tuple[Ints, Ints, Floats]:
        """In a dict, an entry that appears before its move is ever made shows its first value."""
        first_made = np.full(len(self.first), self.steps)
        np.minimum.at(first_made, self.own_entry, np.arange(self.steps))
        appears = np.isnan(self.first[entry]) & (times_so_far(entry) == 1)
        is_shown = appears & (step < first_made[entry])
        self.first[entry[is_shown]] = new[is_shown]
        shown = distinct(new[is_shown]) if is_shown.any() else np.zeros(1)
        if len(shown) == 1 or 0 in shown:
            self.first[np.isnan(self.first)] = shown[0] if len(shown) == 1 else 0
        is_update = ~(appears & (new == self.first[entry]))
        return step[is_update], entry[is_update], new[is_update]

    def before(self, steps: Ints, entries: Ints) -> Floats:
        """What the entries held when the steps were made."""
        start = entries * (self.steps + 1)
        last = self._keys.searchsorted(start + steps) - 1
        return np.where(self._keys[last] >= start, self._values[last], self.first[entries])

    def rows_before(self, steps: Ints, states: Ints) -> Floats:
        return self.before(steps[:, None], states[:, None] * self.width + np.arange(self.width))

    @cached_property
    def last(self) -> Floats:
        """[state, action]."""
        return self.before(np.array(self.steps), np.arange(len(self.first))).reshape(-1, self.width)

    @property
    def name(self) -> str:
        return self.variable.names[0]

    @cached_property
    def own_entry(self) -> Ints:
        """By step: Q(S,A), or V(S)."""
        return self.moves.state * self.width + (self.moves.action if self.width > 1 else 0)

    @cached_property
    def written(self) -> Ints:
        """By step, how many entries changed."""
        return np.bincount(self.step, minlength=self.steps)

    @cached_property
    def has_own_update(self) -> Flags:
        found = np.zeros(self.steps, bool)
        found[self.step[self.entry == self.own_entry[self.step]]] = True
        return found

    @cached_property
    def episode(self) -> Ints:
        """By step, from 0."""
        return np.cumsum(self.moves.is_last) - self.moves.is_last

    @cached_property
    def episode_began(self) -> Ints:
        """By step, the first of its episode."""
        return self.episode.searchsorted(self.episode)

    @cached_property
    def is_learning(self) -> Flags:
        """By step: its episode changed the table. One that only tests the policy does not."""
        return np.isin(self.episode, self.episode[self.step])

    @cached_property
    def is_first_visit(self) -> Flags:
        """By step: its move had not yet been made in its episode."""
        is_first: Flags = times_so_far(self.episode * len(self.first) + self.own_entry) == 1
        return is_first

    def numbers(self, role: VariableRole) -> list[Floats]:
        """Each variable that is named as α, γ or ε is: its value at each step, and at the end."""
        return list(self.numbered(role).values())

    def numbered(self, role: VariableRole) -> dict[int, Floats]:
        variables = self.recording.variables
        return {at: values for at, values in self._numbers.items() if variables[at].role == role}

    @cached_property
    def _numbers(self) -> dict[int, Floats]:
        found = {}
        for number, variable in enumerate(self.recording.variables):
            if variable.role != "table" and variable.since < self.end:
                own = self.recording.changes.at(self.recording.changes.variable == number)
                made = own.step.searchsorted(np.arange(self.began, self.end + 1))
                found[number] = np.append(variable.first, own.value)[made]
        return found

    def constants(self, role: VariableRole) -> list[float]:
        """Those of its `numbers` that stay as they are."""
        series = (one[: self.steps] for one in self.numbers(role))
        return list(dict.fromkeys(float(one[0]) for one in series if one.min() == one.max()))

    @cached_property
    def partners(self) -> dict[int, "Ledger"]:
        """The other tables of its shape, by their numbers."""
        return {
            number: Ledger(self.recording, number, self.began, self.end)
            for number, other in enumerate(self.recording.variables)
            if number != self.number
            and other.role == "table"
            and other.width == self.width
            and other.since < self.end
        }

    @cached_property
    def fresh_starts(self) -> Ints:
        """The last steps of the episodes after which the table is made afresh."""
        usual = self.first[self.entry]
        left = (self.old == usual).astype(int) - ((self.new == usual) | np.isnan(self.new))
        is_fresh = np.cumsum(np.bincount(self.step, left, self.steps)) <= 0
        is_lost = np.bincount(self.step, np.isnan(self.new), self.steps) > 1
        is_made = (is_fresh & (self.written > 0)) | (self.written == len(self.first)) | is_lost
        return np.flatnonzero(is_made & self.moves.is_last)

    def runs(self) -> Iterator["Ledger"]:
        """The first few and the last, where it makes several."""
        ends = (self.fresh_starts + self.began).tolist()
        if not ends or len(ends) > self.episode[-1] / 4:
            yield self
            return
        # The step on which it was replaced is left out, as its update cannot be seen.
        spans = [(a + 1, b) for a, b in pairwise([self.began - 1, *ends, self.end]) if b > a + 1]
        for span in dict.fromkeys([*spans[: MOST_RUNS - 1], *spans[-1:]]):
            yield Ledger(self.recording, self.number, *span)


def times_so_far(keys: Ints) -> Ints:
    """For each place, how often its key has come up, this time included."""
    order = np.argsort(keys, kind="stable")
    times = np.empty(len(keys), int)
    times[order] = np.arange(1, len(keys) + 1) - keys[order].searchsorted(keys[order])
    return times
