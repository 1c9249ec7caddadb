"""A large map with half a character for each cell, which then has only its colour."""

from gridtui.draw import glyphs
from gridtui.draw.canvas import Canvas
from gridtui.draw.marks import Marks
from gridtui.draw.palette import Colour, Ink, Palette
from gridtui.draw.views import Layer
from gridtui.learners import NONE
from gridtui.worlds import Stage
from gridtui.worlds.spec import START, WALL


def draw_overview(stage: Stage, layer: Layer | None, marks: Marks, palette: Palette) -> Canvas:
    colours = [*_colours(stage, layer, marks, palette), *[palette.paper] * stage.width]
    canvas = Canvas(stage.width, (stage.height + 1) // 2, palette)
    for y in range(canvas.height):
        for x in range(stage.width):
            upper, lower = (colours[row * stage.width + x] for row in (2 * y, 2 * y + 1))
            canvas.put(x, y, " " if upper == lower else glyphs.UPPER_HALF, Ink(upper, lower))
    return canvas


def _colours(stage: Stage, layer: Layer | None, marks: Marks, palette: Palette) -> list[Colour]:
    """By cell."""
    colours = [palette.floor] * stage.outside
    if layer:
        ramp = getattr(palette, layer.scale.ramp)
        shades = layer.scale.steps(layer.heat[: stage.outside], len(ramp)).tolist()
        colours = [palette.floor if shade == NONE else ramp[shade] for shade in shades]
    for state in marks.route.walk.states if marks.route else ():
        if state != stage.outside:
            colours[state] = palette.agent.bg
    for state, letter in enumerate(stage.letters):
        if letter == WALL:
            colours[state] = palette.wall.bg
        elif stage.hazards[state] or stage.last_cells[state]:
            colours[state] = (palette.hazard if stage.hazards[state] else palette.goal).bg
        elif letter == START:
            colours[state] = palette.agent.bg
    return colours
