"""How good a greedy policy is."""

import math
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from gridtui.arrays import Flags
from gridtui.exact import Answer, expected_steps
from gridtui.exact.policies import expected_return, follow
from gridtui.judging.paths import Walk, trace_path
from gridtui.judging.task import fewest_steps, shortest_is_best
from gridtui.worlds import Stage


class Merit(NamedTuple):
    """The one thing to say of a policy."""

    measure: Literal["steps", "about", "worth", "loops", "falls in", "endless", "not yet"]
    amount: float = math.nan  # steps, for the first two; and the start's value for "worth"


def best_merit(stage: Stage, gamma: float, answer: Answer) -> Merit:
    fewest = fewest_steps(stage, gamma, answer)
    return Merit("steps", fewest) if math.isfinite(fewest) else Merit("worth", answer.start_value)


def mistakes(greedy: Flags, answer: Answer) -> Flags:
    """The states in which some greedy move is worse than the best."""
    return np.asarray((greedy & ~answer.as_good).any(axis=1))


class Judgement:
    """How well a policy does from the start, if it picks evenly among its `greedy` moves."""

    def __init__(
        self,
        stage: Stage,
        gamma: float,
        greedy: Flags,
        learned: Flags | None = None,
        most_states: float = math.inf,
    ) -> None:
        """A path stops at a state that is not `learned`. Beyond `most_states`, sums are nan."""
        self._stage, self._gamma, self._greedy = stage, gamma, greedy
        self._learned, self._most_states = learned, most_states
        self._graph = follow(stage, greedy, most_states)
        self._is_too_far = len(self._graph) > most_states

    @cached_property
    def path(self) -> Walk:
        return trace_path(self._stage, self._greedy, self._learned, self._most_states)

    @cached_property
    def steps(self) -> float:
        """The expected number; inf if it may never finish."""
        if not self._is_too_far:
            return expected_steps(self._stage, self._greedy, self._graph)
        surely_loops = self.path.ending == "loops" and not self._stage.is_random
        return math.inf if surely_loops else math.nan

    @cached_property
    def value(self) -> float:
        """The expected return; nan if, without a discount, its rewards never end."""
        if self._is_too_far:
            return math.nan
        return expected_return(self._stage, self._greedy, self._gamma, self._graph)

    def is_optimal(self, answer: Answer | str) -> bool:
        """Whether it loses nothing, wherever it can get."""
        if isinstance(answer, str):
            return False
        if mistakes(self._greedy, answer)[list(self._graph)].any():
            return False
        if math.isfinite(self.steps) or math.isfinite(answer.expected_steps):
            return math.isfinite(self.steps)
        # Without a discount, putting a reward off loses nothing on any one step, and yet loses it.
        return self._gamma < 1 or math.isclose(self.value, answer.start_value, rel_tol=1e-9)

    def merit(self, answer: Answer | str | None) -> Merit:
        stage = self._stage
        has_begun = self._learned is None or self._learned.any()
        if (
            has_begun
            and not shortest_is_best(stage, self._gamma, answer)
            and math.isfinite(self.value)
        ):
            return Merit("worth", self.value)
        if not stage.ends.any():
            return Merit("endless")
        if self.path.ending == "unlearned":
            return Merit("not yet")
        if self.path.ending == "hazard" and not stage.is_random:
            return Merit("falls in")
        if math.isfinite(self.steps):
            return Merit("steps", self.steps)
        if math.isinf(self.steps) or self.path.ending == "loops":
            return Merit("loops")
        return Merit("about", self.path.steps(stage))
