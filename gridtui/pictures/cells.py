"""What a terminal does for a cell: its colours, and the characters that must fill it exactly."""

from functools import cache
from itertools import product
from typing import NamedTuple

from gridtui.draw import glyphs
from gridtui.draw.canvas import Canvas
from gridtui.draw.contrast import rgb_of
from gridtui.draw.palette import Ink

WIDTH, HEIGHT, MARGIN = 10, 20, 8  # pixels
FONT_SIZE, BASELINE = 16.6, 16  # a monospaced letter is about 0.6 of its size wide
OWN_PEN, OWN_PAPER = "#dddddd", "#101010"  # where a palette leaves them to the terminal

SHADES = " ░▒▓"
# A line's place in these tells the sides that it runs to: 1 up, 2 right, 4 down and 8 left.
LIGHT, HEAVY, DOUBLE = " ╵╶└╷│┌├╴┘─┴┐┤┬┼", " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋", "   ╚ ║╔╠ ╝═╩╗╣╦╬"


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    is_gap: bool = False  # in the paper's colour, over the boxes before it


UNDERLINE = Box(0, HEIGHT - 2, WIDTH, 1)


def size_of(canvas: Canvas) -> tuple[int, int]:
    return canvas.width * WIDTH + 2 * MARGIN, canvas.height * HEIGHT + 2 * MARGIN


def boxes_in(char: str, ink: Ink) -> list[Box]:
    """All of a cell that is not left to the font."""
    underline = [UNDERLINE] if ink.underline else []
    return [*(boxes_of(char) or ()), *underline]


@cache
def colours_of(ink: Ink) -> tuple[str, str]:
    """Of the pen and of the paper, as #rrggbb."""
    pen = rgb_of(ink.fg).hex if ink.fg else OWN_PEN
    paper = rgb_of(ink.bg).hex if ink.bg else OWN_PAPER
    return (paper, pen) if ink.reverse else (pen, paper)


@cache
def boxes_of(char: str) -> list[Box] | None:
    """None, for a character that is left to the font. A font's own lines would not meet."""
    if len(char) != 1 or char == " ":
        return None
    if char in glyphs.BARS:
        height = HEIGHT * glyphs.BARS.index(char) // 8
        return [Box(0, HEIGHT - height, WIDTH, height)]
    if char in SHADES:
        return _speckles(SHADES.index(char))
    if (dots := ord(char) - glyphs.NO_DOTS) in range(256):
        places = product(range(2), range(4))
        return [Box(1 + 5 * x, 1 + 5 * y, 3, 3) for x, y in places if dots & glyphs.BRAILLE[x][y]]
    if char in DOUBLE:
        gaps = (box._replace(is_gap=True) for box in _arms(DOUBLE.index(char), 2))
        return [*_arms(DOUBLE.index(char), 6), *gaps]
    for lines, thickness in (LIGHT, 2), (HEAVY, 4):
        if char in lines:
            return _arms(lines.index(char), thickness)
    return {"▀": [Box(0, 0, WIDTH, HEIGHT // 2)], "▕": [Box(WIDTH - 2, 0, 2, HEIGHT)]}.get(char)


def _speckles(quarters: int) -> list[Box]:
    order = [[0, 2], [3, 1]]  # in which the four squares of a patch fill
    squares = product(range(WIDTH // 2), range(HEIGHT // 2))
    return [Box(2 * x, 2 * y, 2, 2) for x, y in squares if order[y % 2][x % 2] < quarters]


def _arms(sides: int, thickness: int) -> list[Box]:
    left, top = (WIDTH - thickness) // 2, (HEIGHT - thickness) // 2
    arms = [
        Box(left, 0, thickness, top + thickness),
        Box(left, top, WIDTH - left, thickness),
        Box(left, top, thickness, HEIGHT - top),
        Box(0, top, left + thickness, thickness),
    ]
    return [arm for bit, arm in enumerate(arms) if sides >> bit & 1]
