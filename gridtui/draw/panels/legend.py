"""What the signs and the colours on the grid mean."""

import numpy as np

from gridtui.draw import glyphs
from gridtui.draw.canvas import Button, Line
from gridtui.draw.geometry import Geometry
from gridtui.draw.looks import wall_glyph
from gridtui.draw.marks import Marks
from gridtui.draw.palette import Ink, Palette
from gridtui.draw.panels.tasks import panels_for
from gridtui.draw.slide import Slide
from gridtui.draw.text import pack
from gridtui.draw.views import Layer
from gridtui.learners import NONE
from gridtui.timeline import Frame
from gridtui.timeline.briefing import special_letters, step_reward_in_words, tile_sign, wind_signs
from gridtui.words import fitted, number, percent
from gridtui.worlds import Stage
from gridtui.worlds.spec import CLIFF, GOAL, HOLE, START, WALL

LONGEST_RAMP = 20
GLOSSARY = "app.glossary"
_TILE_NAMES = {GOAL: "goal", HOLE: "hole", CLIFF: "cliff"}


def signs(
    frame: Frame,
    layer: Layer,
    marks: Marks,
    geometry: Geometry,
    width: int,
    palette: Palette,
    slide: Slide,
) -> list[Line]:
    """The most needed first."""
    stage, items = frame.stage, list[Line]()
    words = [
        (Button("h", GLOSSARY), palette.accent),
        (Button(" glossary", GLOSSARY), palette.faint),
    ]

    def add(sign: str, ink: Ink, meaning: str) -> None:
        items.append([(sign, ink), (f" {meaning}", palette.faint)])

    if not geometry.shows_all(stage):
        rows, columns = geometry.rows, geometry.columns
        add("showing", palette.faint, f"({rows[0]},{columns[0]})–({rows[-1]},{columns[-1]})")
    if frame.kind.has_rivals and not (frame.kind.has_path or slide.is_led):
        items.append(
            [
                (Button("u", "turn_arrows"), palette.accent),
                (Button(" turn the policy", "turn_arrows"), palette.faint),
            ]
        )
    if any(stage.wind):
        arrows, way = wind_signs(stage)
        name = {"up": "wind lifts", "down": "wind, down"}.get(way, "wind")
        add(arrows, palette.strong, "gusty wind" if stage.spec.gusty else name)
        items += [] if slide.is_led else [words]
    if layer.is_optimal:
        add(glyphs.PATH[10], palette.optimal_line, "optimal path")
        add(glyphs.TIED, palette.text, "many tie")
    table = layer.table if palette.has_colour else None
    if table is not None and (table[stage.moves] < layer.scale.far_below).any():
        add(" ", palette.hazard, "very bad move")
    if marks.glow:
        ink = Ink(bg=palette.glow[len(palette.glow) // 2]) if palette.glow else palette.text
        add("  " if palette.glow else glyphs.GLOW, ink, frame.aside.glow_name)
    if marks.earlier_path:
        add(glyphs.EARLIER_PATH[10] * 2, palette.earlier_line, "earlier path")
    if frame.agent != NONE:
        add(glyphs.AGENT, palette.agent, "agent")
    items += tiles(stage, palette)
    if stage.spec.slip:
        add(percent(stage.spec.slip), palette.text, "of moves slip")
    if WALL in stage.letters:
        add(wall_glyph(palette), palette.wall, "wall")
    if slide.shows("working"):
        add(" ", palette.changed_cell, "learns")
        add(" ", palette.agent, "learned from")
    if words not in items and not slide.is_led:
        items.append(words)
    if any(stage.spec.step_rewards):
        add("each step", palette.faint, step_reward_in_words(stage))
    panels = panels_for(frame)
    if layer.arrows is not None and (panels.dot or layer.arrows.any()):
        add("→", palette.text, panels.arrow)
    if panels.dot and slide.shows("values") and not (slide.is_led and layer.has_numbers):
        add(glyphs.UNDECIDED, palette.text, panels.dot)
    if frame.kind.has_path and (marks.trail or not slide.is_led):
        add(glyphs.TRAIL, palette.text, "trail")
    return pack(items, width)


def tiles(stage: Stage, palette: Palette) -> list[Line]:
    items: list[Line] = []
    for letter in special_letters(stage):
        reward, ink = stage.tiles[letter].reward, getattr(palette, tile_sign(stage, letter).role)
        pays = ["+" * (reward > 0) + number(reward)] if reward else []
        tile = stage.tiles[letter]
        kind = "exit" if tile.is_exit else _TILE_NAMES.get(letter, "end" if tile.ends else "")
        meaning = " ".join(filter(None, [kind, *pays]))
        items.append([(letter, ink), (f" {meaning or 'tile'}", palette.faint)])
    return items


def map_signs(stage: Stage, palette: Palette) -> list[Line]:
    """For a map with nothing on it."""
    items = tiles(stage, palette)
    if START in stage.letters:
        items.insert(0, [(START, palette.strong), (" start", palette.faint)])
    if any(stage.wind):
        items.append([(wind_signs(stage)[0], palette.text), (" wind", palette.faint)])
    return items


def scale_line(layer: Layer, width: int, palette: Palette) -> Line:
    """Nothing, where there are no shades to explain."""
    scale, ramp = layer.scale, getattr(palette, layer.scale.ramp)
    if not palette.has_colour and layer.table is None:
        return []
    known = layer.heat[np.isfinite(layer.heat)]
    step = (scale.high - scale.low) / len(ramp)
    low = "≤" * bool((known < scale.low - step).any()) + fitted(scale.low, 6)
    high = "≥" * bool((known > scale.high + step).any()) + fitted(scale.high, 6)
    left = f"{scale.name} {low} "
    room = min(width - len(left) - len(high) - 1, LONGEST_RAMP)
    if room > len(ramp):
        room -= room % len(ramp)
    shades = [(" ", Ink(bg=ramp[at * len(ramp) // room])) for at in range(room)]
    if not palette.has_colour:
        shades = [(glyphs.TEXTURES, palette.text)]
    return [(Button(left, "next_view(1)"), palette.faint), *shades, (f" {high}", palette.faint)]
