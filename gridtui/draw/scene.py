"""One moment of a Gymnasium environment, as a grid with a line below it."""

from typing import NamedTuple

from gridtui.draw.canvas import Canvas, Line, Surface, width_of
from gridtui.draw.geometry import fit
from gridtui.draw.grid import draw_grid
from gridtui.draw.marks import TRAIL_SHOWN, Marks
from gridtui.draw.palette import Palette
from gridtui.draw.text import first_that_fits
from gridtui.learners import NONE
from gridtui.words import number
from gridtui.worlds import Stage

ROOMIEST_CELL = (8, 3)  # with no values to hold, a larger one is only emptier


class Scene(NamedTuple):
    stage: Stage
    trail: tuple[int, ...]  # the episode's latest states, newest first; empty before a reset
    episode: int
    step: int
    action: int | None  # the last one, if the episode has had any
    reward: float
    outcome: str  # how the episode stopped, if it has


def draw_scene(scene: Scene, surface: Surface) -> Canvas:
    """No larger than the surface, and only as large as it needs to be."""
    stage, palette = scene.stage, surface.palette
    width, height = _most_room(stage)
    width, height = min(width, surface.width), min(height, surface.height - 1)
    on_map = [state for state in scene.trail if state != stage.outside]
    geometry = fit(stage, width, height, on_map, numbered=True)

    agent = scene.trail[0] if scene.trail else NONE
    marks = Marks(agent, scene.trail[1 : TRAIL_SHOWN + 1])
    grid = draw_grid(stage, None, marks, geometry, palette)
    status = first_that_fits(_status_lines(scene, palette), surface.width)

    canvas = Canvas(min(max(grid.width, width_of(status)), surface.width), grid.height + 1, palette)
    canvas.paste(0, 0, grid)
    canvas.write(0, grid.height, status)
    return canvas


def _most_room(stage: Stage) -> tuple[int, int]:
    """For the roomiest cells, with their thin walls and the numbers of rows and columns."""
    (across, down), wall = ROOMIEST_CELL, int(stage.layout.thin)
    width, height = stage.width * across + wall, stage.height * (down + wall) + wall
    if stage.spec.labels:
        return width, height
    return width + len(str(stage.height)) + 1, height + 1


def _status_lines(scene: Scene, palette: Palette) -> list[Line]:
    """In full, and for a narrow window."""
    facts = [("episode ", "ep ", f"{scene.episode:,}"), ("step ", "t ", f"{scene.step:,}")]
    if scene.action is not None:
        facts.append(("move ", "", scene.stage.directions[scene.action].arrow))
        facts.append(("reward ", "r ", "+" * (scene.reward > 0) + number(scene.reward)))
    full, short = [], []
    for name, short_name, value in facts:
        full += [(name, palette.faint), (f"{value}   ", palette.strong)]
        short += [(short_name, palette.faint), (f"{value} ", palette.strong)]
    return [[*line, (scene.outcome, palette.accent)] for line in (full, short)]
