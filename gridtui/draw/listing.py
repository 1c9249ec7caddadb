"""The main screen of a world that has no map: some rows of the table stand in the grid's place."""

import numpy as np

from gridtui.draw import glyphs
from gridtui.draw.canvas import Canvas, Line, Span, Surface
from gridtui.draw.dashboard import draw_foot, draw_top
from gridtui.draw.palette import Palette
from gridtui.draw.panels import facts
from gridtui.draw.panels.headline import narration, news
from gridtui.draw.panels.story import story
from gridtui.draw.state import Exact, ViewState
from gridtui.draw.text import pack, stack, wrap
from gridtui.learners import NONE
from gridtui.timeline import Frame
from gridtui.timeline.frame import WorkedUpdate
from gridtui.words import decimals_for, with_decimals

PANEL_WIDTHS = 23, 38
STORY_ROWS = 4
NARROWEST, WIDEST = 6, 10  # of a column
OPTIMAL_WIDTH = 10
MOST_ROWS = 21


def draw_listing(frame: Frame, exact: Exact, shown: ViewState, surface: Surface) -> Canvas:
    """All but the last row, which is for the keys."""
    canvas, (width, height, palette) = draw_top(frame, shown, surface), surface
    words = wrap(news(shown, palette) or narration(frame, exact, shown, palette), width - 2)
    if shown.full_chart:
        lines = pack(facts.counts(frame, width - 2, palette), width - 2)
        canvas.write_lines(1, 1, lines)
        draw_foot(canvas, len(lines) + 1, width - 2, frame, exact, shown)
        return canvas

    rows = min((height - 2) // 2, MOST_ROWS)
    panel_width = PANEL_WIDTHS[width >= 120]
    worked = frame.account.worked_update(frame, shown.cursor)
    table = _Table(frame, exact, worked, shown.cursor, palette)
    canvas.write_lines(1, 3, table.lines(width - panel_width - 5, rows - 1))
    panel = [facts.counts(frame, panel_width, palette), _scores(frame, exact, panel_width, palette)]
    canvas.write_lines(width - panel_width - 1, 3, stack(panel, rows - 1))

    story_y = rows + 2 + (height > 30)
    canvas.write_lines(1, 1, words[:2] if len(words) <= 2 else [])
    remark = [
        (frame.mistake, palette.alarm)
        if frame.mistake
        else (frame.account.remark(frame), palette.faint)
    ]
    lines = (
        words if len(words) > 2 else story(frame, worked, remark, width - 2, STORY_ROWS, palette)
    )
    canvas.write_lines(1, story_y, lines[: height - 1 - story_y])
    draw_foot(canvas, story_y + max(STORY_ROWS, len(lines)), width - 2, frame, exact, shown)
    return canvas


def _scores(frame: Frame, exact: Exact, width: int, palette: Palette) -> list[Line]:
    if frame.stage.has_rules:
        return facts.paths(frame, exact, width, palette)
    why = "No exact answer: " + (
        "its policy is not known." if frame.known.written.ndim == 1 else "the environment has no P."
    )
    return [facts.last_episode(frame, width, palette), [], *wrap([(why, palette.faint)], width)]


class _Table:
    def __init__(
        self,
        frame: Frame,
        exact: Exact,
        worked: WorkedUpdate | None,
        cursor: int | None,
        palette: Palette,
    ) -> None:
        self.frame, self.worked, self.cursor, self.palette = frame, worked, cursor, palette
        self.answer = exact.answer
        self.values = frame.known.written.reshape(frame.stage.size, -1)

    def _states(self, rows: int) -> list[int]:
        """Those that it has just been in; or, with a cursor, those round that."""
        states = self.frame.stage.outside
        if self.cursor is not None or states <= rows:
            first = min(max((self.cursor or 0) - rows // 2, 0), max(states - rows, 0))
            return list(range(first, min(first + rows, states)))
        changed = [self.worked.changed.state] if self.worked else []
        return list(dict.fromkeys([self.frame.agent, *changed, *self.frame.trail]))[:rows]

    def lines(self, width: int, rows: int) -> list[Line]:
        states, actions = self._states(rows - 1), self.values.shape[1]
        names = {state: self.frame.stage.observation(state) for state in states}
        name_width = max(len(self.frame.stage.observation(self.frame.stage.outside - 1)), 4)
        room = width - name_width - 2
        has_optimal = bool(self.answer) and room - OPTIMAL_WIDTH >= NARROWEST * actions
        room -= OPTIMAL_WIDTH * has_optimal
        column = min(max(room // actions, NARROWEST), WIDEST)
        best = int(self.values[self.frame.subject].argmax())
        count = max(min(room // column, actions), 1)
        shown = range(first := max(min(best - count // 2, actions - count), 0), first + count)
        decimals = decimals_for(self.values[np.ix_(states, shown)].ravel().tolist(), column - 1)

        titles = ["V"] if actions == 1 else [f"a={action}" for action in shown]
        heading = "state ".rjust(name_width + 2) + "".join(one.rjust(column) for one in titles)
        lines: list[Line] = [
            [
                (
                    heading
                    + "optimal".rjust(OPTIMAL_WIDTH) * has_optimal
                    + "…" * (count < actions),
                    self.palette.faint,
                )
            ]
        ]
        for state in states:
            line = [*self._name(state, names[state].rjust(name_width))]
            for action in shown:
                text = with_decimals(float(self.values[state, action]), decimals, column - 1)
                line += [
                    (" " * (column - len(text)), self.palette.text),
                    self._entry(state, action, text),
                ]
            lines.append([*line, *(self._optimal(state) if has_optimal else ())])
        return lines

    def _name(self, state: int, name: str) -> Line:
        palette = self.palette
        sign = (glyphs.AGENT, palette.agent) if state == self.frame.agent else (" ", palette.text)
        return [
            sign,
            (name, palette.cursor if state == self.cursor else palette.text),
            (" ", palette.text),
        ]

    def _entry(self, state: int, action: int, text: str) -> Span:
        palette, worked, row = self.palette, self.worked, self.values[state]
        if worked and worked.changed[:2] in ((state, action), (state, NONE)):
            return text, palette.changed
        if worked and any(one[:2] == (state, action) for one in worked.sources):
            return text, palette.source
        is_best = row[action] == row.max() and (row < row.max()).any()
        return text, palette.strong if is_best else palette.faint

    def _optimal(self, state: int) -> Line:
        """Its value, and a best move."""
        assert self.answer
        value = with_decimals(float(self.answer.values[state]), 1, 5)
        return [(f" {value:>5} a={self.answer.route[state].argmax()}", self.palette.faint)]
