"""Saved copies of a run, to replay from. Which ones are kept affects speed, never results."""

from bisect import bisect_left, insort
from collections import deque
from collections.abc import Callable

import numpy as np

from gridtui.engine.loop import Position
from gridtui.engine.run import Run
from gridtui.timeline.playhead import Playhead

MOST, FEWEST = 600, 6


class Checkpoints:
    def __init__(self, first: Playhead, budget_bytes: int) -> None:
        self._saved = [first.copy()]
        run = first.run
        size = _bytes_in((run.memory, run.record) if isinstance(run, Run) else (run.q,) * 3)
        self._room = min(max(budget_bytes // size, FEWEST), MOST)
        # The newest are spared from thinning: they are where the user is looking.
        self._newest: deque[Playhead] = deque(maxlen=max(self._room // 16, 2))

    def add(self, playhead: Playhead) -> None:
        if self.latest(lambda position: position.step <= playhead.step).step == playhead.step:
            return
        self._newest.append(playhead.copy())
        insort(self._saved, self._newest[-1], key=lambda saved: saved.step)
        if len(self._saved) > self._room:
            steps = [saved.step for saved in self._saved]
            spared = {saved.step for saved in self._newest}
            inner = [at for at in range(1, len(steps) - 1) if steps[at] not in spared]
            del self._saved[min(inner, key=lambda at: steps[at + 1] - steps[at - 1])]

    def latest(self, is_early_enough: Callable[[Position], bool]) -> Playhead:
        late = bisect_left(self._saved, True, key=lambda s: not is_early_enough(s.run.position))
        return self._saved[max(late - 1, 0)]

    def forget_after(self, step: int) -> None:
        self._saved = [saved for saved in self._saved if saved.step <= step]
        self._newest.clear()


def _bytes_in(held: object) -> int:
    if isinstance(held, np.ndarray):
        return held.nbytes
    if isinstance(held, dict):
        held = tuple(held.values())
    return sum(map(_bytes_in, held)) if isinstance(held, tuple | list) else 64
