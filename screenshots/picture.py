"""Draws an emulated terminal's screen as an image, the way a terminal would."""

from functools import cache
from itertools import product
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT, MARGIN = 10, 20, 8
FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"  # it ships DejaVu
NAMED = {
    "black": "000000",
    "red": "cd0000",
    "green": "00cd00",
    "brown": "cdcd00",
    "blue": "0000ee",
    "magenta": "cd00cd",
    "cyan": "00cdcd",
    "white": "e5e5e5",
    "brightblack": "7f7f7f",
    "brightred": "ff5050",
    "brightbrown": "ffff00",
    "brightyellow": "ffff00",
    "brightblue": "5c5cff",
    "brightmagenta": "ff00ff",
    "bfightmagenta": "ff00ff",  # as pyte spells it
    "brightcyan": "00ffff",
    "brightwhite": "ffffff",
}
# Lines, by which of up, right, down and left (1, 2, 4, 8) they run to; and their widths.
LINES = {" ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋": 4, " ╵╶└╷│┌├╴┘─┴┐┤┬┼": 2, "   ╚ ║╔╠ ╝═╩╗╣╦╬": 6}
DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


@cache
def _font(bold):
    return ImageFont.truetype(str(FONTS / f"DejaVuSansMono{'-Bold' * bold}.ttf"), 16.5)


def _colour(name, default):
    return "#" + (default if name == "default" else NAMED.get(name, name))


@cache
def _tile(char):
    fg, bg = _colour(char.fg, "dddddd"), _colour(char.bg, "101010")
    if char.reverse:
        fg, bg = bg, fg
    tile = Image.new("RGB", (WIDTH, HEIGHT), bg)
    pen, code = ImageDraw.Draw(tile), ord(char.data[:1] or " ")
    if 0x2581 <= code <= 0x2588:
        pen.rectangle((0, HEIGHT - HEIGHT * (code - 0x2580) // 8, WIDTH, HEIGHT), fg)
    elif char.data == "▕":
        pen.rectangle((WIDTH - 2, 0, WIDTH, HEIGHT), fg)
    elif 0x2800 <= code <= 0x28FF:
        for bit, (x, y) in enumerate(DOTS):
            if code >> bit & 1:
                pen.rectangle((1 + 5 * x, 1 + 5 * y, 3 + 5 * x, 3 + 5 * y), fg)
    elif char.data == "▀":
        pen.rectangle((0, 0, WIDTH, HEIGHT // 2 - 1), fg)
    elif char.data in ("░", "▒", "▓"):
        for x, y in product(range(0, WIDTH, 2), range(0, HEIGHT, 2)):
            if (0, 2, 3, 1)[x // 2 % 2 + y % 4] < " ░▒▓".index(char.data):
                pen.rectangle((x, y, x + 1, y + 1), fg)
    elif lines := next((one for one in LINES if char.data.strip() and char.data in one), None):
        _draw_arms(pen, lines.index(char.data), LINES[lines], fg)
        if "═" in lines:
            _draw_arms(pen, lines.index(char.data), 2, bg)
    else:
        pen.text((0, 0), char.data, fg, _font(char.bold))
    if char.underscore:
        pen.line((0, HEIGHT - 2, WIDTH, HEIGHT - 2), fg)
    return tile


def _draw_arms(pen, arms, width, colour):
    left, top = (WIDTH - width) // 2, (HEIGHT - width) // 2
    right, bottom = left + width - 1, top + width - 1
    up, down = (left, 0, right, bottom), (left, top, right, HEIGHT)
    for bit, arm in enumerate([up, (left, top, WIDTH, bottom), down, (0, top, right, bottom)]):
        if arms >> bit & 1:
            pen.rectangle(arm, colour)


def picture(screen):
    size = screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, "#101010")
    for y in range(screen.lines):
        for x in range(screen.columns):
            image.paste(_tile(screen.buffer[y][x]), (MARGIN + x * WIDTH, MARGIN + y * HEIGHT))
    return image


def contact_sheet(pictures, across):
    width, height = max(p.width for p in pictures), max(p.height for p in pictures)
    sheet = Image.new("RGB", (width * across, height * -(-len(pictures) // across)), "#404040")
    for index, one in enumerate(pictures):
        sheet.paste(one, (index % across * width, index // across * height))
    return sheet
