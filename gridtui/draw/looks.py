"""Decides what each cell shows: its tile, a layer of values, and the marks of a moment."""

import math
from functools import cache, cached_property
from itertools import compress

import numpy as np

from gridtui.arrays import Flags
from gridtui.draw import glyphs
from gridtui.draw.cell import Look, room_for_a_move
from gridtui.draw.geometry import Geometry
from gridtui.draw.marks import Marks
from gridtui.draw.palette import Colour, Ink, Palette
from gridtui.draw.views import Layer
from gridtui.draw.wedges import Side
from gridtui.learners import NONE
from gridtui.words import decimals_for, percent, squeezed, with_decimals
from gridtui.worlds import Stage
from gridtui.worlds.motion import Direction
from gridtui.worlds.spec import CLIFF, FLOORS, WALL

LONGEST_NUMBER = 6


def wall_glyph(palette: Palette) -> str:
    return glyphs.HATCHED_WALL if palette.has_colour and not palette.ascii else glyphs.WALL


class Looks:
    def __init__(
        self, stage: Stage, layer: Layer | None, marks: Marks, geometry: Geometry, palette: Palette
    ) -> None:
        self.stage, self.layer, self.marks, self.palette = stage, layer, marks, palette
        self.room, self.height = geometry.inside
        self.widest_note = self.room + (not geometry.lattice)  # it may run over a seam
        self.has_edges = stage.layout.thin and not geometry.lattice
        self.sources = {source.state: source for source in marks.sources}
        self.ramp = getattr(palette, layer.scale.ramp if layer else "values")
        self.shades = [NONE] * stage.size
        if layer:
            self.shades = layer.scale.steps(layer.heat, len(self.ramp)).tolist()

    def at(self, row: int, column: int) -> Look:
        marks, stage = self.marks, self.stage
        state = row * stage.width + column
        if state in marks.to_come and state not in (marks.agent, marks.cursor):
            return self._still_to_come(marks.to_come[state])
        if stage.letters[state] == WALL:
            return self._wall(state)

        if stage.exits[state]:
            look = self._exit(state)
        else:
            look = self._floor(state) if stage.active[state] else self._tile(state)
        look = self._with_update(look, state)
        if state in marks.landings:
            look = look._replace(
                note=self._percent(marks.landings[state]), note_ink=self.palette.cursor
            )
        if state == marks.cursor:
            look = look._replace(solid=self.palette.cursor, sides=(), has_cursor=True)
        if self.has_edges:
            right, below = (
                stage.layout.wall_right(row, column),
                stage.layout.wall_below(row, column),
            )
            look = look._replace(wall_right=right, wall_below=below)
        return look

    def _wall(self, state: int) -> Look:
        palette = self.palette
        if state == self.marks.cursor:
            return Look(None, WALL, solid=palette.cursor, has_cursor=True)
        return Look(None, solid=palette.wall, fill=wall_glyph(palette))

    def _still_to_come(self, letter: str) -> Look:
        if letter == WALL:
            return Look(None, solid=self.palette.wall_to_come, fill=glyphs.GLOW)
        return Look(self.palette.floor, letter)

    def _tile(self, state: int) -> Look:
        """A goal, a hole or the like."""
        letter, palette = self.stage.letters[state], self.palette
        reward = self.stage.tiles[letter].reward
        note = self._reward(reward) if reward else ""
        follows_its_like = state % self.stage.width and self.stage.letters[state - 1] == letter
        if len(note) > self.room and follows_its_like:  # the two would run together
            note = ""
        return Look(
            None,
            letter,
            solid=palette.hazard if self.stage.hazards[state] else palette.goal,
            fill=glyphs.CLIFF if letter == CLIFF and not palette.has_colour else "",
            wind=self.stage.wind[state % self.stage.width],
            label=self._label(state),
            note=note,
        )

    def _exit(self, state: int) -> Look:
        """A tile, but one that has values of its own."""
        tile, floor = self._tile(state), self._floor(state)
        if floor.sides:
            return floor
        has_a_number = floor.is_a_number and floor.middle not in ("", glyphs.UNDECIDED)
        return floor._replace(solid=tile.solid, note="") if has_a_number else tile

    def _floor(self, state: int) -> Look:
        """A cell in which the agent makes a choice."""
        layer, letter = self.layer, self.stage.letters[state]
        has_table = layer is not None and layer.table is not None and self.shades[state] != NONE
        note, note_ink = self._note(state)
        middle, pointer = self._middle(state), self._pointer(state)
        is_a_number = layer is not None and layer.digits is not None
        if pointer and middle == glyphs.UNDECIDED:  # there is no number for it to go with
            middle, pointer, is_a_number = pointer, "", False
        return Look(
            self._shade(state),
            middle,
            is_a_number=is_a_number,
            marker="" if letter in FLOORS else letter,
            pointer=pointer,
            wind=self.stage.wind[state % self.stage.width],
            label=self._label(state),
            note=note,
            note_ink=note_ink,
            is_fresh=self.shades[state] == NONE and bool(self.stage.reachable[state]),
            sides=self._sides(state) if has_table else (),
        )

    def _with_update(self, look: Look, state: int) -> Look:
        """The agent, and the two ends of the update. Each shows the move that is meant."""
        marks, palette = self.marks, self.palette
        is_changed = marks.changed is not None and marks.changed.state == state
        entry = marks.changed if is_changed else self.sources.get(state)
        is_agent = state == marks.agent
        if not (is_agent or entry):
            return look
        if is_agent and look.marker and self._is_bare:  # there is room for both
            look = look._replace(middle=look.marker)
        if is_agent:
            look = look._replace(marker=glyphs.AGENT)
        if look.sides:
            return look  # its sides show which move
        if not self.stage.active[state]:
            return look._replace(solid=palette.agent) if is_agent else look
        if self.stage.exits[state] and not look.is_a_number:  # its letter says more than a move
            return look._replace(solid=palette.changed_cell if is_changed else palette.agent)
        if is_agent and is_changed and entry and entry.action != NONE:  # it has not moved
            arrow = self.stage.directions[entry.action].arrow
            look = look._replace(note=f" {arrow} ", note_ink=palette.changed_cell)
            entry, is_changed = self.sources.get(state), False
        if entry and entry.action != NONE and not look.is_a_number and not self._shows_optimal:
            look = look._replace(middle=self.stage.directions[entry.action].arrow)
        note = "" if look.note == glyphs.TRAIL else look.note
        return look._replace(solid=palette.changed_cell if is_changed else palette.agent, note=note)

    @property
    def _is_bare(self) -> bool:
        return self.layer is not None and self.layer.arrows is None and not self.layer.has_numbers

    @property
    def _shows_optimal(self) -> bool:
        return self.layer is not None and self.layer.is_optimal

    def _pointer(self, state: int) -> str:
        layer = self.layer
        if layer is None or layer.digits is None or layer.arrows is None or layer.is_optimal:
            return ""
        return self._arrows(layer.arrows[state])

    def _arrows(self, moves: Flags) -> str:
        return _arrows(moves.tobytes(), self.stage.directions)

    def _label(self, state: int) -> str:
        name = self.stage.name(state) if self.stage.spec.labels else ""
        return "" if name == self.stage.letters[state] else name

    def _reward(self, reward: float) -> str:
        if self.height == 1 and self.room < 4:
            return ""
        text = "+" * (reward > 0) + squeezed(reward, min(self.widest_note - (reward > 0), 6))
        return "" if "big" in text or (self.height == 1 and len(text) > self.room - 2) else text

    def _percent(self, chance: float) -> str:
        text = percent(chance)
        return text if len(text) <= self.widest_note else glyphs.TRAIL

    def _shade(self, state: int) -> Colour:
        if (glow := self.palette.glow) and state in self.marks.glow:
            strength = math.sqrt(self.marks.glow[state])  # so that a faint one still shows
            return glow[min(int(strength * len(glow)), len(glow) - 1)]
        shade = self.shades[state]
        return self.palette.floor if shade == NONE else self.ramp[shade]

    def _middle(self, state: int) -> str:
        layer, palette = self.layer, self.palette
        undecided = glyphs.UNDECIDED if self.stage.reachable[state] else ""
        if layer and layer.digits is not None:
            value = float(layer.digits[state])
            return undecided if math.isnan(value) else self._number(value, self.room)
        if not layer or layer.arrows is None:
            return "" if palette.has_colour and not palette.ascii else undecided
        arrows = self._arrows(layer.arrows[state])
        if layer.is_optimal:
            return glyphs.TIED if len(arrows) >= max(self.room, 2) else arrows or undecided
        return arrows if 0 < len(arrows) <= min(self.room - 1, 2) else undecided

    @cached_property
    def _is_all_whole(self) -> bool:
        """As a planner's values often are, and the optimal ones."""
        assert self.layer
        numbers = self.layer.table if self.layer.digits is None else self.layer.digits
        return numbers is not None and not (numbers[np.isfinite(numbers)] % 1).any()

    def _number(self, value: float, room: int) -> str:
        assert self.layer
        room, scale = min(room, LONGEST_NUMBER), self.layer.scale
        if scale.ramp == "visits":
            return squeezed(value, room)
        decimals = 0 if self._is_all_whole else _decimals(scale.low, scale.high, room)
        is_negligible = scale.ramp == "errors" and abs(value) < scale.high / 100
        return with_decimals(round(value, decimals) if is_negligible else value, decimals, room)

    def _note(self, state: int) -> tuple[str, Ink | None]:
        """Its small print, and the ink for that if it has one of its own."""
        marks, layer = self.marks, self.layer
        if layer and layer.wrong is not None and layer.wrong[state].any():
            return glyphs.WRONG + self._arrows(layer.wrong[state])[0], self.palette.hazard
        if self.height > 1:
            if state in marks.tags:
                return squeezed(marks.tags[state], min(self.room, 5)), None
            if reward := self.stage.tiles[self.stage.letters[state]].reward:
                return self._reward(reward), None
        if state in marks.glow and not self.palette.glow:
            return glyphs.GLOW, None
        return glyphs.TRAIL if state in marks.trail else "", None

    def _sides(self, state: int) -> tuple[Side, ...]:
        """By action."""
        layer, palette, actions = self.layer, self.palette, len(self.stage.directions)
        assert layer and layer.table is not None
        row, room = layer.table[state], room_for_a_move(actions, self.room, self.height)
        steps = layer.scale.steps(
            row, len(self.ramp) if palette.has_colour else len(glyphs.TEXTURES)
        )
        sides = []
        for action, offered in enumerate(self.stage.offered[state].tolist()):
            is_best = layer.arrows is not None and bool(layer.arrows[state, action])
            side = Side(self.stage.directions[action], is_best)
            if offered and room:
                side = side._replace(number=self._number(float(row[action]), room))
            if offered:
                side = self._shaded(side, int(steps[action]), state, action)
            sides.append(side)
        return tuple(sides)

    def _shaded(self, side: Side, step: int, state: int, action: int) -> Side:
        palette, changed, source = self.palette, self.marks.changed, self.sources.get(state)
        if not palette.has_colour:
            return side._replace(texture=glyphs.TEXTURES[step])
        if changed and changed[:2] == (state, action):
            return side._replace(shade=palette.changed_cell.bg)
        if source and source.action == action:
            return side._replace(shade=palette.agent.bg)
        assert self.layer and self.layer.table is not None
        is_far_below = self.layer.table[state, action] < self.layer.scale.far_below
        return side._replace(shade=palette.hazard.bg if is_far_below else self.ramp[step])


@cache
def _decimals(low: float, high: float, room: int) -> int:
    """For a value just inside either end of a scale."""
    return decimals_for((low * 0.987, high * 0.987), room)


@cache
def _arrows(flags: bytes, directions: tuple[Direction, ...]) -> str:
    return "".join(way.arrow for way in compress(directions, flags))
