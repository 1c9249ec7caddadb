"""Every glyph has a name here, and one ASCII stand-in."""

import unicodedata

AGENT = "@"
TRAIL = "•"
UNDECIDED = "·"  # nothing is learned here, or most moves tie
TIED = "+"  # more optimal moves than a cell has room for
WRONG = "×"
WIND_UP, WIND_DOWN = "⇡", "⇣"
WALL, HATCHED_WALL = "#", "▒"  # in colour, only a texture differs from every shade
CLIFF = "▒"
GLOW = "░"
TEXTURES = "·░▒▓"  # shades, where there is no colour
UPPER_HALF = "▀"
EDGE_RIGHT, EDGE_BELOW = "▕", "▁"
CURSOR = "[", "]"
POINTER = "►"
CAPTION = "┃"  # down its left side

# Lines, by which of up, right, down and left (1, 2, 4, 8) they run to.
THIN_WALL = " ║═╚║║╔╠═╝═╩╗╣╦╬"
PATH = "━┃━┗┃┃┏┣━┛━┻┓┫┳╋"
EARLIER_PATH = "─│─└││┌├─┘─┴┐┤┬┼"
JUMP = "┄┊┄┊┊┊┊┊┄┊┄┊┊┊┊┊"
HEADS = dict(zip("↑→↓←↗↘↙↖○", "▲►▼◄↗↘↙↖○", strict=True))  # by arrow
SMALL_LOOP = "○"

BARS = " ▁▂▃▄▅▆▇█"
NO_DOTS = 0x2800  # the first braille character, to which the bits of its dots are added
BRAILLE = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # [column][row]
BAND = "░"
LEVEL = "┄"
MARK = "┊"
OFF_THE_SCALE, ABOVE_THE_SCALE = "▼", "▲"

_STAND_INS = {
    "↑→↓←↗↘↙↖○▲►▼◄": "^>v<9317o^>v<",  # diagonals as on a number pad
    "•·⇡⇣": "o.~;",
    "█▓▒░▀▕▁▂▃▄▅▆▇": "#&%:'|__..==#",
    "┄┊": "-:",
    "║═╚╔╠╝╩╗╣╦╬": "|-+++++++++",
    "━┃┗┏┣┛┻┓┫┳╋": "=|*********",
    "─│└┌├┘┴┐┤┬┼": "-|+++++++++",
    "αγδεθκλπΣΔ∇": "agdetklpSdD",
    "−–×′″≈∞±…₀ᵏⁿ≤≥": "--x'\"~8~.0kn<>",
}


class _AsciiTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        base = unicodedata.normalize("NFD", chr(code))[0]
        return base if base.isascii() else "?"


# One character for one, so that a layout holds in either alphabet.
TO_ASCII = _AsciiTable(
    (ord(glyph), stand_in)
    for glyphs, stand_ins in _STAND_INS.items()
    for glyph, stand_in in zip(glyphs, stand_ins, strict=True)
)

_SPELLED = {"α": "alpha", "γ": "gamma", "ε": "epsilon", "λ": "lambda", "κ": "kappa", "π": "pi"}
_SPELLED |= {"θ": "theta", "δ": "delta", "±": "+/-", "∞": "inf", "Σ": "sum", "…": "..."}


def spell(text: str) -> str:
    """Running text in ASCII, where there is room to name the Greek letters."""
    return text.translate(str.maketrans(_SPELLED)).translate(TO_ASCII)
