"""Canvases as pixels, for PNG and GIF."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.color import Color, blend_rgb

from gridtui.draw.canvas import Canvas
from gridtui.draw.palette import Ink
from gridtui.pictures.cells import (
    BASELINE,
    FONT_SIZE,
    HEIGHT,
    MARGIN,
    WIDTH,
    boxes_in,
    boxes_of,
    colours_of,
    size_of,
)

LAST_FRAME_SECONDS = 2  # so that the result is seen before the film begins again
GIF_COLOURS = 255  # one more is left for what is the same as in the frame before
EDGE_SHARES = (1 / 3, 2 / 3)  # of the pen's colour, in the edges of letters


def write_png(path: Path, canvas: Canvas) -> None:
    image_of(canvas).save(path, "PNG", optimize=True)


def write_gif(path: Path, film: Sequence[Canvas], seconds: Sequence[float]) -> None:
    colours = _colours_for(film)

    @cache
    def tile(char: str, ink: Ink) -> Image.Image:
        return _tile(char, ink).quantize(palette=colours, dither=Image.Dither.NONE)

    first, *rest = (_tiled(canvas, tile) for canvas in film)
    seconds = [*seconds[:-1], max(seconds[-1], LAST_FRAME_SECONDS)]
    durations = [round(1000 * one) for one in seconds]
    first.save(path, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)


def image_of(canvas: Canvas) -> Image.Image:
    return _tiled(canvas, _tile)


def _tiled(canvas: Canvas, tile: Callable[[str, Ink], Image.Image]) -> Image.Image:
    image = tile(" ", Ink(bg=canvas.palette.paper)).resize(size_of(canvas))
    for y, row in enumerate(zip(canvas.chars, canvas.inks, strict=True)):
        for x, (char, ink) in enumerate(zip(*row, strict=True)):
            if char:  # else it is the second half of a wide one
                image.paste(tile(char, ink), (MARGIN + x * WIDTH, MARGIN + y * HEIGHT))
    return image


def _colours_for(film: Sequence[Canvas]) -> Image.Image:
    """One set for the whole film, so that nothing flickers: each ink's own, then their blends."""
    uses = Counter(ink for canvas in film for row in canvas.inks for ink in row)
    inks = [Ink(bg=film[0].palette.paper), *(ink for ink, _ in uses.most_common())]
    pairs = [[Color.parse(one).get_truecolor() for one in colours_of(ink)] for ink in inks]
    exact = [colour for pair in pairs for colour in pair]
    blends = [blend_rgb(paper, pen, share) for pen, paper in pairs for share in EDGE_SHARES]
    chosen = list(dict.fromkeys(exact + blends))[:GIF_COLOURS]
    colours = Image.new("P", (1, 1))
    colours.putpalette([part for colour in chosen for part in colour])
    return colours


@lru_cache(maxsize=8192)
def _tile(char: str, ink: Ink) -> Image.Image:
    pen, paper = colours_of(ink)
    tile = Image.new("RGB", (WIDTH * max(cell_len(char), 1), HEIGHT), paper)
    if boxes_of(char) is None:
        ImageDraw.Draw(tile).text((0, BASELINE), char, pen, _font(ink.bold), anchor="ls")
    for x, y, width, height, is_gap in boxes_in(char, ink):
        tile.paste(paper if is_gap else pen, (x, y, x + width, y + height))
    return tile


@cache
def _font(is_bold: bool) -> ImageFont.FreeTypeFont:
    """Matplotlib brings a font that has the arrows and the Greek."""
    name = "DejaVuSansMono-Bold.ttf" if is_bold else "DejaVuSansMono.ttf"
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", name), FONT_SIZE)
