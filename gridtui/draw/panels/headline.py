"""The line above the grid. News comes first, then what a view shows, and then the narrator."""

from gridtui.draw.canvas import Button, Line, inked
from gridtui.draw.palette import Palette
from gridtui.draw.state import Exact, Jump, ViewState
from gridtui.draw.views import Layer
from gridtui.timeline import Frame

BAR_WIDTH = 20
FAST = 30  # steps a second, above which nobody can follow single steps


def headline(frame: Frame, exact: Exact, layer: Layer, shown: ViewState, palette: Palette) -> Line:
    if message := news(shown, palette):
        return message
    if layer.caption:
        name = Button(f"View {place_of(shown.view_for(frame), frame.kind.views)}", "next_view(1)")
        return [(name, palette.accent), (f"  {layer.caption}", palette.strong)]
    return narration(frame, exact, shown, palette)


def narration(frame: Frame, exact: Exact, shown: ViewState, palette: Palette) -> Line:
    is_fast = shown.transport.playing and shown.transport.speed_at(frame) > FAST
    line = inked(frame.kind.narrate(frame, exact.solutions, is_fast), palette)
    return [(text, palette.strong if ink == palette.text else ink) for text, ink in line]


def place_of(present: str, round_: tuple[str, ...]) -> str:
    return f"{round_.index(present) + 1}/{len(round_)}"


def news(shown: ViewState, palette: Palette) -> Line:
    """A jump's progress, a refusal, a fault, work in the background, or guidance."""
    if shown.transport.jump:
        return _progress(shown.transport.jump, palette)
    if shown.alarm:
        return [(shown.alarm, palette.alarm)]
    text = shown.news or ("" if shown.slide.caption else shown.guide)
    return [(text, palette.accent)] if text else []


def _progress(jump: Jump, palette: Palette) -> Line:
    if not jump.aim:
        return [(f"at {jump.unit} {jump.reached:,}; space stops", palette.text)]
    done = int(BAR_WIDTH * min(jump.reached / jump.aim, 1))
    return [
        ("█" * done, palette.accent),
        ("░" * (BAR_WIDTH - done) + " ", palette.faint),
        (f"at {jump.unit} {jump.reached:,} of {jump.aim:,}; space stops", palette.text),
    ]
