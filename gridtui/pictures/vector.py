"""A canvas as SVG. Its words stay text, and it needs no file or font of its own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby, pairwise

from gridtui.draw.canvas import Canvas
from gridtui.draw.palette import Ink
from gridtui.pictures.cells import (
    BASELINE,
    FONT_SIZE,
    HEIGHT,
    MARGIN,
    WIDTH,
    Box,
    boxes_in,
    boxes_of,
    colours_of,
    size_of,
)

FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace"


def svg_of(canvas: Canvas) -> str:
    width, height = size_of(canvas)
    _, paper = colours_of(Ink(bg=canvas.palette.paper))
    rows = range(canvas.height)
    shapes = [one for y in rows for one in _shapes(canvas, y)]
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{-MARGIN} {-MARGIN} {width} {height}">',
        '<g shape-rendering="crispEdges">',
        *_paths([(paper, Box(-MARGIN, -MARGIN, width, height))]),
        *_paths(one for y in rows for one in _grounds(canvas, y) if one[0] != paper),
        *_paths((colour, box) for colour, box in shapes if not box.is_gap),
        *_paths((colour, box) for colour, box in shapes if box.is_gap),
        f'</g><g font-family="{FONTS}" font-size="{FONT_SIZE}">',
        *(_text(canvas, y) for y in rows),
        "</g></svg>",
    ]
    return "\n".join(lines) + "\n"


def _paths(boxes: Iterable[tuple[str, Box]]) -> list[str]:
    """One for each colour, so that no seam shows between neighbours."""
    outlines = defaultdict(list)
    for colour, (x, y, width, height, _) in boxes:
        outlines[colour].append(f"M{x} {y}h{width}v{height}h-{width}z")
    return [f'<path fill="{colour}" d="{"".join(outlines[colour])}"/>' for colour in outlines]


def _grounds(canvas: Canvas, y: int) -> Iterator[tuple[str, Box]]:
    x = 0
    for paper, run in groupby(colours_of(ink)[1] for ink in canvas.inks[y]):
        length = len(list(run))
        yield paper, Box(x * WIDTH, y * HEIGHT, length * WIDTH, HEIGHT)
        x += length


def _shapes(canvas: Canvas, y: int) -> Iterator[tuple[str, Box]]:
    for x, (char, ink) in enumerate(zip(canvas.chars[y], canvas.inks[y], strict=True)):
        pen, paper = colours_of(ink)
        for box in boxes_in(char, ink):
            placed = box._replace(x=x * WIDTH + box.x, y=y * HEIGHT + box.y)
            yield paper if box.is_gap else pen, placed


def _text(canvas: Canvas, y: int) -> str:
    """Each phrase is put in its own place, as fonts differ in width."""
    chars = [char if boxes_of(char) is None else " " for char in canvas.chars[y]]
    inks, spans = canvas.inks[y], []
    starts = [x for x in range(canvas.width) if _begins_a_phrase(chars, inks, x)]
    for start, end in pairwise([*starts, canvas.width]):
        weight = ' font-weight="bold"' if inks[start].bold else ""
        style = f'x="{start * WIDTH}" fill="{colours_of(inks[start])[0]}"{weight}'
        spans.append(f"<tspan {style}>{escape(''.join(chars[start:end]), quote=False)}</tspan>")
    return f'<text y="{y * HEIGHT + BASELINE}" xml:space="preserve">{"".join(spans)}</text>'


def _begins_a_phrase(chars: list[str], inks: list[Ink], x: int) -> bool:
    """Words of one ink, with single spaces between them."""
    if not chars[x].strip():
        return False
    before = x - 2 if x and chars[x - 1] == " " else x - 1
    return before < 0 or not chars[before].strip() or inks[before] != inks[x]
