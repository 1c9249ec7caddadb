"""A map and its agent as an array of pixels, for videos and notebooks."""

import numpy as np
from numpy.typing import NDArray

from gridtui.arrays import Floats
from gridtui.draw.contrast import rgb_of
from gridtui.draw.palette import DARK, Colour
from gridtui.draw.shapes import Shapes
from gridtui.words import squeezed
from gridtui.worlds import Stage, spec

Pixels = NDArray[np.uint8]  # by row and column: red, green and blue

LONGEST_SIDE = 800  # of the map, in pixels
LARGEST_CELL = 64
LEAST_FOR_SIGNS = 12  # a smaller cell has only its colour
LEAST_FOR_DIGITS = 36
LEAST_AGENT = 20  # it outgrows a tiny cell, or nobody would find it
MARGIN = 8  # at least; room for the agent to do that
BLOCK = 16  # video encoders want each side to be a multiple of this
MOST_CHEVRONS = 3
MOST_RINGS = 8  # more starts or goals than this are easy to find


def _rgb(colour: Colour) -> Floats:
    assert colour
    return np.array(rgb_of(colour), float)


def _mixed(under: Floats, over: Floats, share: float | Floats) -> Floats:
    mixture: Floats = under + (over - under) * np.expand_dims(share, -1)
    return mixture


PAPER, FLOOR_GREY, WALL_GREY = _rgb(DARK.paper), _rgb(DARK.bar), _rgb(DARK.wall.fg)
THIN_WALL, AGENT = _rgb(DARK.thin_wall.fg), _rgb(DARK.agent.bg)
GOAL, ON_GOAL = _rgb(DARK.goal.bg), _rgb(DARK.goal.fg)
HAZARD, ON_HAZARD = _rgb(DARK.hazard.bg), _rgb(DARK.hazard.fg)
WIND, ON_WIND = _rgb(DARK.values[1]), _rgb(DARK.series[5].fg)
GREEN, PURPLE, ON_PURPLE = _rgb(DARK.values[-1]), _rgb(DARK.glow[1]), _rgb(DARK.changed.fg)


class MapImage:
    """One stage, painted once. The size depends only on the shape of the map."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self._cell = min(LONGEST_SIDE // max(stage.height, stage.width), LARGEST_CELL)
        height, width = stage.height * self._cell, stage.width * self._cell
        self._top, self._left = _margin_for(height), _margin_for(width)
        self._map = np.empty((_padded(height), _padded(width), 3), np.uint8)
        self._map[:] = PAPER
        self._map[self._top : self._top + height, self._left : self._left + width] = self._tiles()
        if stage.layout.thin:
            self._draw_thin_walls()

        shapes = Shapes(self._cell + 2 * max((LEAST_AGENT - self._cell) // 2, 0))
        self._agent = [(PAPER, shapes.disc(0.68)), (AGENT, shapes.disc(0.58))]
        if self._cell < LEAST_FOR_SIGNS:
            self._ring_landmarks(shapes)

    def with_agent(self, state: int | None) -> Pixels:
        """A new array each time, since recorders keep them."""
        image = self._map.copy()
        if state is not None and state != self.stage.outside:
            for colour, cover in self._agent:
                self._stamp(image, state, colour, cover)
        return image

    def _stamp(self, image: Pixels, state: int, colour: Floats, cover: Floats) -> None:
        """Centred on a cell, which it may overhang."""
        size, corner = len(cover), self._corner(*divmod(state, self.stage.width))
        y, x = (at - (size - self._cell) // 2 for at in corner)
        patch = image[y : y + size, x : x + size]
        patch[:] = _mixed(patch.astype(float), colour, cover).round()

    def _ring_landmarks(self, shapes: Shapes) -> None:
        """A start or a goal of a few pixels would be lost among the walls."""
        stage = self.stage
        goals = np.flatnonzero(stage.on_map(stage.last_cells & ~stage.hazards))
        for colour, states in ((GREEN, stage.starts), (GOAL, goals)):
            if len(states) <= MOST_RINGS:
                for state in states.tolist():
                    self._stamp(self._map, state, colour, shapes.ring(0.95, 0.2))

    def _corner(self, row: int, column: int) -> tuple[int, int]:
        return self._top + row * self._cell, self._left + column * self._cell

    def _tiles(self) -> Pixels:
        """Cells with the same letter and wind are painted once."""
        stage, size = self.stage, self._cell
        kinds = list(zip(stage.letters, stage.wind * stage.height, strict=True))
        examples = {kind: state for state, kind in enumerate(kinds)}
        numbers = {kind: number for number, kind in enumerate(examples)}
        shapes = Shapes(size)
        tiles = np.array([_paint_tile(stage, state, shapes) for state in examples.values()])
        cells = tiles[np.reshape([numbers[kind] for kind in kinds], stage.layout.shape)]
        image: Pixels = cells.swapaxes(1, 2).reshape(stage.height * size, stage.width * size, 3)
        return image

    def _draw_thin_walls(self) -> None:
        layout, size = self.stage.layout, self._cell
        thickness = max(size // 12, 1)
        for row in range(-1, self.stage.height):
            for column in range(-1, self.stage.width):
                y, x = (at - thickness // 2 for at in self._corner(row + 1, column + 1))
                if layout.wall_right(row, column):
                    self._map[y - size : y + thickness, x : x + thickness] = THIN_WALL
                if layout.wall_below(row, column):
                    self._map[y : y + thickness, x - size : x + thickness] = THIN_WALL


def _padded(length: int) -> int:
    return -(-(length + 2 * MARGIN) // BLOCK) * BLOCK


def _margin_for(length: int) -> int:
    return (_padded(length) - length) // 2


def _paint_tile(stage: Stage, state: int, shapes: Shapes) -> Pixels:
    ground, signs = _design(stage, state, shapes)
    tile = np.full((shapes.size, shapes.size, 3), ground)
    if shapes.size >= LEAST_FOR_SIGNS:
        for colour, cover in signs:
            tile = _mixed(tile, colour, cover)
        seam = max(2 / shapes.size, 1 / 32)
        tile = _mixed(PAPER, tile, shapes.square(1 - seam, 0.12))
    return tile.round().astype(np.uint8)


def _design(stage: Stage, state: int, shapes: Shapes) -> tuple[Floats, list[tuple[Floats, Floats]]]:
    """A cell's colour, and the signs on it. Each kind differs in shape, and not only in colour."""
    letter = stage.letters[state]
    tile, is_hazard = stage.tiles[letter], stage.hazards[state]
    if letter == spec.WALL:
        return _mixed(WALL_GREY, FLOOR_GREY, 0.25), []
    if stage.exits[state]:
        ground, pen = (HAZARD, ON_HAZARD) if is_hazard else (GOAL, ON_GOAL)
        frame = shapes.square(0.82, 0.08) - shapes.square(0.74, 0.04)
        return ground, [(pen, frame), (pen, _reward(tile.reward, shapes))]
    if stage.ends[state]:
        if is_hazard:
            return HAZARD, [(PAPER, shapes.disc(0.66))]
        # An end that pays nothing, where another does, is no prize.
        pays_elsewhere = any(
            (stage.tiles[other].reward or 0) > 0 for other in set(stage.letters) - {letter}
        )
        is_prize = tile.reward or letter == spec.GOAL or not pays_elsewhere
        return GOAL, [(ON_GOAL, shapes.star(0.66) if is_prize else shapes.square(0.3, 0.05))]
    if tile.sends_to is not None:
        if is_hazard:
            return HAZARD, [(PAPER, 0.7 * shapes.stripes())]
        ring = shapes.ring(0.82, 0.08)
        return PURPLE, [(ON_PURPLE, ring), (ON_PURPLE, _reward(tile.reward, shapes))]
    return _floor(stage, state, shapes)


