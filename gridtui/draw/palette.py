"""Every colour has a name here, and one meaning. Designed for the 256 that cross SSH."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from rich.color import blend_rgb
from rich.style import Style

from gridtui.draw.contrast import READABLE, contrast, rgb_of

Colour = str | None  # as Rich names it; None is the terminal's own
Ramp = tuple[Colour, ...]  # from low to high
FAINTEST = 2.6  # the contrast of what need not be read, such as the wind


class Ink(NamedTuple):
    fg: Colour = None
    bg: Colour = None  # None keeps what is behind
    bold: bool = False
    underline: bool = False
    reverse: bool = False


class Pens(NamedTuple):
    """For writing on one shade."""

    strong: Ink
    plain: Ink
    quiet: Ink  # just readable
    faint: Ink


@cache
def on_ground(ink: Ink, bg: Colour) -> Ink:
    """Cached, so that equal inks are one object and rows compare at a glance."""
    return ink._replace(bg=bg)


class Palette(Struct, frozen=True, eq=False):
    """The defaults are for a terminal without colour, where shape carries the meaning."""

    ascii: bool = False
    paper: Colour = None
    bar: Colour = None  # behind the top and bottom lines
    greys: tuple[str, ...] = ()  # to write with on a shade

    # Words. These include each `Role` of a phrase.
    text: Ink = Ink()
    strong: Ink = Ink(bold=True)
    faint: Ink = Ink()
    accent: Ink = Ink(bold=True)
    alarm: Ink = Ink(bold=True)
    chosen: Ink = Ink(bold=True, reverse=True)
    changed: Ink = Ink(bold=True, underline=True)  # the entry that an update changed
    source: Ink = Ink(bold=True, reverse=True)  # the one that it learned from
    path: Ink = Ink(bold=True)

    # Cells:
    floor: Colour = None  # one with no value
    values: Ramp = (None,)
    errors: Ramp = (None,)  # from too low, through right, to too high
    visits: Ramp = (None,)
    glow: Ramp = ()  # other moves that an update reaches
    seam: Colour = None
    agent: Ink = Ink(bold=True, reverse=True)  # it stands in the cell that is learned from
    changed_cell: Ink = Ink(bold=True, underline=True)
    cursor: Ink = Ink(reverse=True)
    goal: Ink = Ink(bold=True, reverse=True)
    hazard: Ink = Ink(bold=True)
    wall: Ink = Ink()
    wall_to_come: Ink = Ink()
    thin_wall: Ink = Ink()
    line: Ink = Ink(bold=True)  # the greedy path
    earlier_line: Ink = Ink()
    optimal_line: Ink = Ink(bold=True)

    # Charts:
    series: tuple[Ink, ...] = (Ink(),)
    bands: tuple[Ink, ...] = (Ink(),)  # one for each of the series

    @property
    def has_colour(self) -> bool:
        return self.accent.fg is not None


@cache
def pens_on(bg: Colour, palette: Palette) -> Pens:
    """Black or white; and the greys of that side which stand out least, but enough."""
    if not (shade := bg or palette.paper) or not palette.greys:
        return Pens(Ink(bold=True), Ink(), Ink(), Ink())
    ranked = sorted(palette.greys, key=lambda grey: contrast(grey, shade))
    strong = ranked[-1]
    side = [grey for grey in ranked if contrast(grey, strong) < contrast(shade, strong)]

    def least(wanted: float) -> Ink:
        return Ink(next((grey for grey in side if contrast(grey, shade) >= wanted), strong))

    is_black = strong == "black"  # which some terminals show as grey when it is bold
    return Pens(Ink(strong, bold=not is_black), Ink(strong), least(READABLE), least(FAINTEST))


def _xterm(*numbers: int) -> tuple[str, ...]:
    return tuple(f"color({number})" for number in numbers)


def _ink(fg: int, bg: int | None = None, bold: bool = False) -> Ink:
    return Ink(f"color({fg})", None if bg is None else f"color({bg})", bold)


DARK = Palette(
    paper="color(233)",
    bar="color(236)",
    greys=_xterm(16, *range(234, 256, 2), 231),
    text=_ink(252),
    strong=_ink(231, bold=True),
    faint=_ink(247),
    accent=_ink(214, bold=True),
    alarm=_ink(210, bold=True),
    chosen=_ink(16, 214, bold=True),
    changed=_ink(218, bold=True),
    source=_ink(214, bold=True),
    path=_ink(227, bold=True),
    floor="color(235)",
    values=_xterm(17, 24, 31, 37, 79),
    errors=_xterm(111, 61, 237, 131, 209),
    visits=_xterm(58, 94, 137, 180, 223),
    glow=_xterm(53, 90, 127, 164),
    seam="color(233)",
    agent=_ink(16, 214, bold=True),
    changed_cell=_ink(16, 218, bold=True),
    cursor=_ink(16, 189, bold=True),
    goal=_ink(16, 231, bold=True),
    hazard=_ink(224, 88, bold=True),
    wall=_ink(245, 240),
    wall_to_come=_ink(240),
    thin_wall=_ink(253),
    line=_ink(227, 233, bold=True),
    earlier_line=_ink(186, 233),
    optimal_line=_ink(231, 233, bold=True),
    series=tuple(map(_ink, (44, 209, 147, 149, 175, 75, 229, 250))),
    bands=tuple(map(_ink, (23, 95, 60, 64, 96, 25, 101, 241))),
)

LIGHT = Palette(
    paper="color(231)",
    bar="color(255)",
    greys=DARK.greys,
    text=_ink(234),
    strong=_ink(16, bold=True),
    faint=_ink(241),
    accent=_ink(94, bold=True),
    alarm=_ink(160, bold=True),
    chosen=DARK.chosen,
    changed=DARK.changed_cell,
    source=DARK.agent,
    path=_ink(16, 227, bold=True),
    floor="color(254)",
    values=_xterm(195, 117, 75, 33, 26),
    errors=_xterm(69, 153, 254, 217, 203),
    visits=_xterm(230, 223, 180, 137, 94),
    glow=_xterm(189, 183, 177, 171),
    seam="color(231)",
    agent=DARK.agent,
    changed_cell=DARK.changed_cell,
    cursor=_ink(231, 60, bold=True),
    goal=_ink(231, 16, bold=True),
    hazard=_ink(231, 124, bold=True),
    wall=_ink(238, 245),
    wall_to_come=_ink(249),
    thin_wall=_ink(16),
    line=_ink(16, 227, bold=True),
    earlier_line=_ink(58, 230),
    optimal_line=_ink(16, 231, bold=True),
    series=tuple(map(_ink, (25, 130, 91, 28, 161, 23, 58, 240))),
    bands=tuple(map(_ink, (111, 216, 183, 114, 218, 116, 186, 249))),
)

DARK_16 = Palette(
    paper="black",
    bar="blue",
    greys=("black", "white", "bright_white"),
    text=Ink("white"),
    strong=Ink("bright_white", bold=True),
    faint=Ink("white"),
    accent=Ink("bright_yellow", bold=True),
    alarm=Ink("bright_red", bold=True),
    chosen=Ink("black", "yellow"),
    changed=Ink("bright_magenta", bold=True),
    source=Ink("black", "yellow"),
    path=Ink("bright_yellow", bold=True),
    floor="black",
    values=("blue", "cyan", "bright_cyan"),
    errors=("blue", "black", "red"),
    visits=("bright_black", "green", "bright_green"),
    glow=("magenta",),
    seam="bright_black",
    agent=Ink("black", "yellow"),
    changed_cell=Ink("black", "bright_magenta"),
    cursor=Ink("black", "bright_green"),
    goal=Ink("black", "bright_white"),
    hazard=Ink("bright_white", "red", bold=True),
    wall=Ink("white"),
    wall_to_come=Ink("bright_black"),
    thin_wall=Ink("bright_white"),
    line=Ink("bright_yellow", "black", bold=True),
    earlier_line=Ink("yellow", "black"),
    optimal_line=Ink("bright_white", "black", bold=True),
    series=tuple(map(Ink, ("bright_cyan", "bright_red", "bright_green", "bright_magenta"))),
    bands=tuple(map(Ink, ("cyan", "red", "green", "magenta"))),
)

LIGHT_16 = replace(
    DARK_16,
    paper="bright_white",
    bar="white",
    text=Ink("black"),
    strong=Ink("black"),
    faint=Ink("black"),
    accent=Ink("blue", bold=True),
    alarm=Ink("red"),
    changed=DARK_16.changed_cell,
    path=Ink("black", "bright_yellow"),
    floor="bright_white",
    values=("bright_cyan", "cyan", "bright_blue"),
    errors=("bright_blue", "white", "bright_red"),
    visits=("white", "bright_green", "green"),
    seam="white",
    goal=Ink("bright_white", "black", bold=True),
    wall=Ink("black"),
    wall_to_come=Ink("white"),
    thin_wall=Ink("black"),
    line=Ink("black", "bright_yellow"),
    earlier_line=Ink("black", "bright_white"),
    optimal_line=Ink("black", "bright_white"),
    series=tuple(map(Ink, ("blue", "red", "black", "magenta"))),
    bands=tuple(map(Ink, ("bright_blue", "bright_red", "bright_black", "bright_magenta"))),
)


@cache
def palette_for(colours: str, theme: str, ascii_only: bool) -> Palette:
    """`colours` is truecolor, 256, 16 or none."""
    rich, basic = (LIGHT, LIGHT_16) if theme == "light" else (DARK, DARK_16)
    palette = {"none": Palette(), "16": basic}.get(colours, rich)
    if colours == "truecolor":
        palette = replace(palette, values=_with_steps_between(palette.values))
    return replace(palette, ascii=ascii_only)


def _with_steps_between(ramp: Ramp) -> Ramp:
    rgb = [rgb_of(colour) for colour in ramp if colour]
    between = [blend_rgb(*pair, share).hex for pair in pairwise(rgb) for share in (0, 0.5)]
    return (*between, rgb[-1].hex)


@cache
def style_of(ink: Ink) -> Style:
    return Style(
        color=ink.fg,
        bgcolor=ink.bg,
        bold=ink.bold or None,  # to Rich, False would be a style of its own
        underline=ink.underline or None,
        reverse=ink.reverse or None,
    )
