"""The panel in prediction: how far the values are from the true ones."""

import math

from gridtui.draw.canvas import Line
from gridtui.draw.palette import Palette
from gridtui.draw.panels.facts import fact_row
from gridtui.draw.panels.table import CellTable
from gridtui.draw.state import Exact
from gridtui.draw.text import justify
from gridtui.judging.scores import value_errors
from gridtui.timeline import Frame
from gridtui.words import number, squeezed, to_digits


def error_of(frame: Frame, exact: Exact) -> float:
    """To three digits; nan while it is not known."""
    if not exact.answer or frame.known.values is None:
        return math.nan
    error = frame.stage.without_dust(value_errors(frame.known.values, exact.answer))
    return to_digits(float(error), 3)


def errors(frame: Frame, exact: Exact, width: int, palette: Palette) -> list[Line]:
    """The most telling first."""
    stage, answer, (values, first) = (
        frame.stage,
        exact.answer,
        (frame.known.values, frame.known.first_values),
    )
    assert values is not None and first is not None
    unknown = ["solving…" if exact.of_task is None else "none"]
    error = _forms(error_of(frame, exact)) if answer else unknown
    start = "Start" if len(stage.starts) == 1 else "Mean"
    rows = {
        f"{start}, learned": _forms(sum(values[stage.starts].tolist()) / len(stage.starts)),
        f"{start}, true": _forms(answer.start_value) if answer else unknown,
        "Error at first": _forms(to_digits(float(value_errors(first, answer)), 3))
        if answer
        else unknown,
    }
    if frame.truth_since:  # that was from other true values
        del rows["Error at first"]
    lines = [
        fact_row([(" ", palette.text), (" Error (RMS)", palette.text)], error, palette.path, width)
    ]
    for name, forms in rows.items():
        lines.append(fact_row([(f"  {name}", palette.faint)], forms, palette.text, width))
    return lines


def _forms(amount: float) -> list[str]:
    if math.isnan(amount):  # there is no finite true value to be off from
        return ["none"]
    return [number(amount), squeezed(amount, 6)]


class ValueTable(CellTable):
    """One cell's value, the true one, and what the policy does there."""

    def source_line(self, width: int) -> Line:
        """Not for a sweep, which learns from every move at once."""
        return [] if self.worked and self.worked.by_move is not None else super().source_line(width)

    def _numbers(self, width: int, is_tall: bool) -> list[Line]:
        frame, state, palette, answer = self.frame, self.state, self.palette, self.exact.answer
        stage, value = frame.stage, float(frame.known.written[state])
        is_changed = self.worked is not None and self.worked.changed.state == state
        ink = palette.changed if is_changed else palette.text
        lines = [justify([self._title(), (" V now", palette.faint)], [(number(value), ink)], width)]

        rows = {}
        if answer:
            true = float(stage.without_dust(answer.values[state]))
            rows = {"true": number(true), "error": number(to_digits(value - true, 4))}
        moves = [stage.directions[action].arrow for action in frame.greedy[state].nonzero()[0]]
        rows["policy"] = moves[0] if len(moves) == 1 else "any move"
        if frame.visits is not None:
            rows["visits"] = f"{frame.visits[state].sum():,}"
        for name, text in rows.items():
            lines.append(justify([(f" {name}", palette.faint)], [(text, palette.text)], width))
        return lines
