"""What a user may add to a world's file, on the command line or from Python."""

import re
from typing import NamedTuple

from gridtui import catalog
from gridtui.errors import InputError, nearest
from gridtui.settings import OptionValues
from gridtui.worlds.layout import Cell
from gridtui.worlds.legend import Legend, format_legend, parse_legend


class MapOptions(NamedTuple):
    legend: Legend = {}  # noqa: RUF012 (it is never written to)
    start: Cell | None = None
    goal: Cell | None = None
    like: str | None = None
    gamma: float | None = None  # below 1, a world needs no goal
    rules: OptionValues = {}  # noqa: RUF012 (likewise); checked values for some of `RULES`

    @classmethod
    def checked(
        cls, legend: object, start: object, goal: object, like: object, prefix: str = ""
    ) -> "MapOptions":
        """From what the user gave, None for the rest. `prefix` is how they named each."""
        name = None if like is None else str(like).strip().lower()
        if name is not None and name not in catalog.WORLDS:
            fix = nearest(name, catalog.WORLDS, "see gridtui list")
            raise InputError(f"{prefix}like must be a built-in world, not {like}; {fix}")
        return cls(
            {} if legend is None else parse_legend(legend, f"{prefix}legend"),
            None if start is None else _parse_cell(start, f"{prefix}start"),
            None if goal is None else _parse_cell(goal, f"{prefix}goal"),
            name,
        )

    def as_text(self) -> dict[str, str]:
        """Those that were given for reading the map, as one would type them."""
        cells = {"start": self.start, "goal": self.goal}
        given = {name: "{},{}".format(*cell) for name, cell in cells.items() if cell}
        given = {"legend": format_legend(self.legend), **given, "like": self.like or ""}
        return {name: text for name, text in given.items() if text}

    def as_flags(self) -> list[str]:
        return [word for name, text in self.as_text().items() for word in (f"--{name}", text)]


NO_OPTIONS = MapOptions()


def _parse_cell(given: object, place: str) -> Cell:
    text = ",".join(map(str, given)) if isinstance(given, tuple | list) else str(given)
    if found := re.fullmatch(r"[\s(\[]*([0-9]{1,9})[\s,;]+([0-9]{1,9})[\s)\]]*", text):
        return int(found[1]), int(found[2])
    raise InputError(
        f"{place} must be ROW,COLUMN, counting from 0,0 at the top left, not {text[:40] or 'empty'}"
    )
