"""How well one colour can be read on another, as WCAG 2 measures it."""

from functools import cache

from rich.color import Color
from rich.color_triplet import ColorTriplet

READABLE = 4.5
# Terminals differ in their first 16 colours. These are xterm's.
_XTERM = (
    *("000000", "cd0000", "00cd00", "cdcd00", "0000ee", "cd00cd", "00cdcd", "e5e5e5"),
    *("7f7f7f", "ff0000", "00ff00", "ffff00", "5c5cff", "ff00ff", "00ffff", "ffffff"),
)


def rgb_of(colour: str) -> ColorTriplet:
    parsed = Color.parse(colour)
    if parsed.number is not None and parsed.number < len(_XTERM):
        parsed = Color.parse(f"#{_XTERM[parsed.number]}")
    return parsed.get_truecolor()


@cache
def luminance(colour: str) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in rgb_of(colour).normalized
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)
