"""One cell of the grid, at any size."""

from functools import lru_cache
from typing import NamedTuple

from gridtui.draw import glyphs
from gridtui.draw.canvas import Canvas
from gridtui.draw.palette import Colour, Ink, Palette, pens_on
from gridtui.draw.wedges import Side, draw_wedges
from gridtui.worlds.motion import DIRECTIONS

MOST_WIND_ARROWS = 3


class Look(NamedTuple):
    """What a cell shows. Equal looks are drawn once."""

    bg: Colour
    middle: str = ""
    is_a_number: bool = False  # the middle is
    marker: str = ""  # beside the middle: the agent, or the tile's letter
    pointer: str = ""  # beside a number: the move that a given policy makes
    solid: Ink | None = None  # the whole cell in this one ink
    fill: str = ""  # a texture
    wind: int = 0
    is_fresh: bool = False  # nothing is learned here yet, so the wind need not step back
    label: str = ""
    note: str = ""  # small print
    note_ink: Ink | None = None
    sides: tuple[Side, ...] = ()  # by action
    has_cursor: bool = False
    wall_right: bool = False
    wall_below: bool = False


def room_for_a_move(actions: int, width: int, height: int) -> int:
    """The characters for each move's number inside a cell; 0 if they do not fit."""
    room = (width - 1) // 2 if actions <= 4 else (width - 2) // 3
    return room if height >= 3 and room >= 3 else 0


