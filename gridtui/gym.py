"""Every world as a Gymnasium environment. Needs the `gymnasium` extra.

Importing this module registers the built-in worlds as `gridtui/windy-v0` and so on.
"""

import math
import os
from collections import deque
from typing import TYPE_CHECKING, Any

import numpy as np

from gridtui import catalog
from gridtui.draw.glyphs import AGENT
from gridtui.engine.stepping import draw_start, is_cut, place_on_new_map, take_step
from gridtui.errors import InputError, install_command, nearest
from gridtui.settings import RULES, checked
from gridtui.worlds import World, load_world
from gridtui.worlds.layout import format_layout
from gridtui.worlds.listed import Transition
from gridtui.worlds.reading import with_rules

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}; to add it, run {install_command('gymnasium')}") from None

if TYPE_CHECKING:  # drawing is imported when it is first asked for, to save start-up time
    from gridtui.draw.pixels import MapImage, Pixels
    from gridtui.report.live import LiveView

RENDER_MODES = ("human", "rgb_array", "ansi")
TRAIL_KEPT = 128  # states; the view of a large map stays where it has held them longest

Info = dict[str, Any]  # Any: as Gymnasium declares it


class GridEnv(gymnasium.Env[int, int]):
    """States are cells, numbered row by row. `info["action_mask"]` has the moves on offer."""

    metadata = {"render_modes": [*RENDER_MODES], "render_fps": 4}  # noqa: RUF012 (Gymnasium's form)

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
        _check_render_mode(render_mode)
        self.world = world if isinstance(world, World) else load_world(world)
        if rules:
            self.world = with_rules(self.world, checked(rules, known=RULES))
        self.max_steps = _step_limit(self.world) if max_steps is None else max_steps
        self._tables: dict[int, dict[int, dict[int, list[Transition]]]] = {}
        self.render_mode = render_mode
        self.metadata = dict(self.metadata)  # so that each can have its own render_fps
        self._stage = self.world.stages[0]
        states, actions = self._stage.offered.shape
        self.observation_space = gymnasium.spaces.Discrete(states)  # type: ignore[assignment]  # its samples are NumPy's integers
        self.action_space = gymnasium.spaces.Discrete(actions)  # type: ignore[assignment]  # likewise
        self._state = self._steps = self._began = 0

        # For rendering:
        self._episode = 0
        self._trail: deque[int] = deque(maxlen=TRAIL_KEPT)  # newest first
        self._last_step: tuple[int | None, float, str] = (None, 0.0, "")
        self._view: LiveView | None = None
        self._image: MapImage | None = None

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

        self._episode += 1
        self._trail.clear()
        self._arrive(None, 0.0, "")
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
        self._arrive(int(action), float(reward), "ended" if ended else "cut" if cut else "")
        return self._state, float(reward), bool(ended), cut, self._info()

    def _arrive(self, action: int | None, reward: float, outcome: str) -> None:
        self._trail.appendleft(self._state)
        self._last_step = action, reward, outcome
        if self.render_mode == "human":
            self.render()

    def render(self) -> "str | Pixels | None":
        """All drawing and waiting happens in here, so replacing this method silences it."""
        _check_render_mode(self.render_mode)  # it may have been assigned since
        if self.render_mode == "ansi":
            return self._as_text()
        if self.render_mode == "rgb_array":
            return self._as_pixels()
        if self.render_mode == "human":
            self._show()
        return None

    def close(self) -> None:
        if self._view:
            self._view.close()
            self._view = None

    def _show(self) -> None:
        from gridtui.draw.scene import Scene
        from gridtui.report.live import LiveView

        self._view = self._view or LiveView()
        step = self._steps - self._began
        scene = Scene(self._stage, tuple(self._trail), self._episode, step, *self._last_step)
        self._view.show(scene, self.metadata["render_fps"])

    def _as_pixels(self) -> "Pixels":
        from gridtui.draw.pixels import MapImage

        if self._image is None or self._image.stage is not self._stage:
            self._image = MapImage(self._stage)
        return self._image.with_agent(self._state if self._trail else None)

    def _as_text(self) -> str:
        if self._state == self._stage.outside:  # it has left by an exit
            return format_layout(self._stage.layout)
        cell = divmod(self._state, self._stage.width)
        return format_layout(self._stage.layout.with_tile(cell, AGENT))

    def _info(self) -> Info:
        return {"action_mask": self._stage.offered[self._state].astype(np.int8)}


def _check_render_mode(mode: str | None) -> None:
    if mode is None or mode in RENDER_MODES:
        return
    fix = nearest(str(mode), RENDER_MODES)
    if mode in [f"{known}_list" for known in RENDER_MODES]:
        fix = "that one comes from gymnasium.make, or the wrapper RenderCollection"
    raise InputError(f"render_mode is {mode!r}, which GridEnv does not have; {fix}")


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
