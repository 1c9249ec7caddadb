"""A policy as a file: the world's map, with an arrow in each cell where a move is made."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np

from gridtui.errors import InputError, nearest
from gridtui.files import read_text
from gridtui.settings import POLICY
from gridtui.worlds.layout import Layout, format_layout
from gridtui.worlds.map_text import UnclearMap, read_map
from gridtui.worlds.motion import DIRECTIONS
from gridtui.worlds.spec import START
from gridtui.worlds.stage import Stage

ANY = "*"  # in place of an arrow: each move on offer is as likely
_ARROWS = "".join(way.arrow for way in DIRECTIONS)
_TYPED = "^>v<"
_OTHER_FORMS = (_TYPED, "^>V<", "▲►▼◄", "▴▶▾◀", "⬆➡⬇⬅", "⇧⇨⇩⇦")
_HOW = f"draw the map with one of ^ > v < or an arrow in each cell, or {ANY} for a random move"
_read_once = cache(read_text)  # for a pipe, from which several runs may want their policy


def read_policy(name: str, stage: Stage, *later: Stage) -> str:
    """An arrow, or `ANY`, for each cell. It needs none where a `later` map has no move."""
    if not Path(name).exists():
        fix = nearest(name, map(str, POLICY.choices), "give random, optimal or a file's path")
        raise InputError(f"{name}: there is no such policy or file; {fix}")
    read = read_text if Path(name).is_file() else _read_once
    return parse_policy(read(Path(name)), name, stage, *later)


def parse_policy(text: str, name: str, stage: Stage, *later: Stage) -> str:
    try:
        return _arrows_in(_read_marks(text, stage), stage, later)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def format_policy(arrows: str, stage: Stage) -> str:
    typed = arrows.translate(str.maketrans(_ARROWS[: len(_TYPED)], _TYPED))
    marks = ""
    for state, tile in enumerate(stage.letters):
        has_a_move = stage.active[state] and not stage.exits[state]
        if has_a_move and arrows[state] not in _offered(stage, state):
            marks += ANY
        else:
            marks += typed[state] if has_a_move or arrows[state] != ANY else tile
    rows = tuple(marks[at : at + stage.width] for at in range(0, len(marks), stage.width))
    return format_layout(stage.layout._replace(rows=rows))


def _offered(stage: Stage, state: int) -> list[str]:
    return [way.arrow for way in compress(stage.directions, stage.offered[state])]


def _read_marks(text: str, stage: Stage) -> Layout:
    if not text.strip():
        raise InputError(f"the file is empty; {_HOW}")
    for cells in (re.split(r"[\s,;]+", line.strip()) for line in text.splitlines()):
        ties = [cell for cell in cells if len(cell) > 1 and set(cell) <= set(_TYPED + _ARROWS)]
        if ties and len(cells) == stage.width > 1:
            raise InputError(f"a cell has the moves {ties[0]}; keep one, or put {ANY} for any move")
    # Spaces usually keep the arrows apart, but may stand for cells with no move.
    with suppress(InputError):
        if (layout := _read_as_a_map(text, stage)).shape == stage.layout.shape:
            return layout
    return _read_as_a_map(text if "+-" in text else text.replace(" ", ""), stage)


def _read_as_a_map(text: str, stage: Stage) -> Layout:
    legend = {mark: _ARROWS[at] for forms in _OTHER_FORMS for at, mark in enumerate(forms)}
    legend |= {mark: tile for mark, tile in stage.spec.legend.items() if mark not in _TYPED + ANY}
    text, tiles = text.replace("\ufe0f", ""), [*stage.tiles, *_ARROWS, ANY]
    try:
        return read_map(text, tiles, legend).layout
    except UnclearMap as error:
        with suppress(InputError):  # another world's policy has its tiles, but the size says more
            layout = read_map(text, tiles, legend | dict.fromkeys(error.unknown, ANY)).layout
            if layout.shape != stage.layout.shape:
                return layout
        cause = f"{error.unknown[0][:12]!r} is no move" if error.unknown else "it has gaps"
        raise InputError(f"{cause}; {_HOW}") from None


def _arrows_in(layout: Layout, stage: Stage, later: Sequence[Stage]) -> str:
    if layout.shape != stage.layout.shape:
        raise InputError(
            "the policy is {}×{} but the world is {}×{}; ".format(
                *layout.shape, *stage.layout.shape
            )
            + "give it a mark for every cell, walls and goals too"
        )
    marks, arrows = "".join(layout.rows), [way.arrow for way in stage.directions]
    needs_a_move = stage.reachable.copy()
    for one in (stage, *later):
        needs_a_move &= one.active & ~one.exits
    for state in np.flatnonzero(needs_a_move).tolist():
        mark, place = marks[state], "({},{})".format(*divmod(state, stage.width))
        if mark not in _ARROWS + ANY:
            why = ", and the start needs one too" if mark == START else ""
            raise InputError(f"cell {place} has no arrow{why}; {_HOW}")
        offered = _offered(stage, state)
        if mark not in (*offered, ANY) and not (later and mark in arrows):
            raise InputError(
                f"cell {place} has {mark}, which is not a move there; use {' or '.join(offered)}"
            )
    return "".join(mark if mark in arrows else ANY for mark in marks)
