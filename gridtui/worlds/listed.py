"""A world that has no map, such as Gymnasium's Taxi: only states, and perhaps a list of rules."""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from gridtui.worlds.layout import Layout
from gridtui.worlds.motion import Direction, Draw
from gridtui.worlds.spec import FLOOR, STANDARD_TILES, Spec
from gridtui.worlds.stage import Dynamics, Stage
from gridtui.worlds.world import MAX_OUTCOMES, Origin, World

Transition = tuple[float, int, float, bool]  # chance, next state, reward, and whether it ends
Transitions = Sequence[Sequence[Sequence[Transition]]]  # by state and action, as Gymnasium's P


class ListedStage(Stage):
    """Every step that ends an episode leads to `outside`. Without rules, every step does."""

    has_map = False

    def __init__(
        self,
        spec: Spec,
        parts: Sequence[range],
        actions: int,
        starts: Sequence[int],
        rules: Transitions,
    ) -> None:
        """An observation has one number from each of the `parts`."""
        self._parts, states = parts, math.prod(map(len, parts))
        self.spec, self.tiles, self.since = spec, STANDARD_TILES, 0
        self.height, self.width, self.wind = 1, states, (0,) * states
        self.letters = FLOOR * states
        self.layout = Layout.of_tiles((self.letters,))
        self.directions = tuple(Direction(str(action), 0, 0) for action in range(actions))
        self.action_for = {}
        self.outside, self.size = states, states + 1
        self._letter_at = np.full(self.size, FLOOR)
        self.ends = self.last_cells = np.arange(self.size) == self.outside
        self.exits, self.standable = np.zeros(self.size, bool), np.ones(self.size, bool)
        self.active, self.starts = ~self.ends, np.array(starts)
        self.offered = np.ones((self.size, actions), bool)

        # One draw of chance must serve every state, so it is cut wherever any state cuts it.
        cuts = sorted({1.0, *(cut for row in rules for one in row for cut in _cuts(one))} - {0})
        self.has_rules = bool(rules) and len(cuts) * states * actions <= MAX_OUTCOMES
        cuts = cuts if self.has_rules else [1.0]
        chance = np.diff([0, *cuts])
        self.draws = [Draw(share, (), 0, 0, 0) for share in chance.tolist()]
        self.is_random = len(cuts) > 1
        outcome = np.arange(actions * len(cuts)).reshape(actions, -1)
        self.outcomes_of = outcome.tolist()
        self.chances = np.kron(np.eye(actions), chance)

        next_state = np.full((self.size, outcome.size), self.outside)
        reward = np.zeros(next_state.shape)
        for state, row in enumerate(rules if self.has_rules else ()):
            for action, possible in enumerate(row):
                drawn = np.searchsorted(_cuts(possible), cuts).clip(max=len(possible) - 1)
                for place, (_, to, pay, ends) in zip(
                    outcome[action], (possible[at] for at in drawn), strict=True
                ):
                    next_state[state, place] = self.outside if ends else to
                    reward[state, place] = pay
        self.landed = next_state
        self.dynamics = Dynamics(chance, outcome, next_state, reward, self.ends, self.starts)

    def observation(self, state: int) -> str:
        places = np.unravel_index(state, [len(part) for part in self._parts])
        numbers = ",".join(str(part[int(at)]) for part, at in zip(self._parts, places, strict=True))
        return f"({numbers})" if len(self._parts) > 1 else numbers

    def name(self, state: int) -> str:
        return "the end" if state == self.outside else f"state {self.observation(state)}"


def _cuts(possible: Sequence[Transition]) -> list[float]:
    return [min(round(total, 9), 1) for total in accumulate(one[0] for one in possible)]


class ListedWorld(World):
    def __init__(
        self,
        name: str,
        parts: Sequence[range],
        actions: int,
        starts: Sequence[int],
        rules: Transitions,
    ) -> None:
        spec = Spec("", title=name, step_reward=0, gamma=0.99)
        self._stage = ListedStage(spec, parts, actions, starts, rules)
        super().__init__(spec, (self._stage.layout,), Origin(name, ""))

    def _build_stages(self) -> tuple[Stage, ...]:
        return (self._stage,)
