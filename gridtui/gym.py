"""Every world as a Gymnasium environment. Needs the `gymnasium` extra.

Importing this module registers the built-in worlds as `gridtui/windy-v0` and so on.
"""

import os
from typing import Any

import gymnasium
import numpy as np

from gridtui import catalog
from gridtui.draw.glyphs import AGENT
from gridtui.engine.loop import draw_luck, draw_start
from gridtui.worlds import World, load_world
from gridtui.worlds.layout import format_layout

Info = dict[str, Any]  # Any: as Gymnasium declares it


class GridEnv(gymnasium.Env[int, int]):
    """States are cells, numbered row by row. `info["action_mask"]` has the moves on offer."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 (Gymnasium's own form)

    def __init__(
        self, world: World | str | os.PathLike[str], render_mode: str | None = None
    ) -> None:
        self.world = world if isinstance(world, World) else load_world(world)
        self.render_mode = render_mode
        self._stage = self.world.stages[0]
        states, actions = self._stage.offered.shape
        self.observation_space = gymnasium.spaces.Discrete(states)  # type: ignore[assignment]  # its samples are NumPy's integers
        self.action_space = gymnasium.spaces.Discrete(actions)  # type: ignore[assignment]  # likewise
        self._state = self._steps = self._began = 0

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[int, Info]:
        """With a seed, a changing world also goes back to its first map."""
        super().reset(seed=seed)
        self._steps = self._began = self._steps if seed is None else 0
        self._stage = self.world.stage_at(self._steps)
        self._state = int(draw_start(self._stage.starts, self.np_random))
        return self._state, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, Info]:
        if not self.action_space.contains(action):
            raise ValueError(f"{action} is not an action of {self.action_space}")
        dynamics = self._stage.dynamics
        outcome = self._state, action, draw_luck(dynamics.chance, self.np_random)
        self._state = int(dynamics.next_state[outcome])
        self._steps += 1
        ended = bool(dynamics.ends[self._state])
        cut = not ended and self._steps - self._began >= self.world.max_steps

        self._stage = self.world.stage_at(self._steps)
        if not ended and not self._stage.active[self._state]:
            self._state = int(draw_start(self._stage.starts, self.np_random))
        return self._state, float(dynamics.reward[outcome]), ended, cut, self._info()

    def render(self) -> str | None:
        if self.render_mode is None:
            return None
        return format_layout(
            self._stage.layout.with_tile(divmod(self._state, self._stage.width), AGENT)
        )

    def _info(self) -> Info:
        return {"action_mask": self._stage.offered[self._state].astype(np.int8)}


for _name in catalog.WORLDS:
    gymnasium.register(f"gridtui/{_name}-v0", f"{__name__}:GridEnv", kwargs={"world": _name})
