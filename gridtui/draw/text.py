"""Fitting styled text into a width."""

import re
from collections.abc import Iterable, Sequence

from gridtui.draw.canvas import Line, Span, width_of
from gridtui.draw.palette import Ink

_GAP: Span = ("  ", Ink())


def wrap(line: Line, width: int) -> list[Line]:
    """Break a line between words."""
    if width_of(line) <= width:
        return [line]
    pattern = re.compile(rf"\S{{1,{width}}} *| +")
    lines: list[list[Span]] = [[]]
    for text, ink in line:
        for word in pattern.findall(text):
            if width_of([*lines[-1], (word.rstrip(), ink)]) > width:
                lines.append([])
            lines[-1].append((word, ink))
    return [trimmed(spans) for spans in lines if spans]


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
