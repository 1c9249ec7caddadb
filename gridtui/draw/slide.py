"""What a lesson lays over a moment: a caption, pointers, and only some parts of the screen."""

import math
import re
from functools import lru_cache
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from gridtui.draw import glyphs
from gridtui.draw.canvas import Canvas, Line, Surface, inked
from gridtui.draw.palette import Palette
from gridtui.draw.text import wrap
from gridtui.timeline.frame import WorkedUpdate
from gridtui.timeline.phrases import Part, Phrase
from gridtui.timeline.workings import TARGET, Sum

ScreenPart = Literal[
    "values", "path", "glow", "settings", "scores", "table", "truth", "move", "working", "chart"
]
EVERY_PART: frozenset[ScreenPart] = frozenset(get_args(ScreenPart))

# By the name that a lesson gives a term of the update: those that the learners give it.
TERMS = {
    "old": ("old",),
    "reward": ("reward", "rewards", "r"),
    "gamma": ("gamma", "discount"),
    "future": ("future",),
    "target": (TARGET,),
    "alpha": ("alpha",),
    "trace": ("z",),
    "new": ("new",),
}
BLANK = "?"
WIDEST_CAPTION = 100
STEADY_ROWS = 4  # that are kept free for a lesson's longest caption, so that the map holds still
LEAST_ROWS_BELOW = 10


class Slide(Struct, frozen=True):
    """The defaults leave a screen as it is."""

    place: str = ""  # in the lesson
    heading: str = ""  # in the place of the world's title
    title: str = ""  # of the run, in the place of its learner's
    is_led: bool = False  # the lesson has the controls, and not the user
    caption: tuple[Phrase, ...] = ()  # each begins a line
    longest_caption: int = 0  # of the lesson, in characters
    parts: frozenset[ScreenPart] = EVERY_PART  # that have room
    withheld: frozenset[ScreenPart] = frozenset()  # of those: they would give an answer away
    cells: tuple[int, ...] = ()  # that are pointed at
    terms: tuple[str, ...] = ()  # likewise
    has_blanks: bool = False  # in the place of the update's results

    def shows(self, part: ScreenPart) -> bool:
        return part in self.parts and part not in self.withheld

    def also_showing(self, *parts: ScreenPart) -> "Slide":
        return replace(self, parts=self.parts.union(parts))

    def marked(self, worked: WorkedUpdate) -> WorkedUpdate:
        """With the terms that are pointed at, and any blanks."""
        sums = _with_blanks(worked.sums) if self.has_blanks else worked.sums
        names = {name for term in self.terms for name in TERMS[term]}
        return worked._replace(sums=tuple(_pointed(one, names) for one in sums))


def _with_blanks(sums: tuple[Sum, ...]) -> tuple[Sum, ...]:
    *before, last = sums
    if before and len(before[0].numbers) > 1:  # else the target is a given, such as a return
        before = [one._replace(result=one.result._replace(text=BLANK)) for one in before]
        numbers = [
            one._replace(text=BLANK) if one.role == "strong" else one for one in last.numbers
        ]
        last = last._replace(numbers=tuple(numbers))
    return (*before, last._replace(result=last.result._replace(text=BLANK)))


def _pointed(one: Sum, names: set[str]) -> Sum:
    def marked(part: Part) -> Part:
        return Part(f"[{part.text}]", "cursor", part.term) if part.term in names else part

    return one._replace(numbers=tuple(map(marked, one.numbers)), result=marked(one.result))


@lru_cache(maxsize=8)
def caption_lines(slide: Slide, surface: Surface) -> list[Line]:
    """With blank ones, to make up its usual height."""
    width, palette = min(surface.width - 3, WIDEST_CAPTION), surface.palette
    lines = [line for words in slide.caption for line in wrap(_readable(words, palette), width)]
    steady = min(math.ceil(slide.longest_caption / width), STEADY_ROWS) if lines else 0
    return (lines + [[]] * (steady - len(lines)))[: surface.height - LEAST_ROWS_BELOW]


def _readable(words: Phrase, palette: Palette) -> Line:
    line = inked(words, palette)
    if not palette.ascii:
        return line
    # A letter that is followed by its name needs no spelling out.
    return [(re.sub(r"\b(\w+) \(\1\)", r"\1", glyphs.spell(text)), ink) for text, ink in line]


def draw_caption(canvas: Canvas, y: int, lines: list[Line]) -> None:
    for row, line in enumerate(lines, y):
        if line:
            canvas.put(0, row, glyphs.CAPTION, canvas.palette.accent)
            canvas.write(2, row, line)
