"""A run's past, in ever fewer milestones, so that a billion episodes take only a few thousand.

Milestones are kept after each of the first 256 episodes, then every 2nd up to 512, every 4th
up to 1,024, and so on. Which ones a chart uses depends on the episode count alone.
"""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

LARGE_WORLD = 4096  # states; beyond this, a quarter as many milestones


class Milestone(Struct, frozen=True, eq=False):
    """A run as it stood at the end of an episode."""

    episodes: int
    step: int
    total_discounted: float
    change: float  # Σ|ΔV| or Σ|Δπ| over the last of those episodes
    values: NDArray[np.float32] | None
    path: tuple[int, ...]  # the greedy path, if it reached the goal


class History:
    def __init__(self, states: int) -> None:
        self._bits = 8 if states <= LARGE_WORLD else 6  # up to 2**bits of them at a time
        self._milestones: dict[int, Milestone] = {}
        self._last_asked: tuple[range, tuple[Milestone, ...]] = range(0), ()

    def spacing(self, episodes: int) -> int:
        doublings = max((episodes - 1).bit_length() - self._bits, 0)
        return int(2**doublings)

    def next_milestone(self, episodes: int) -> int:
        spacing = self.spacing(episodes + 1)
        return (episodes // spacing + 1) * spacing

    def get(self, episodes: int) -> Milestone | None:
        return self._milestones.get(episodes)

    def add(self, milestone: Milestone) -> None:
        self._milestones[milestone.episodes] = milestone

    def forget_after(self, step: int) -> None:
        self._milestones = {key: one for key, one in self._milestones.items() if one.step <= step}
        self._last_asked = range(0), ()

    def until(self, episodes: int) -> tuple[Milestone, ...]:
        """Evenly spaced milestones, up to this many episodes."""
        wanted = range(self.spacing(episodes), episodes + 1, self.spacing(episodes))
        if wanted != self._last_asked[0]:
            self._last_asked = wanted, tuple(self._milestones[key] for key in wanted)
        return self._last_asked[1]
