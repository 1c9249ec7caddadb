"""The top line and the bottom line."""

from collections.abc import Sequence
from functools import lru_cache

from gridtui.draw.canvas import Canvas, Line, Span, width_of
from gridtui.draw.palette import Palette
from gridtui.engine.learner import built_in
from gridtui.timeline import Frame
from gridtui.tui.player import Player


def draw_header(canvas: Canvas, title: str, middles: Sequence[Line], player: Player | None) -> None:
    """`middles` are ever shorter forms of the same thing; the first that fits is shown."""
    palette = canvas.palette
    status: Line = []
    if player:
        state = ("playing", palette.strong) if player.playing else ("paused", palette.accent)
        status = [(player.speed_name + " ", palette.faint), state]
        if player.speed_name == "auto" and canvas.width < 100:
            status = [state]
    end = canvas.width - 1 - max(width_of(status), len("playing"))
    room = end - 3 - min(width_of([(title, palette.strong)]), canvas.width // 3 + 2)
    middle = next((form for form in middles if width_of(form) < room), middles[-1])

    canvas.fill_row(0, palette.bar)
    x = canvas.put(1, 0, title, palette.strong, limit=max(end - 3 - width_of(middle), 12))
    canvas.write(x + 2, 0, middle, limit=end - 1)
    canvas.write(canvas.width - 1 - width_of(status), 0, status)


def learner_tabs(canvas: Canvas, frame: Frame) -> list[Line]:
    palette, present = canvas.palette, frame.setup.algorithm
    names = frame.setup.world.learners

    def tabs(named: int) -> Line:
        line: list[Span] = []
        for digit, name in enumerate(names, 1):
            if name == present.name:
                line.append((f" {digit} {present.title} ", palette.chosen))
            else:
                title = f" {built_in(name).title}" if digit <= named else ""
                line.append((f" {digit}{title} ", palette.faint))
        if present.name not in names:
            line.append((f" {present.title} ", palette.chosen))
        return line

    return [tabs(named) for named in range(len(names), -1, -1)] + [
        [(f" {present.title} ", palette.chosen)]
    ]


@lru_cache(maxsize=4)
def draw_key_line(keys: tuple[tuple[str, str], ...], width: int, palette: Palette) -> Canvas:
    """As many keys as fit. The last two, help and the way out, always do."""
    items = [[(key, palette.accent), (f" {does}  ", palette.text)] for key, does in keys]
    while sum(map(width_of, items)) > width and len(items) > 2:
        del items[-3]
    line = [span for item in items for span in item]
    canvas = Canvas(width, 1, palette, palette.bar)
    canvas.write(1, 0, [*line[:-1], (line[-1][0].rstrip(), palette.text)])
    return canvas
