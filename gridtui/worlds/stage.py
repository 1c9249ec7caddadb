"""One map's complete dynamics. Everything else in gridtui only reads these tables."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Flags, Floats, Ints
from gridtui.errors import InputError
from gridtui.worlds.layout import Cell, Layout
from gridtui.worlds.motion import DIRECTIONS, MOVE_COUNTS, Terrain, kinds_of_luck
from gridtui.worlds.spec import GOAL, START, WALL, Spec, Tile


class Dynamics(NamedTuple):
    """States are cells, numbered row by row. Each step has one of a few outcomes."""

    chance: Floats  # [outcome]
    next_state: Ints  # [state, action, outcome]
    reward: Floats  # [state, action, outcome]
    ends: Flags  # [state]
    starts: Ints


class Stage:
    """A world as it stands from one step on. Most worlds have a single stage."""

    def __init__(self, spec: Spec, tiles: dict[str, Tile], layout: Layout, since: int) -> None:
        self.spec, self.tiles, self.layout, self.since = spec, tiles, layout, since
        self.height, self.width = layout.shape
        self.letters = "".join(layout.rows)
        self.wind = spec.wind or (0,) * self.width
        self.directions = DIRECTIONS[: MOVE_COUNTS[spec.moves]]
        self.luck = kinds_of_luck(spec)

        letters = np.array(list(self.letters))
        used = {letter: letters == letter for letter in sorted(set(self.letters))}
        self.ends = np.isin(letters, [letter for letter in used if tiles[letter].ends])
        passed_through = [letter for letter in used if _sends_on(tiles[letter]) == "landing"]
        self.standable = ~np.isin(letters, [WALL, *passed_through])
        self.active = self.standable & ~self.ends  # where the agent makes a choice
        self.starts = np.flatnonzero(self.active & ((letters == START) | (spec.start != "marked")))
        if not len(self.starts):
            raise InputError("there is no floor to start on; leave the start an ordinary tile")

        # The cell that a move comes down on, before its tile sends the agent on.
        self.landed, self.bumped, self.offered = self._travel()
        next_state, reward = self._apply_tiles(used)
        chance = np.array([luck.chance for luck in self.luck])
        self.dynamics = Dynamics(chance, next_state, reward, self.ends, self.starts)

    def _travel(self) -> tuple[Ints, Flags, Flags]:
        terrain = Terrain(self.layout)
        moves = [terrain.move(way) for way in self.directions]
        wind = np.array(self.wind)[terrain.column]
        blown = {
            (action, gust): terrain.blow(moves[action][0], way, wind + gust * np.sign(wind))
            for action, way in enumerate(self.directions)
            for gust in {luck.gust for luck in self.luck}
        }
        landed = np.array([[blown[a, luck.gust] for a in luck.heading] for luck in self.luck])
        blocked = np.array([bumps for _, bumps in moves])
        bumped = blocked[np.array([luck.heading for luck in self.luck])]
        # A cell that is walled in offers everything, so that there is always a move to make.
        offered = ~blocked | blocked.all(axis=0) | (self.spec.blocked == "stay")
        return landed.T.copy(), bumped.T.copy(), offered.T.copy()

    def _apply_tiles(self, used: dict[str, Flags]) -> tuple[Ints, Floats]:
        pays = np.full(len(self.letters), self.spec.step_reward)
        leads_to = np.arange(len(self.letters))
        springs = [letter for letter in used if _sends_on(self.tiles[letter]) == "leaving"]
        for letter, cells in used.items():
            tile = self.tiles[letter]
            if tile.reward is not None and letter not in springs:
                pays[cells] = tile.reward
            if _sends_on(tile) == "landing":
                leads_to[cells] = self._destination(letter)

        next_state, reward = leads_to[self.landed], pays[self.landed]
        if self.spec.bump_reward is not None:
            reward[self.bumped & self.active[self.landed]] = self.spec.bump_reward
        for letter in springs:
            paid = self.tiles[letter].reward
            next_state[used[letter]] = self._destination(letter)
            reward[used[letter]] = self.spec.step_reward if paid is None else paid
        next_state[~self.active] = np.flatnonzero(~self.active)[:, None, None]
        reward[~self.active] = 0
        return next_state, reward

    def _destination(self, letter: str) -> int:
        target = self.tiles[letter].sends_to
        if not isinstance(target, tuple):
            if self.spec.start != "marked":
                raise InputError(
                    f"tile {letter} sends the agent to the start, but the start is random; "
                    f"set sends_to = [row, column] under [tiles.{letter}]"
                )
            return int(self.starts[0])
        row, column = target
        inside = 0 <= row < self.height and 0 <= column < self.width
        if not (inside and self.standable[self.state(target)]):
            raise InputError(
                f"tiles.{letter}.sends_to is [{row}, {column}], where the agent cannot stand; "
                "name a floor cell, counting from 0"
            )
        return self.state(target)

    def state(self, cell: Cell) -> int:
        return cell[0] * self.width + cell[1]

    def name(self, state: int) -> str:
        """A cell as people read it."""
        return f"S{state}" if self.spec.labels else "({},{})".format(*divmod(state, self.width))

    def outcomes(self, state: int, action: int) -> dict[tuple[int, float], float]:
        """The chance of each distinct next state and reward."""
        merged: dict[tuple[int, float], float] = defaultdict(float)
        rewards = self.dynamics.reward[state, action].tolist()
        landings = self.dynamics.next_state[state, action].tolist()
        for luck, next_state, reward in zip(self.luck, landings, rewards, strict=True):
            merged[next_state, reward] += luck.chance
        return dict(merged)

    @cached_property
    def mean_reward(self) -> Floats:
        return self.dynamics.reward @ self.dynamics.chance

    @cached_property
    def landings_by_luck(self) -> Ints:
        """The next states as [outcome, state, action], which sweeps read several times faster."""
        return np.moveaxis(self.dynamics.next_state, 2, 0).copy()

    @cached_property
    def reachable(self) -> Flags:
        """The cells that the agent can get to from the start."""
        here = np.arange(len(self.letters))[:, None, None]
        landings = np.where(self.offered[..., None], self.dynamics.next_state, here)
        landings = landings.reshape(len(self.letters), -1)
        frontier = self.starts.tolist()
        seen = set(frontier)
        while frontier and len(self.starts) < len(self.letters):
            fresh = set(landings[frontier.pop()].tolist()) - seen
            seen |= fresh
            frontier += fresh
        return np.isin(here.ravel(), list(seen))

    @cached_property
    def can_finish(self) -> bool:
        """Whether a goal can be reached; on a map with no G, any tile that ends the episode."""
        goals = np.array(list(self.letters)) == GOAL
        wanted = goals if (goals & self.ends).any() else self.ends
        return bool((wanted & self.reachable).any())

    def is_hazard(self, letter: str) -> bool:
        """Whether landing on a tile is bad news: a hole, a cliff, or dearer than a step."""
        reward = self.tiles[letter].reward
        costly = reward is not None and reward < min(self.spec.step_reward, 0)
        return letter in "HC" or (costly and letter != GOAL)


def _sends_on(tile: Tile) -> str | None:
    return None if tile.sends_to is None or tile.ends else tile.sends_on or "landing"
