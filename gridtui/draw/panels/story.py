"""The lines under the grid: the last move, its update worked out, and a remark."""

from collections.abc import Iterator, Sequence

from gridtui.draw.canvas import Line, Span, inked, width_of
from gridtui.draw.palette import Palette
from gridtui.draw.text import first_that_fits, wrap
from gridtui.timeline import Frame
from gridtui.timeline.frame import WorkedUpdate
from gridtui.timeline.workings import Sum
from gridtui.words import percent


def story(
    frame: Frame, worked: WorkedUpdate | None, remark: Line, width: int, rows: int, palette: Palette
) -> list[Line]:
    """Where not all of it fits, the remark takes the target's place, and then the event's."""
    event = [event_line(frame, worked, width, palette)]
    remarks = wrap(remark, width) if width_of(remark) else []
    if worked is None:
        rule = frame.rule.replace("←", "<-") if palette.ascii else frame.rule
        return [*event, *(remarks or [[(rule, palette.faint)]])][:rows]

    working = sums_in_lines(worked.sums, width, palette)
    update = sums_in_lines(worked.sums[-1:], width, palette)
    for lines in (event + working + remarks, event + update + remarks, update + remarks):
        if len(lines) <= rows:
            return lines
    return (event + update + remarks)[:rows] if len(event + update) <= rows else update[:rows]


def event_line(frame: Frame, worked: WorkedUpdate | None, width: int, palette: Palette) -> Line:
    forms = [inked(form, palette) for form in frame.account.event(frame, worked)]
    return first_that_fits(forms, width)


def sums_in_lines(sums: Sequence[Sum], width: int, palette: Palette) -> list[Line]:
    """With their = signs one above the other. In a narrow window, the symbols give way."""
    name_width = max(len(one.name.text) for one in sums)
    symbols_width = max(len(one.symbols) for one in sums)
    lines = []
    for one in sums:
        line = first_that_fits(list(_forms(one, name_width, symbols_width, palette)), width)
        lines += wrap(line, width)
    return lines


def _forms(one: Sum, name_width: int, symbols_width: int, palette: Palette) -> Iterator[Line]:
    def said(text: str) -> Span:
        return text, palette.faint

    name = [*inked((one.name,), palette), said(" " * (name_width - len(one.name.text)) + " = ")]
    numbers, result = inked(one.numbers, palette), inked((one.result,), palette)
    if len(one.numbers) > 1:
        numbers.append((" = ", palette.text))
    else:  # there is nothing to work out
        numbers = []
    yield [*name, said(f"{one.symbols:<{symbols_width}} = "), *numbers, *result]
    yield [*name, said(f"{one.symbols} = "), *numbers, *result]
    yield [*name, *numbers, *result]


def landings(frame: Frame, state: int, action: int, palette: Palette) -> Line:
    """Where the inspected move can land."""
    stage = frame.stage
    chances = sorted(stage.next_states(state, action).items(), key=lambda item: -item[1])
    places = (f"{stage.name(to)} {percent(chance)}".removesuffix(" 100%") for to, chance in chances)
    tried = "" if frame.visits is None else f" tried {frame.visits[state, action]:,}×,"
    return [
        (f" {stage.name_of_move(state, action)} ", palette.cursor),
        (f"{tried} lands on {', '.join(places)}. ", palette.text),
        ("tab", palette.accent),
        (" next", palette.faint),
    ]
