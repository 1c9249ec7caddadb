"""A path as an unbroken line through the middles of its cells."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from weakref import ref

from gridtui.draw import glyphs
from gridtui.draw.geometry import Geometry
from gridtui.worlds import Stage
from gridtui.worlds.stage import sends_on

Point = tuple[int, int]  # x and y
_ARMS = {(0, -1): 1, (1, 0): 2, (0, 1): 4, (-1, 0): 8}


def strokes(
    stage: Stage, geometry: Geometry, states: tuple[int, ...], back_to: int | None, alphabet: str
) -> Mapping[Point, str]:
    """The line's characters. With `back_to`, it closes a loop there."""
    return _strokes(ref(stage), geometry, states, back_to, alphabet)


# Most frames have the path of the one before. The cache must not keep an old map's tables alive.
@lru_cache(maxsize=12)
def _strokes(
    weak: ref[Stage],
    geometry: Geometry,
    states: tuple[int, ...],
    back_to: int | None,
    alphabet: str,
) -> Mapping[Point, str]:
    stage = weak()
    assert stage
    walked: dict[Point, int] = defaultdict(int)
    jumped: dict[Point, int] = defaultdict(int)
    in_view = {row * stage.width + column for row in geometry.rows for column in geometry.columns}
    for state, next_state in pairwise(states):
        if state not in in_view and next_state not in in_view:
            continue
        if _is_a_jump(stage, state, next_state):
            is_upright = (next_state - state) % stage.width == 0
            _add(jumped, (_way_back if is_upright else _leg)(stage, geometry, state, next_state))
        else:
            _add(walked, _leg(stage, geometry, state, next_state))

    small_loop = {}
    if back_to is not None and states:
        last, is_tall = states[-1], geometry.inside[1] > 1
        is_a_jump = _is_a_jump(stage, last, back_to)
        # The way back would lie on the way there, so it goes beside that if there is room.
        is_doubled = is_a_jump or back_to in states[-2:]
        is_upright = back_to != last and (back_to - last) % stage.width == 0
        way = _way_back if is_doubled and (is_tall or is_upright) else _leg
        _add(jumped if is_a_jump else walked, way(stage, geometry, last, back_to))
        if back_to == last and not is_tall:
            small_loop = {geometry.centre(*divmod(last, stage.width)): glyphs.SMALL_LOOP}

    line = {point: glyphs.JUMP[arms] for point, arms in jumped.items()}
    return line | {point: alphabet[arms] for point, arms in walked.items()} | small_loop


def _is_a_jump(stage: Stage, state: int, next_state: int) -> bool:
    """Whether a tile sends the agent there."""
    if sends_on(stage.tiles[stage.letters[state]]) == "leaving":
        return True
    return next_state not in stage.landed[state].tolist()


def _leg(stage: Stage, geometry: Geometry, state: int, next_state: int) -> list[Point]:
    """A slanting step goes to the edge of its cell, then up or down, and then on."""
    start, end = divmod(state, stage.width), divmod(next_state, stage.width)
    (x, y), (end_x, end_y) = geometry.centre(*start), geometry.centre(*end)
    if x == end_x or y == end_y:
        return [(x, y), (end_x, end_y)]

    # Round a corner, only one of the two ways may be open.
    beside = stage.state((start[0], end[1]))
    above_or_below = stage.state((end[0], start[1]))
    if not _is_open(stage, state, beside):
        return [(x, y), (x, end_y), (end_x, end_y)]
    if not _is_open(stage, state, above_or_below):
        return [(x, y), (end_x, y), (end_x, end_y)]
    left_corner, _ = geometry.corner(*min(start, end, key=lambda cell: cell[1]))
    edge = left_corner + geometry.cell_width - 1
    return [(x, y), (edge, y), (edge, end_y), (end_x, end_y)]


def _is_open(stage: Stage, state: int, other: int) -> bool:
    """Whether nothing is drawn between two cells of one row or column."""
    (row, column), (other_row, _) = sorted(divmod(at, stage.width) for at in (state, other))
    wall = stage.layout.wall_right if row == other_row else stage.layout.wall_below
    return bool(stage.standable[other]) and not wall(row, column)


def _way_back(stage: Stage, geometry: Geometry, state: int, back_to: int) -> list[Point]:
    """Beside the way there, so that the two make a ring."""
    (x, y), (end_x, end_y) = (geometry.centre(*divmod(at, stage.width)) for at in (state, back_to))
    aside = 2 if geometry.cell_width > 4 else 1
    if state == back_to:
        return [(x, y), (x + aside, y), (x + aside, y + 1), (x, y + 1), (x, y)]
    if x == end_x:
        return [(x, y), (x + aside, y), (x + aside, end_y), (x, end_y)]
    below = max(y, end_y) + 1
    return [(x, y), (x, below), (end_x, below), (end_x, end_y)]


def _add(arms: dict[Point, int], corners: Sequence[Point]) -> None:
    for (x, y), (next_x, next_y) in pairwise(_every_point(corners)):
        arms[x, y] |= _ARMS[next_x - x, next_y - y]
        arms[next_x, next_y] |= _ARMS[x - next_x, y - next_y]


def _every_point(corners: Sequence[Point]) -> Iterator[Point]:
    if corners:
        yield corners[0]
    for (x, y), (end_x, end_y) in pairwise(corners):
        while (x, y) != (end_x, end_y):
            x, y = x + (end_x > x) - (end_x < x), y + (end_y > y) - (end_y < y)
            yield x, y
