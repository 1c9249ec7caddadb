"""Fitting styled text into a width."""

import re
from collections.abc import Iterable, Sequence

from gridtui.draw.canvas import Line, Span, width_of
from gridtui.draw.palette import Ink

_GAP: Span = ("  ", Ink())


def wrap(line: Line, width: int) -> list[Line]:
    """Break a line between words, and inside one only if it is longer than a line."""
    if width_of(line) <= width:
        return [line]
    lines: list[list[Span]] = [[]]
    for word in _words(line):
        is_long = width_of(trimmed(word)) > width
        if is_long:
            lines.append([])
        pieces = [[(char, ink)] for text, ink in word for char in text] if is_long else [word]
        for piece in pieces:
            if width_of([*lines[-1], *trimmed(piece)]) > width and piece[0][0].strip():
                lines.append([])
            lines[-1] += piece
    return [trimmed(spans) for spans in lines if spans]


def _words(line: Line) -> list[list[Span]]:
    """Each with the spaces after it. One may have several inks, as a number and its comma do."""
    words: list[list[Span]] = []
    for text, ink in line:
        for piece in re.findall(r"\S+ *| +", text):
            if not words or (words[-1][-1][0].endswith(" ") and piece.strip()):
                words.append([])
            words[-1].append((piece, ink))
    return words


def trimmed(line: Line) -> Line:
    """Without the spaces at its end."""
    text, ink = line[-1]
    return [*line[:-1], (text.rstrip(), ink)]


def pack(items: Iterable[Line], width: int) -> list[Line]:
    """Put whole items side by side, on as few lines as hold them."""
    lines: list[Line] = []
    for item in items:
        if lines and width_of([*lines[-1], _GAP, *item]) <= width:
            lines[-1] = [*lines[-1], _GAP, *item]
        else:
            lines.append(item)
    return lines


def justify(left: Line, right: Line, width: int) -> Line:
    gap = max(width - width_of(left) - width_of(right), 1)
    return [*left, (" " * gap, Ink()), *right]


def first_that_fits(forms: Sequence[Line], width: int) -> Line:
    """Of ever shorter forms; the last, if none does."""
    return next((form for form in forms if width_of(form) <= width), forms[-1])


def stack(sections: Sequence[Sequence[Line]], height: int) -> list[Line]:
    """Sections with blank lines between, as room allows. Those in the middle get theirs first."""
    sections = [section for section in sections if any(map(width_of, section))]
    spare_rows = height - sum(map(len, sections))
    by_need = sorted(range(1, len(sections)), key=lambda gap: abs(len(sections) + 0.5 - 2 * gap))
    lines: list[Line] = []
    for index, section in enumerate(sections):
        if index in by_need[: max(spare_rows, 0)]:
            lines.append([])
        lines += section
    return lines[:height]
