"""A cell with a wedge for each move, on the side that the move leads to."""

from functools import cache
from typing import NamedTuple

from gridtui.draw import glyphs
from gridtui.draw.canvas import Canvas
from gridtui.draw.palette import Colour, Ink
from gridtui.worlds.motion import DIRECTIONS, Direction, actions_by_offset

MIDDLE = -1
_ACTION_FOR = actions_by_offset(DIRECTIONS)


class Side(NamedTuple):
    way: Direction
    is_best: bool
    number: str = ""
    shade: Colour = None
    texture: str = ""  # in place of a shade


def draw_wedges(cell: Canvas, sides: tuple[Side, ...], inside: int) -> None:
    """Each character is two dots, one above the other, wherever half blocks can be had."""
    palette, blank = cell.palette, Side(DIRECTIONS[-1], False, shade=cell.palette.paper)
    best = next((side for side in sides if side.is_best), blank)
    by_owner: dict[int | None, Side] = {MIDDLE: best, None: blank}
    by_owner.update(enumerate(sides))
    owners = _owners(inside, 2 * cell.height, len(sides))
    for y in range(cell.height):
        cell.fill_row(y, palette.paper)
        for x, pair in enumerate(zip(owners[2 * y], owners[2 * y + 1], strict=True)):
            upper, lower = by_owner[pair[0]], by_owner[pair[1]]
            top, bottom = upper.shade or palette.paper, lower.shade or palette.paper
            if top != bottom and not palette.ascii:
                cell.put(x, y, glyphs.UPPER_HALF, Ink(top, bottom))
                continue
            outer, inner = (upper, lower) if 2 * y < cell.height else (lower, upper)
            side = inner if outer is blank else outer
            cell.put(x, y, side.texture or " ", Ink(bg=side.shade or palette.paper))


@cache
def _owners(width: int, height: int, actions: int) -> list[list[int | None]]:
    """By row and column of dots, the action that each shows. None is a gap between cells."""
    has_gap = height > 2
    rows = height - 1 if has_gap else height
    owners = [[_owner(x, y, width, rows, actions) for x in range(width)] for y in range(rows)]
    return [*owners, [None] * width] if has_gap else owners


def _owner(x: int, y: int, width: int, height: int, actions: int) -> int | None:
    across, down = (2 * x + 1) / width - 1, (2 * y + 1) / height - 1  # from −1 to 1
    right, below = (1 if across > 0 else -1), (1 if down > 0 else -1)
    if actions == 2:  # right, and left
        return MIDDLE if across == 0 else int(across < 0)
    if actions > 4:  # a compass
        action = _ACTION_FOR[below * (abs(down) > 1 / 3), right * (abs(across) > 1 / 3)]
        return action if action < actions else MIDDLE

    is_at_the_side, is_at_an_end = x in (0, width - 1), y in (0, height - 1)
    if height == 2:
        return _ACTION_FOR[(0, right) if is_at_the_side and width > 2 else (below, 0)]
    if across == 0 and not is_at_an_end and (width < 5 or down == 0):
        return MIDDLE
    is_sideways = not is_at_an_end and (is_at_the_side or abs(across) > abs(down))
    return _ACTION_FOR[(0, right) if is_sideways else (below, 0)]
