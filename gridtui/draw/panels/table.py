"""One cell's numbers, move by move, beside the ones that they should reach."""

from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats
from gridtui.draw import glyphs
from gridtui.draw.canvas import Button, Line, Span
from gridtui.draw.palette import Ink, Palette
from gridtui.draw.state import Exact
from gridtui.draw.text import justify
from gridtui.learners import NONE
from gridtui.timeline import Frame
from gridtui.timeline.frame import WorkedUpdate
from gridtui.words import decimals_for, number, squeezed, with_decimals

NUMBER_ROOM = 6


class TableColumn(NamedTuple):
    heading: str
    texts: dict[int, str]  # by action

    @property
    def width(self) -> int:
        return max(map(len, [self.heading, *self.texts.values()]))


class CellTable:
    """Of the inspected cell; or else of the one in the update, or the frame's subject."""

    def __init__(
        self,
        frame: Frame,
        exact: Exact,
        worked: WorkedUpdate | None,
        inspected: tuple[int, int] | None,
        palette: Palette,
    ) -> None:
        """`inspected` is a state and an action."""
        self.frame, self.exact, self.worked, self.palette = frame, exact, worked, palette
        self.is_inspected = inspected is not None
        usual = worked.changed[:2] if worked else (frame.subject, NONE)
        self.state, self.action = inspected or usual
        self.actions: list[int] = np.flatnonzero(frame.stage.offered[self.state]).tolist()
        if frame.action_numbers:
            self.actions.sort(key=frame.action_numbers.__getitem__)

    def lines(self, width: int, is_tall: bool) -> list[Line]:
        stage = self.frame.stage
        if not stage.active[self.state]:
            kind = "ends the episode" if stage.ends[self.state] else "cannot be stood on"
            return [[self._title(), (f" {kind}", self.palette.text)]]
        return self._numbers(width, is_tall)

    def _numbers(self, width: int, is_tall: bool) -> list[Line]:
        if len(self.frame.stage.directions) <= 4:
            return self._list(width)
        now, *others = self._columns()
        lines = [
            [self._title(), (f" {now.heading}", self.palette.faint)],
            *self._compass(now, width),
        ]
        if is_tall and self.exact.answer:
            optimal = next(column for column in others if column.heading == "optimal")
            lines += [[("optimal", self.palette.faint)], *self._compass(optimal, width)]
        return [*lines, self._one_move(others, width)]

    def source_line(self, width: int) -> Line:
        """The entry that the update learned from."""
        worked, palette = self.worked, self.palette
        if not worked or worked.changed.state != self.state or len(worked.sources) != 1:
            return []
        (source,) = worked.sources
        stage, (state, action, _) = self.frame.stage, source
        name = stage.name_of_move(state, action)
        label = [("learned from ", palette.faint), (name, palette.source)]
        if len(f"learned from {name} {number(source.value)}") > width:
            label[0] = "from ", palette.faint
        return justify(label, [(number(source.value), palette.source)], width)

    def _title(self) -> Span:
        name, palette = self.frame.stage.name(self.state), self.palette
        if self.is_inspected:
            return name, palette.cursor
        return name, palette.changed_cell if self.worked else palette.strong

    def _ink(self, action: int) -> Ink:
        is_changed = self.worked and self.worked.changed[:2] == (self.state, action)
        return self.palette.changed if is_changed else self.palette.text

    def _column(self, heading: str, values: Floats) -> TableColumn:
        shown = values[self.actions].tolist()
        decimals = decimals_for(shown, NUMBER_ROOM)
        texts = (with_decimals(value, decimals, NUMBER_ROOM) for value in shown)
        return TableColumn(heading, dict(zip(self.actions, texts, strict=True)))

    def _columns(self) -> list[TableColumn]:
        frame, state, exact, worked = self.frame, self.state, self.exact, self.worked
        learned = frame.known.table[state]
        if worked and worked.by_move is not None and worked.changed.state == state:
            learned = worked.by_move
        columns = [self._column("now" if frame.known.policy is None else "π", learned)]
        if exact.exploring and frame.stage.reachable[state]:
            columns.append(self._column("aim", exact.exploring.q[state]))
        if exact.answer:
            columns.append(self._column("optimal", frame.stage.without_dust(exact.answer.q[state])))
        if self.is_inspected and frame.visits is not None:
            tries = {action: squeezed(frame.visits[state, action], 5) for action in self.actions}
            columns.append(TableColumn("visits", tries))
        return columns

    def _list(self, width: int) -> list[Line]:
        palette, title, columns = self.palette, self._title(), self._columns()
        room = width - len(title[0])
        if len(columns) == 4 and sum(column.width + 1 for column in columns) > room + 3:
            del columns[-1]  # the visits, which the line below the grid has too
        # The first column reaches under the title, so each is placed from the right.
        widths = [max(column.width, NUMBER_ROOM) + 1 for column in columns]
        if sum(widths) > width - 2:
            widths = [column.width + 1 for column in columns]
        spare = min((width - 3 - sum(widths)) // len(widths), 2)
        widths = [one + max(spare, 0) for one in widths]

        headings = "".join(
            one.heading.rjust(size) for one, size in zip(columns, widths, strict=True)
        )
        lines = [justify([title], [(headings.lstrip(), palette.faint)], width)]
        for action in self.actions:
            first, *rest = (
                one.texts[action].rjust(size) for one, size in zip(columns, widths, strict=True)
            )
            numbers = [
                (" " * (len(first) - len(first.lstrip())), palette.text),
                (first.lstrip(), self._ink(action)),
                ("".join(rest), palette.faint),
            ]
            lines.append(self._clickable(justify(self._arrow(action), numbers, width), action))
        return lines

    def _arrow(self, action: int) -> Line:
        arrow = self.frame.stage.directions[action].arrow
        if self.is_inspected and action == self.action:
            return [(glyphs.POINTER + arrow, self.palette.cursor)]
        if numbers := self.frame.action_numbers:
            return [(str(numbers[action]), self.palette.faint), (arrow, self._ink(action))]
        return [(" ", self.palette.text), (arrow, self._ink(action))]

    def _clickable(self, line: Line, action: int) -> Line:
        return [(Button(text, f"inspect({self.state}, {action})"), ink) for text, ink in line]

    def _compass(self, column: TableColumn, width: int) -> list[Line]:
        """Each number on the side that its move leads to."""
        blank, room = self.palette.text, min((width - 6) // 3, NUMBER_ROOM + 1)
        lines: list[Line] = []
        for down in (-1, 0, 1):
            line: list[Span] = []
            for action in (
                self.frame.stage.action_for.get((down, right), NONE) for right in (-1, 0, 1)
            ):
                if text := column.texts.get(action):
                    ink = self.palette.faint if column.heading == "optimal" else self._ink(action)
                    line += self._clickable([*self._arrow(action), (text, ink)], action)
                    line.append((" " * (room - len(text)), blank))
                else:
                    line.append((" " * (room + 2), blank))
            lines.append(line)
        return lines

    def _one_move(self, columns: list[TableColumn], width: int) -> Line:
        """The other columns, for the move in question. The first give way."""
        is_named = self.action in self.actions
        action = self.action if is_named else int(self.frame.greedy[self.state].argmax())
        words = [f" {column.heading} {column.texts[action]}" for column in columns]
        while len("".join(words)) >= width:
            del words[0]
        arrow = self.frame.stage.directions[action].arrow
        return [(arrow, self._ink(action)), ("".join(words), self.palette.faint)]


def last_updates(frame: Frame, width: int, palette: Palette) -> list[Line]:
    numbers = [value for update in frame.last_updates for value in (update.old, update.new)]
    decimals = decimals_for(numbers, NUMBER_ROOM + 1)
    lines: list[Line] = [[("Last updates", palette.faint)]]
    for update in frame.last_updates:
        old, new = (
            with_decimals(one, decimals, NUMBER_ROOM + 1) for one in (update.old, update.new)
        )
        name = frame.stage.name_of_move(update.state, update.action)
        lines.append(justify([(name, palette.text)], [(f"{old} to {new:>7}", palette.text)], width))
    return lines