class DrawnCell(Canvas):
    """With `seams`, the last column and an underline mark its edges; `inside` is the rest."""

    def __init__(self, look: Look, width: int, height: int, seams: bool, palette: Palette) -> None:
        super().__init__(width, height, palette, look.solid.bg if look.solid else look.bg)
        self.look = look
        self.inside = width - 1 if seams and (width > 2 or look.wall_right) else width
        self.middle_row = (height - 1) // 2
        self.written: set[tuple[int, int]] = set()  # the places that a path passes behind

        self.has_wedges = bool(look.sides)
        if look.fill or (look.solid and look.solid.reverse):
            for y in range(height):
                self.put(0, y, (look.fill or " ") * width, look.solid or Ink())
        elif self.has_wedges:
            draw_wedges(self, look.sides, self.inside)
        elif seams:
            self._draw_seams()
        self._draw_small_print()
        self._draw_sides()
        self._draw_middle()
        self._draw_note()
        self._draw_pointer()
        if seams:
            self._draw_walls()
        if look.has_cursor and not palette.has_colour:
            self._draw_cursor()

    def _write(self, x: int, y: int, text: str, pen: str, ink: Ink | None = None) -> None:
        """In one of the `Pens` for what is behind each character, unless an ink is given."""
        x = max(min(x, self.inside - len(text)), 0)
        for at, char in enumerate(text[: self.width - x], x):
            behind = self.inks[y][at]
            is_upper = self.chars[y][at] == glyphs.UPPER_HALF and y <= self.middle_row
            shade = behind.fg if is_upper else behind.bg
            own = ink or getattr(pens_on(shade, self.palette), pen)._replace(bg=shade)
            if (solid := self.look.solid) and not ink and (pen == "strong" or solid.reverse):
                own = solid
            self.put(at, y, char, own)
            if pen in ("strong", "plain") or (pen == "quiet" and text[-1].isdigit()):
                self.written.add((at, y))

    def _draw_seams(self) -> None:
        palette, bottom = self.palette, self.height - 1
        if not bottom:
            return
        # An underline, unlike a block, can share a character with the seam on the right.
        seam = " " if palette.ascii else glyphs.EDGE_RIGHT  # a | would look like the path
        if not palette.has_colour:  # no shade shows where the cell ends
            seam = glyphs.MARK
        for y in range(self.height):
            ink = Ink(palette.seam, underline=y == bottom and palette.has_colour)
            self.put(0, y, seam.rjust(self.width), ink)

    def _draw_walls(self) -> None:
        look, ink = self.look, self.palette.thin_wall
        if look.wall_below:
            for x, char in enumerate(self.chars[0]):
                is_blank = char in (" ", glyphs.UNDECIDED)
                underlined = self.inks[0][x]._replace(underline=True)
                self.put(x, 0, *((glyphs.EDGE_BELOW, ink) if is_blank else (char, underlined)))
        if look.wall_right:
            self.put(self.inside, 0, glyphs.EDGE_RIGHT, ink._replace(underline=look.wall_below))

    def _draw_small_print(self) -> None:
        look = self.look
        if self.height > 1 and look.wind and not self.has_wedges and len(look.note) < 2:
            arrow, strength = glyphs.WIND_UP if look.wind > 0 else glyphs.WIND_DOWN, abs(look.wind)
            wind = arrow * strength if strength <= MOST_WIND_ARROWS else f"{arrow}{strength}"
            y = self.height - 1 - (self.height > 3)  # where there is room, clear of the seam
            self._write(self.inside, y, wind, "strong" if look.is_fresh else "quiet")
            self.written.clear()  # a path passes over the wind
        if self.height > 2 or (self.inside > 6 and not look.is_a_number):
            self._write(1 if self.inside > 12 else 0, 0, look.label, "quiet")

    def _draw_sides(self) -> None:
        """Each move's number, on its own side."""
        inside, last_row = self.inside, self.height - 1 - (self.height > 4)
        for side in self.look.sides:
            way = side.way
            x = {-1: 0, 0: (inside - len(side.number) + 1) // 2, 1: inside}[way.right]
            y = {-1: 0, 0: self.middle_row, 1: last_row}[way.down]
            self._write(x, y, side.number, "strong" if side.is_best else "quiet")

    def _draw_middle(self) -> None:
        look, centre, y = self.look, self.inside // 2, self.middle_row
        marker, middle = look.marker, look.middle
        if any(side.number for side in look.sides):  # which leave room for one sign
            is_taken = marker or len(look.sides) == len(DIRECTIONS)  # the ninth move is to stay
            middle = "" if is_taken or len(middle) > 1 else middle
        if self.has_wedges:
            is_shown = len(middle) == 1 and middle != glyphs.UNDECIDED and self.height > 1
            ink = self.palette.agent if marker == glyphs.AGENT else None
            sign = marker or (middle if is_shown else "")
            self._write((self.inside - 1) // 2, y, sign, "strong" if marker else "quiet", ink)
            return
        if look.is_a_number and marker and self.height > 1:  # S beside 15 would read as S15
            self._write(0, self.height - 1, marker, "strong")
            marker = ""
        has_room = len(marker + middle) < self.inside
        if marker and look.is_a_number and (has_room or middle[:1].isdigit()):
            marker += " "
        if len(marker) + len(middle) > self.inside:
            # The agent matters more than a number, and a number more than a tile's letter.
            keeps_number = look.is_a_number and marker.strip() != glyphs.AGENT
            marker, middle = ("", middle) if keeps_number else (look.marker, "")
        if marker and middle == glyphs.UNDECIDED:
            middle = " "

        x = min(max(centre - len(middle) // 2, len(marker)), self.inside - len(middle))
        if middle.strip():
            self._write(x, y, middle, self._middle_pen)
        if len(middle) > 1:  # of tied moves, a path would hide only one
            self.written.update((at, y) for at in range(x, x + len(middle)))
        is_in_the_middle = not middle and self.inside > 2
        self._write(centre if is_in_the_middle else x - len(marker), y, marker, "strong")

    @property
    def _middle_pen(self) -> str:
        if self.look.middle == glyphs.UNDECIDED:
            return "faint"
        if self.look.solid:
            return "strong"
        return "plain" if self.look.is_a_number else "quiet"

    def _draw_note(self) -> None:
        """Below the middle. In a cell of one row it goes beside it, or else takes its place."""
        look, note = self.look, self.look.note
        pen = "faint" if note == glyphs.TRAIL else "strong"
        if self.height > 1:
            is_centred = look.solid and not look.note_ink
            x = (self.inside - len(note) + 1) // 2 if is_centred else 0
            y = min(self.middle_row + 1, self.height - 1) if is_centred else self.height - 1
            if self.has_wedges and self.height > 2:  # their last row is half a gap
                y -= 1
            if not (look.marker and look.is_a_number) or look.note_ink:
                self._write(x, y, note, pen, look.note_ink)
        elif look.note_ink and note and look.marker != glyphs.AGENT:
            self._write(0, 0, note.center(self.inside), pen, look.note_ink)
        elif len(note) == 1 and self.chars[0][0] == " ":
            self._write(0, 0, note, pen)
        elif len(note) > 1 and look.solid:
            self._write(0, 0, f"{look.marker or look.middle} {note}".center(self.inside), pen)

    def _draw_pointer(self) -> None:
        """Below the number; in a cell of one row, before it if there is room."""
        pointer, y = self.look.pointer, min(self.middle_row + 1, self.height - 1)
        if pointer and self.height > 1:
            x = (self.inside - 1) // 2 if self.inside > 4 else len(self.look.marker)
            self._write(x, y, pointer, "strong")
        elif pointer and self.chars[0][0] == " ":
            self._write(0, 0, pointer, "strong")

    def _draw_cursor(self) -> None:
        """In brackets: below the contents where there is a row to spare, to hide nothing."""
        opening, closing = glyphs.CURSOR
        is_tall, is_wide = self.height > 1, self.width > 2
        if is_tall or (is_wide and not self.look.marker):
            self.put(0, self.height - 1, opening, self.palette.cursor)
        if is_tall or is_wide:
            self.put(self.width - 1, self.height - 1, closing, self.palette.cursor)


draw_cell = lru_cache(maxsize=1024)(DrawnCell)
