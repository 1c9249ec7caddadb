"""Every world as a Gymnasium environment. Needs the `gymnasium` extra.

Importing this module registers the built-in worlds as `gridtui/windy-v0` and so on.
"""

import math
import os
from typing import Any

import numpy as np

from gridtui import catalog
from gridtui.draw.glyphs import AGENT
from gridtui.engine.stepping import draw_start, is_cut, place_on_new_map, take_step
from gridtui.errors import install_command
from gridtui.settings import RULES, checked
from gridtui.worlds import World, load_world
from gridtui.worlds.layout import format_layout
from gridtui.worlds.reading import with_rules

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}; to add it, run {install_command('gymnasium')}") from None

Transition = tuple[float, int, float, bool]  # chance, next state, reward, and whether it ends
Info = dict[str, Any]  # Any: as Gymnasium declares it


class GridEnv(gymnasium.Env[int, int]):
    """States are cells, numbered row by row. `info["action_mask"]` has the moves on offer."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 (Gymnasium's own form)

    def __init__(
        self,
        world: World | str | os.PathLike[str],
        render_mode: str | None = None,
        max_steps: float | None = None,
        **rules: object,
    ) -> None:
        """An episode is cut after `max_steps`: by default the world's, and never with `inf`.

        `rules` are `slip` and `step_reward`.
        """
        self.world = world if isinstance(world, World) else load_world(world)
        if rules:
            self.world = with_rules(self.world, checked(rules, known=RULES))
        self.max_steps = _step_limit(self.world) if max_steps is None else max_steps
        self._tables: dict[int, dict[int, dict[int, list[Transition]]]] = {}
        self.render_mode = render_mode
        self._stage = self.world.stages[0]
        states, actions = self._stage.offered.shape
        self.observation_space = gymnasium.spaces.Discrete(states)  # type: ignore[assignment]  # its samples are NumPy's integers
        self.action_space = gymnasium.spaces.Discrete(actions)  # type: ignore[assignment]  # likewise
        self._state = self._steps = self._began = 0

    @property
    def P(self) -> dict[int, dict[int, list[Transition]]]:
        """The present map's transitions by state and action, as Gymnasium's own grids have them."""
        stage = self._stage
        if stage.since not in self._tables:
            states, actions = map(range, stage.offered.shape)
            self._tables[stage.since] = {
                state: {action: self._transitions(state, action) for action in actions}
                for state in states
            }
        return self._tables[stage.since]

    def _transitions(self, state: int, action: int) -> list[Transition]:
        active = self._stage.active  # a wall or a cliff, where nobody stands, is an end too
        outcomes = self._stage.transitions(state, action).items()
        return [(chance, to, reward, not active[to]) for (to, reward), chance in outcomes]

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        """With a seed, a changing world also goes back to its first map."""
        super().reset(seed=seed)
        if seed is not None:
            self._steps = 0
        self._began = self._steps
        self._stage = self.world.stage_at(self._steps)
        self._state = int(draw_start(self._stage.starts, self.np_random))
        return self._state, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, Info]:
        if not self.action_space.contains(action):
            raise ValueError(f"{action} is not an action of {self.action_space}")
        state, reward, ended, _ = take_step(
            self._stage.dynamics, self._state, int(action), self.np_random
        )
        self._steps += 1
        cut = is_cut(self._steps - self._began, self.max_steps, ended)

        self._stage = self.world.stage_at(self._steps)
        if not ended:
            state = place_on_new_map(self._stage, state, False, self.np_random)
        self._state = int(state)
        return self._state, float(reward), bool(ended), cut, self._info()

    def render(self) -> str | None:
        if self.render_mode is None:
            return None
        if self._state == self._stage.outside:  # it has left by an exit
            return format_layout(self._stage.layout)
        cell = divmod(self._state, self._stage.width)
        return format_layout(self._stage.layout.with_tile(cell, AGENT))

    def _info(self) -> Info:
        return {"action_mask": self._stage.offered[self._state].astype(np.int8)}


def _step_limit(world: World) -> int:
    return int(world.advice("").options.get("max_steps", world.max_steps))


# Gymnasium's own wrapper keeps the limit, so that `max_episode_steps` can change it either way.
for _name in catalog.WORLDS:
    gymnasium.register(
        f"gridtui/{_name}-v0",
        f"{__name__}:GridEnv",
        max_episode_steps=_step_limit(load_world(_name)),
        kwargs={"world": _name, "max_steps": math.inf},
    )
