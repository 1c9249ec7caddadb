"""One map's complete dynamics. Everything else in gridtui only reads these tables."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridtui.arrays import Element, Flags, Floats, Ints, distinct
from gridtui.errors import InputError
from gridtui.worlds.layout import Cell, Layout
from gridtui.worlds.motion import MOVES, Terrain, actions_by_offset, possible_draws
from gridtui.worlds.spec import GOAL, START, WALL, Spec, Tile


class Outcome(NamedTuple):
    """What really happens on a step, whichever move was chosen."""

    heading: int  # the move carried out
    gust: int
    start: int  # which start a cliff sends the agent to
    pay: int  # which of the step rewards it earns


class Rewards(NamedTuple):
    """The different rewards that an agent can meet."""

    on_the_way: tuple[float, ...]
    at_the_end: tuple[float, ...]


class Dynamics(NamedTuple):
    """States are cells, numbered row by row. The action and a random draw pick an outcome."""

    chance: Floats  # [draw]
    outcome: Ints  # [action, draw]; with a single draw, each action is its own outcome
    next_state: Ints  # [state, outcome]
    reward: Floats  # [state, outcome]
    ends: Flags  # [state]
    starts: Ints


class Stage:
    """A world as it stands from one step on. Most worlds have a single stage.

    Its states are its cells. A world with exits has one more, `outside`, to which they all lead.
    """

    has_map = has_rules = True  # see `ListedStage`

    def __init__(self, spec: Spec, tiles: dict[str, Tile], layout: Layout, since: int) -> None:
        self.spec, self.tiles, self.layout, self.since = spec, tiles, layout, since
        self.height, self.width = layout.shape
        self.letters = "".join(layout.rows)
        self.wind = spec.wind or (0,) * self.width
        self.directions = MOVES[spec.moves]
        self.action_for = actions_by_offset(self.directions)
        self.draws = possible_draws(spec, starts_drawn(spec, tiles, layout))
        self.is_random = len(self.draws) > 1

        # It is there even if the map has no exit now, so that an edit never resizes a table.
        self.outside = len(self.letters)
        has_outside = any(tile.is_exit for tile in tiles.values())
        self._letter_at = letters = np.array([*self.letters, *[WALL] * has_outside])
        self.size = len(letters)

        used = {letter: letters == letter for letter in sorted(set(self.letters))}
        self.exits = self._showing(letter for letter in used if tiles[letter].is_exit)
        self.ends = self._showing(letter for letter in used if tiles[letter].ends) & ~self.exits
        self.last_cells = self.ends | self.exits  # where a path stops
        self.ends[self.outside :] = self.exits.any()
        passed_through = [letter for letter in used if sends_on(tiles[letter]) == "landing"]
        self.standable = ~self._showing([WALL, *passed_through])
        self.active = self.standable & ~self.ends  # where the agent makes a choice
        may_start = letters == START if spec.start == "marked" else ~self.exits
        self.starts = np.flatnonzero(self.active & may_start)
        if not len(self.starts):
            raise InputError("there is no floor to start on; leave the start an ordinary tile")

        self.outcomes, self.outcomes_of = self._number_outcomes()
        outcome = np.array(self.outcomes_of)
        chance = np.array([draw.chance for draw in self.draws])
        self.chances = np.zeros((len(self.directions), len(self.outcomes)))  # [action, outcome]
        np.add.at(self.chances, (np.arange(len(outcome))[:, None], outcome), chance)

        # The cell that a move comes down on, before its tile sends the agent on.
        self.landed, self.bumped, self.offered = self._travel()
        next_state, reward = self._apply_tiles(used)
        self.dynamics = Dynamics(chance, outcome, next_state, reward, self.ends, self.starts)

    def _showing(self, letters: Iterable[str]) -> Flags:
        return np.isin(self._letter_at, list(letters))

    def _number_outcomes(self) -> tuple[list[Outcome], list[list[int]]]:
        """The distinct outcomes; and by action and draw, which of them happens."""
        picked = [
            [Outcome(draw.heading[action], draw.gust, draw.start, draw.pay) for draw in self.draws]
            for action in range(len(self.directions))
        ]
        outcomes = sorted({outcome for row in picked for outcome in row})
        if not self.is_random:  # each action is its own outcome, even if it is sure to slip
            outcomes = [outcome for (outcome,) in picked]
        number = {outcome: index for index, outcome in enumerate(outcomes)}
        return outcomes, [[number[outcome] for outcome in row] for row in picked]

    def _travel(self) -> tuple[Ints, Flags, Flags]:
        terrain = Terrain(self.layout)
        moved, blocked = zip(*(terrain.move(way) for way in self.directions), strict=True)
        wind = np.array(self.wind)[terrain.column]
        landed = [
            terrain.blow(moved[heading], self.directions[heading], wind + gust * np.sign(wind))
            for heading, gust, *_ in self.outcomes
        ]
        bumped = [blocked[outcome.heading] for outcome in self.outcomes]
        is_blocked = np.stack(blocked, axis=1)
        # A cell that is walled in offers everything, so that there is always a move to make.
        offered = ~is_blocked | is_blocked.all(axis=1, keepdims=True)
        offered |= self.spec.blocked == "stay"
        return (
            self._with_outside(np.stack(landed, axis=1), self.outside),
            self._with_outside(np.stack(bumped, axis=1), False),
            self._with_outside(offered, True),
        )

    def _with_outside(self, by_cell: NDArray[Element], filling: int) -> NDArray[Element]:
        rows = np.full((self.size - self.outside, by_cell.shape[1]), filling, by_cell.dtype)
        return np.concatenate([by_cell, rows])

    def _apply_tiles(self, used: dict[str, Flags]) -> tuple[Ints, Floats]:
        step_reward = np.array([self.spec.step_rewards[one.pay] for one in self.outcomes], float)
        pays = np.full(self.size, math.nan)  # for landing on a tile that has a reward of its own
        next_state = self.landed.copy()
        springs = [letter for letter in used if sends_on(self.tiles[letter]) == "leaving"]
        for letter, cells in used.items():
            tile = self.tiles[letter]
            if tile.reward is not None and letter not in springs:
                pays[cells] = tile.reward
            if sends_on(tile) == "landing":
                np.copyto(next_state, self._destinations(letter), where=cells[self.landed])

        reward = pays[self.landed]
        np.copyto(reward, step_reward, where=np.isnan(reward))
        if self.spec.bump_reward is not None:
            reward[self.bumped & self.active[self.landed]] = self.spec.bump_reward
        for letter in springs:
            paid = self.tiles[letter].reward
            next_state[used[letter]] = self._destinations(letter)
            reward[used[letter]] = step_reward if paid is None else paid
        next_state[~self.active] = np.flatnonzero(~self.active)[:, None]
        reward[~self.active] = 0
        return next_state, reward

    def _destinations(self, letter: str) -> Ints:
        """Where a tile sends the agent, in each outcome."""
        if self.tiles[letter].is_exit:
            return np.full(len(self.outcomes), self.outside)
        target = self.tiles[letter].sends_to
        if not isinstance(target, tuple):
            if self.spec.start != "marked":
                raise InputError(
                    f"tile {letter} sends the agent to the start, but the start is random; "
                    f"set sends_to = [row, column] under [tiles.{letter}]"
                )
            return self.starts[[outcome.start for outcome in self.outcomes]]
        row, column = target
        inside = 0 <= row < self.height and 0 <= column < self.width
        if not (inside and self.standable[self.state(target)]):
            raise InputError(
                f"tiles.{letter}.sends_to is [{row}, {column}], where the agent cannot stand; "
                "name a floor cell, counting from 0"
            )
        return np.full(len(self.outcomes), self.state(target))

    @property
    def has_luck(self) -> bool:
        """Whether one policy's episodes differ, by chance on the way or at the start."""
        return self.is_random or len(self.starts) > 1

    @property
    def is_corridor(self) -> bool:
        """Whether its values can be drawn as one line."""
        return 1 in self.layout.shape and self.active.sum() > 1

    def state(self, cell: Cell) -> int:
        return cell[0] * self.width + cell[1]

    def name(self, state: int) -> str:
        """A cell as people read it."""
        labels = self.spec.labels
        if state == self.outside:
            return "the end"
        if isinstance(labels, tuple):
            return labels[state]
        return f"S{state}" if labels else "({},{})".format(*divmod(state, self.width))

    def observation(self, state: int) -> str:
        """A state as a script sees it."""
        return str(state)

    def on_map(self, by_state: NDArray[Element]) -> NDArray[Element]:
        """From something by state to the same by row and column."""
        return by_state[: self.outside].reshape(self.height, self.width, *by_state.shape[1:])

    def name_of_move(self, state: int, action: int) -> str:
        """Only the cell's name, for a negative action."""
        return self.name(state) + (self.directions[action].arrow if action >= 0 else "")

    def transitions(self, state: int, action: int) -> dict[tuple[int, float], float]:
        """The chance of each distinct next state and reward."""
        merged: dict[tuple[int, float], float] = defaultdict(float)
        outcomes = self.outcomes_of[action]
        rewards = self.dynamics.reward[state, outcomes].tolist()
        landings = self.dynamics.next_state[state, outcomes].tolist()
        for draw, next_state, reward in zip(self.draws, landings, rewards, strict=True):
            merged[next_state, reward] += draw.chance
        return dict(merged)

    def next_states(self, state: int, action: int) -> dict[int, float]:
        """The chance of each next state."""
        merged: dict[int, float] = defaultdict(float)
        for (next_state, _), chance in self.transitions(state, action).items():
            merged[next_state] += chance
        return dict(merged)

    def expect(self, by_outcome: Floats) -> Floats:
        """From something by state and outcome to its mean, by state and action."""
        return by_outcome @ self.chances.T if self.is_random else by_outcome

    def may(self, by_outcome: Flags) -> Flags:
        """From something by state and outcome to whether it can happen, by state and action."""
        return self.expect(by_outcome.astype(float)) > 0

    def possible(self, moves: Flags) -> Flags:
        """From some moves, by state and action, to their outcomes, by state and outcome."""
        return moves @ self.chances > 0 if self.is_random else moves

    @cached_property
    def moves(self) -> Flags:
        """[state, action]: those on offer, in the cells where the agent makes a choice."""
        moves: Flags = self.offered & self.active[:, None]
        return moves

    @cached_property
    def mean_reward(self) -> Floats:
        return self.expect(self.dynamics.reward)

    @cached_property
    def reachable(self) -> Flags:
        """The cells that the agent can get to from the start."""
        return self.reachable_by(self.offered)

    def reachable_by(self, moves: Flags) -> Flags:
        here = np.arange(self.size)
        landings = np.where(self.possible(moves), self.dynamics.next_state, here[:, None])
        frontier = self.starts.tolist()
        seen = set(frontier)
        while frontier and len(self.starts) < self.size:
            fresh = set(landings[frontier.pop()].tolist()) - seen
            seen |= fresh
            frontier += fresh
        return np.isin(here, list(seen))

    @cached_property
    def can_finish(self) -> bool:
        """Whether a goal can be reached; on a map with no G, any tile that ends the episode."""
        goals = self._showing(GOAL) & self.last_cells
        wanted = goals if goals.any() else self.ends
        return bool((wanted & self.reachable).any())

    @cached_property
    def rewards(self) -> Rewards:
        return self._rewards(np.ones_like(self.ends))

    @cached_property
    def safe_rewards(self) -> Rewards:
        """Less those of the hazards that end an episode or send the agent back to the start."""
        tiles = self.tiles.items()
        fatal = [letter for letter, tile in tiles if tile.ends or tile.sends_to == "start"]
        return self._rewards(~(self.hazards & self._showing(fatal)))

    def _rewards(self, landing_on: Flags) -> Rewards:
        moves = self.moves & self.reachable[:, None]
        met = self.possible(moves) & landing_on[self.landed]
        ending, reward = self.ends[self.dynamics.next_state], self.dynamics.reward
        on_the_way, at_the_end = distinct(reward[met & ~ending]), distinct(reward[met & ending])
        return Rewards(tuple(on_the_way), tuple(at_the_end))

    @cached_property
    def hazards(self) -> Flags:
        return self._showing(filter(self.is_hazard, self.tiles))

    def without_dust(self, sums: Floats | float) -> Floats:
        """Sums of rewards, less the last digits that rounding leaves: 0, and not 2e-16."""
        sizes = [abs(reward) for kind in self.rewards for reward in kind if reward]
        decimals = 10 - math.floor(math.log10(min([1, *sizes])))
        return np.round(sums, decimals) if decimals < 280 else np.asarray(sums)

    def is_hazard(self, letter: str) -> bool:
        """Whether landing on a tile is bad news: a hole, a cliff, or dearer than a step."""
        reward = self.tiles[letter].reward
        costly = reward is not None and reward < min(self.spec.mean_step_reward, 0)
        return letter in "HC" or (costly and letter != GOAL)


def sends_on(tile: Tile) -> str | None:
    if tile.is_exit:
        return "leaving"
    if tile.sends_to is None or tile.ends:
        return None
    return tile.sends_on or "landing"


def starts_drawn(spec: Spec, tiles: dict[str, Tile], layout: Layout) -> int:
    """Among how many starts a draw must pick, when a tile sends the agent back."""
    letters = "".join(layout.rows)
    sends_back = any(tiles[letter].sends_to == "start" for letter in set(letters))
    return max(letters.count(START), 1) if sends_back and spec.start == "marked" else 1
