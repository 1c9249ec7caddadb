"""When to compile: once interpreting has cost, or is sure to cost, as much as compiling would."""

import time
from collections.abc import Callable
from typing import Literal

from gridtui.engine import compiler
from gridtui.engine.learner import Learner
from gridtui.engine.loop import Loop

# "waiting" compiles at once, "background" goes on interpreting meanwhile, and "never" does without.
Compiling = Literal["waiting", "background", "never"]

LOADING_SECONDS, COMPILING_SECONDS = 0.5, 2.5
COMPILING_OWN_SECONDS = 3  # each time, since a user's learner is not cached
BACKGROUND_SECONDS = 0.25  # nobody waits for it, but it takes memory
EASY_LOAD = 0.3  # interpreting for up to this share of the time keeps nobody waiting


class Speedup:
    """Hears how long a learner is interpreted, and has it compiled when that is worth it."""

    def __init__(
        self,
        learner: Learner,
        compiling: Compiling,
        foreseen_seconds: float = 0,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._learner, self._compiling, self._clock = learner, compiling, clock
        self._cost = self._cost_of_compiling() if self.is_possible else 0
        self._seconds, self._heard_at = 0.0, clock()
        self.is_due = self.is_possible and foreseen_seconds > self._cost

    @property
    def is_possible(self) -> bool:
        return self._compiling != "never" and compiler.can_compile(self._learner)

    def _cost_of_compiling(self) -> float:
        if self._compiling == "background":
            return BACKGROUND_SECONDS
        if not self._learner.is_built_in:
            return COMPILING_OWN_SECONDS
        return LOADING_SECONDS if compiler.is_cached(self._learner) else COMPILING_SECONDS

    def hear(self, spent: float) -> None:
        """Add the seconds just spent interpreting. It is a leaky bucket: idle time drains it."""
        if self.is_due:
            return
        now = self._clock()
        idle = max(now - self._heard_at - spent, 0)
        drained = idle * EASY_LOAD / (1 - EASY_LOAD)
        self._seconds = max(self._seconds - drained, 0) + spent
        self._heard_at = now
        self.is_due = self._seconds > self._cost and self.is_possible

    def foresee(self, seconds: float) -> None:
        """So many more would be spent interpreting, at the pace so far."""
        self.is_due = self.is_due or (self.is_possible and seconds > self._cost)

    def loop(self) -> Loop | None:
        """The compiled loop, if there is one to use now."""
        if self.is_due and self._compiling == "waiting":
            return compiler.load(self._learner)
        if self.is_due:
            compiler.request(self._learner)
        return compiler.loaded(self._learner)
