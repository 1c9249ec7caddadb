"""Cells and moves, as a lesson names them."""

import re

from gridtui.errors import InputError
from gridtui.learners import NONE
from gridtui.worlds import Stage
from gridtui.worlds.motion import DIRECTIONS

_ARROWS = "".join(way.arrow for way in DIRECTIONS)
_TYPED = str.maketrans("^>vV<93175o", "↑→↓↓←↗↘↙↖○○")  # the digits lie as on a number pad
_WORDS = "up right down left up-right down-right down-left up-left stay"
MOVE_NAMES = dict(zip(_ARROWS, _WORDS.split(), strict=True))


def state_named(name: str, stage: Stage) -> int:
    """By its row and column, by its label, or by a letter that only it has."""
    name = name.strip()
    if found := re.fullmatch(r"\(?\s*([0-9]{1,9})\s*[,; ]\s*([0-9]{1,9})\s*\)?", name):
        row, column = map(int, found.groups())
        if row >= stage.height or column >= stage.width:
            last = f"{stage.height - 1},{stage.width - 1}"
            raise InputError(f"the cell {name} is outside the map; give one from 0,0 to {last}")
        return stage.state((row, column))
    labels = [stage.name(state).upper() for state in range(stage.outside * bool(stage.spec.labels))]
    if name.upper() in labels:
        return labels.index(name.upper())
    if len(name) == 1 and stage.letters.count(name.upper()) == 1:
        return stage.letters.index(name.upper())
    raise InputError(f'"{name[:40]}" is not one cell of the map; give ROW,COLUMN, such as 0,0')


def name_of_cell(state: int, stage: Stage) -> str:
    return "{},{}".format(*divmod(state, stage.width))


def arrow_for(mark: str) -> str:
    """An arrow as it is drawn, from any way to write one. Anything else stays as it is."""
    by_word = {word: arrow for arrow, word in MOVE_NAMES.items()}
    return by_word.get(mark.lower()) or mark.translate(_TYPED)


def action_named(name: str, stage: Stage) -> int:
    arrows = [way.arrow for way in stage.directions]
    if arrow_for(name) not in arrows:
        raise InputError(f'"{name[:40]}" is not a move in this world; use {" ".join(arrows)}')
    return arrows.index(arrow_for(name))


def actions_named(names: str, stage: Stage) -> list[int]:
    """Arrows may stand side by side."""
    words = re.findall(r"[^\s,]+", names)
    each = ([word] if word.lower() in MOVE_NAMES.values() else word for word in words)
    return [action_named(name, stage) for group in each for name in group]


def entry_named(name: str, stage: Stage) -> tuple[int, int]:
    """A cell, and the move that follows its name; NONE if none does."""
    cell, _, last = name.strip().rpartition(" ")
    if cell and not last.isdigit() and arrow_for(last) in MOVE_NAMES:
        return state_named(cell, stage), action_named(last, stage)
    return state_named(name, stage), NONE