def _floor(stage: Stage, state: int, shapes: Shapes) -> tuple[Floats, list[tuple[Floats, Floats]]]:
    letter, wind = stage.letters[state], stage.wind[state % stage.width]
    ground = _mixed(FLOOR_GREY, WIND, 0.7 * abs(wind) / max(*map(abs, stage.wind), 2))
    if letter == spec.START:
        if shapes.size < LEAST_FOR_SIGNS:
            return GREEN, []
        return ground, [(ON_WIND, _wind(wind, shapes)), (GREEN, shapes.ring(0.8, 0.12))]
    if reward := stage.tiles[letter].reward:
        ground, pen = (HAZARD, ON_HAZARD) if reward < 0 else (GREEN, ON_GOAL)
        return _mixed(FLOOR_GREY, ground, 0.65), [(pen, _reward(reward, shapes))]
    return ground, [(ON_WIND, 0.8 * _wind(wind, shapes))]


def _wind(wind: int, shapes: Shapes) -> Floats:
    """A chevron for each cell that it carries the agent; a strong one has its number."""
    strength, rise = abs(wind), 0.2 if wind > 0 else -0.2
    if strength > MOST_CHEVRONS and shapes.size >= LEAST_FOR_DIGITS:
        return shapes.chevron(-0.3, rise) + shapes.digits(str(strength), shapes.size // 18, 0.2)
    cover, chevrons = np.zeros((shapes.size, shapes.size)), min(strength, MOST_CHEVRONS)
    for index in range(chevrons):
        cover = np.maximum(cover, shapes.chevron(0.28 * (index - (chevrons - 1) / 2), rise))
    return cover


def _reward(reward: float | None, shapes: Shapes) -> Floats:
    """Its number, or a diamond where that cannot be written."""
    if reward and shapes.size >= LEAST_FOR_DIGITS:
        text = "+" * (reward > 0) + squeezed(reward, 4 - (reward > 0))
        dot = min(shapes.size // 16, int(0.62 * shapes.size) // (4 * len(text) - 1))
        if (digits := shapes.digits(text, dot)).any():
            return digits
    return shapes.diamond(0.35) * bool(reward)
