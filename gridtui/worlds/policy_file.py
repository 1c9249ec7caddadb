"""A policy as a file: the world's map, with an arrow in each cell where a move is made."""

from pathlib import Path

import numpy as np

from gridtui.errors import InputError, nearest
from gridtui.files import read_text
from gridtui.settings import POLICY
from gridtui.worlds.layout import Layout, format_layout
from gridtui.worlds.map_text import UnclearMap, read_map
from gridtui.worlds.motion import DIRECTIONS
from gridtui.worlds.stage import Stage

ANY = "*"  # in place of an arrow: each move on offer is as likely
_ARROWS = "".join(way.arrow for way in DIRECTIONS)
_TYPED = "^>v<"
_OTHER_FORMS = (_TYPED, "^>V<", "▲►▼◄", "▴▶▾◀", "⬆➡⬇⬅", "⇧⇨⇩⇦")
_HOW = f"draw the map with one of ^ > v < or an arrow in each cell, or {ANY} for a random move"


def read_policy(name: str, stage: Stage) -> str:
    """An arrow, or `ANY`, for each cell."""
    if not Path(name).exists():
        fix = nearest(name, map(str, POLICY.choices), "give random, optimal or a file's path")
        raise InputError(f"{name}: there is no such policy or file; {fix}")
    text = read_text(Path(name))
    try:
        return _arrows_in(_read_marks(text, stage), stage)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def format_policy(arrows: str, stage: Stage) -> str:
    typed = arrows.translate(str.maketrans(_ARROWS[: len(_TYPED)], _TYPED))
    moves = stage.active & ~stage.exits
    marks = "".join(typed[at] if moves[at] else tile for at, tile in enumerate(stage.letters))
    rows = tuple(marks[at : at + stage.width] for at in range(0, len(marks), stage.width))
    return format_layout(stage.layout._replace(rows=rows))


def _read_marks(text: str, stage: Stage) -> Layout:
    if not text.strip():
        raise InputError(f"the file is empty; {_HOW}")
    legend = {mark: _ARROWS[at] for forms in _OTHER_FORMS for at, mark in enumerate(forms)}
    legend |= {mark: tile for mark, tile in stage.spec.legend.items() if mark not in _TYPED + ANY}
    try:
        return read_map(text.replace("\ufe0f", ""), [*stage.tiles, *_ARROWS, ANY], legend).layout
    except UnclearMap as error:
        cause = f"{error.unknown[0][:12]!r} is no move" if error.unknown else "it has gaps"
        raise InputError(f"{cause}; {_HOW}") from None


def _arrows_in(layout: Layout, stage: Stage) -> str:
    if layout.shape != stage.layout.shape:
        raise InputError(
            "the policy is {}×{} but the world is {}×{}; ".format(
                *layout.shape, *stage.layout.shape
            )
            + "give it a mark for every cell, walls and goals too"
        )
    marks, arrows = "".join(layout.rows), [way.arrow for way in stage.directions]
    needs_a_move = stage.active & stage.reachable & ~stage.exits
    for state in np.flatnonzero(needs_a_move).tolist():
        mark, place = marks[state], "({},{})".format(*divmod(state, stage.width))
        if mark not in _ARROWS + ANY:
            raise InputError(f"cell {place} has no arrow; {_HOW}")
        offered = [
            arrow for arrow, is_on in zip(arrows, stage.offered[state], strict=True) if is_on
        ]
        if mark not in (*offered, ANY):
            raise InputError(
                f"cell {place} has {mark}, which is not a move there; use {' or '.join(offered)}"
            )
    return "".join(mark if mark in arrows else ANY for mark in marks)
