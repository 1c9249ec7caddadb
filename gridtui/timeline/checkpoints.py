"""Saved copies of a run, to replay from. Which ones are kept affects speed, never results."""

from bisect import bisect_left, insort
from collections import deque
from collections.abc import Callable
from copy import copy
from typing import NamedTuple, Self

from gridtui.engine.loop import Position
from gridtui.timeline.playhead import Playhead
from gridtui.timeline.script import Scripted

MOST, FEWEST = 600, 6


class Saved(NamedTuple):
    step: int
    size: int  # in bytes
    playhead: Playhead


class Checkpoints:
    def __init__(self, first: Playhead, budget_bytes: int) -> None:
        self._saved = [Saved(first.step, first.size, first.copy(trimmed=True))]
        self._budget = max(budget_bytes, FEWEST * self._saved[0].size)  # in a very large world
        room = min(self._budget // self._saved[0].size, MOST)
        # The newest are spared from thinning: they are where the user is looking.
        self._newest: deque[int] = deque(maxlen=max(room // 16, 2))

    @property
    def size(self) -> int:
        return sum(saved.size for saved in self._saved)

    def add(self, playhead: Playhead) -> None:
        if self.latest(lambda position: position.step <= playhead.step).step == playhead.step:
            return
        if (size := playhead.size) > self._budget / 3:  # in the middle of a vast episode
            return
        self._newest.append(playhead.step)
        saved = Saved(playhead.step, size, playhead.copy(trimmed=True))
        insort(self._saved, saved, key=lambda one: one.step)
        while len(self._saved) > MOST or self.size > self._budget:
            del self._saved[self._least_needed()]

    def _least_needed(self) -> int:
        """The one that leaves the smallest gap. The first is never dropped."""
        steps = [saved.step for saved in self._saved]
        inner = range(1, len(steps) - 1)
        older = [at for at in inner if steps[at] not in self._newest]
        return min(older or inner, key=lambda at: steps[at + 1] - steps[at - 1], default=-1)

    def latest(self, is_early_enough: Callable[[Position], bool]) -> Playhead:
        def is_late(saved: Saved) -> bool:
            return not is_early_enough(saved.playhead.position)

        first_late = bisect_left(self._saved, True, key=is_late)
        return self._saved[max(first_late - 1, 0)].playhead

    @property
    def first_step(self) -> int:
        return self._saved[0].step

    def drop_first(self, latest_step: int) -> bool:
        """If the next is no later than that. Returns whether it did."""
        can_drop = len(self._saved) > 1 and self._saved[1].step <= latest_step
        if can_drop:
            del self._saved[0]
        return can_drop

    def branch(self, script: tuple[Scripted, ...], parting: int) -> Self:
        """Those from before that step, for a run with another script from there on."""
        twin = copy(self)
        twin._saved, twin._newest = list(self._saved), copy(self._newest)
        twin.forget_from(parting)
        first = twin._saved[0].playhead.with_script(script, parting)
        twin._saved = [one._replace(playhead=one.playhead.beside(first)) for one in twin._saved]
        return twin

    def forget_from(self, step: int) -> None:
        self._saved[1:] = [saved for saved in self._saved[1:] if saved.step < step]
        self._newest.clear()
