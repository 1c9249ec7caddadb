"""How moves, slips and wind carry the agent. Each function works on all cells at once."""

from itertools import product
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Flags, Ints
from gridtui.worlds.layout import Layout
from gridtui.worlds.spec import WALL, Spec


class Direction(NamedTuple):
    arrow: str
    down: int
    right: int


DIRECTIONS = (
    Direction("↑", -1, 0),
    Direction("→", 0, 1),
    Direction("↓", 1, 0),
    Direction("←", 0, -1),
    Direction("↗", -1, 1),
    Direction("↘", 1, 1),
    Direction("↙", 1, -1),
    Direction("↖", -1, -1),
    Direction("○", 0, 0),
)
MOVES = {  # by the value of a world's `moves`; an action is a place in one of these
    "four": DIRECTIONS[:4],
    "king": DIRECTIONS[:8],
    "king-stay": DIRECTIONS,
    "left-right": (DIRECTIONS[1], DIRECTIONS[3]),
}


def actions_by_offset(directions: tuple[Direction, ...]) -> dict[tuple[int, int], int]:
    """By how far down and right each leads."""
    return {(way.down, way.right): action for action, way in enumerate(directions)}


class Draw(NamedTuple):
    """One way in which chance can fall on a step."""

    chance: float
    heading: tuple[int, ...]  # for each action chosen, the one carried out
    gust: int
    start: int  # which start a cliff sends the agent to
    pay: int  # which of the step rewards it earns


def possible_draws(spec: Spec, starts: int) -> list[Draw]:
    ways = MOVES[spec.moves]
    every_action = range(len(ways))
    if spec.slips_sideways:
        action_for = actions_by_offset(ways)
        to_the_right = tuple(action_for[way.right, -way.down] for way in ways)
        to_the_left = tuple(action_for[-way.right, way.down] for way in ways)
        slips = [to_the_right, to_the_left]
    else:
        slips = [
            tuple((action + by) % len(ways) for action in every_action) for by in every_action[1:]
        ]
    headings = [(1 - spec.slip, tuple(every_action))]
    headings += [(spec.slip / len(slips), slip) for slip in slips]
    gusts = (0, -1, 1) if spec.gusty and any(spec.wind or ()) else (0,)
    pays = len(spec.step_rewards)
    return [
        Draw(chance / len(gusts) / starts / pays, heading, *luck)
        for chance, heading in headings
        for luck in product(gusts, range(starts), range(pays))
        if chance > 0
    ]


class Terrain:
    """The walls and edges of a map."""

    def __init__(self, layout: Layout) -> None:
        self.height, self.width = layout.shape
        self.states = np.arange(self.height * self.width)
        self.row, self.column = np.divmod(self.states, self.width)
        floor = np.array(list("".join(layout.rows))) != WALL

        # Where one cell's travel in each straight direction ends: the same cell, if blocked.
        self._beside = {(0, 0): self.states}
        for down, right, thin in ((0, 1, layout.walls_east), (1, 0, layout.walls_south)):
            passable = (self.row + down < self.height) & (self.column + right < self.width)
            for row, columns in enumerate(thin):
                passable[[row * self.width + column for column in columns]] = False
            near = self.states[passable]
            far = near + down * self.width + right
            self._beside[down, right] = self._joined(near, far, floor)
            self._beside[-down, -right] = self._joined(far, near, floor)

    def _joined(self, sources: Ints, targets: Ints, floor: Flags) -> Ints:
        beside = self.states.copy()
        beside[sources] = np.where(floor[targets], targets, sources)
        return beside

    def move(self, way: Direction) -> tuple[Ints, Flags]:
        """Where a move ends without wind, and whether it met a wall or the edge."""
        row = np.clip(self.row + way.down, 0, self.height - 1)
        column = np.clip(self.column + way.right, 0, self.width - 1)
        target = row * self.width + column
        # A diagonal move needs one of the two ways round the corner to be open.
        upright, across = self._beside[way.down, 0], self._beside[0, way.right]
        clear = (across[upright] == target) | (upright[across] == target)
        at_edge = (row != self.row + way.down) | (column != self.column + way.right)
        return np.where(clear, target, self.states), at_edge | ~clear

    def blow(self, moved: Ints, way: Direction, lift: Ints) -> Ints:
        """Where the wind of the cell just left puts the agent: cell by cell, until a wall."""
        # Move and wind are added before the edge clips them, so a move off the edge
        # uses up one cell of a wind that blows the other way.
        off_edge = (self.row + way.down < 0) | (self.row + way.down >= self.height)
        is_against_the_wind = lift * way.down > 0
        lift = np.where(off_edge & is_against_the_wind, lift - way.down, lift)
        for blown in range(int(np.abs(lift).max())):
            moved = np.where(lift > blown, self._beside[-1, 0][moved], moved)
            moved = np.where(-lift > blown, self._beside[1, 0][moved], moved)
        return moved
