"""The top line and the bottom line."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gridtui.draw.canvas import Button, Canvas, Line, Span, Surface, width_of
from gridtui.draw.palette import Palette
from gridtui.draw.state import ViewState
from gridtui.engine.learner import built_in
from gridtui.timeline import Frame
from gridtui.words import to_digits

SHORTEST_TITLE = 12
LONGEST_STATUS = len("2,000/s playing")


class Key(NamedTuple):
    name: str
    does: str
    action: str


def draw_header(
    title: str, middles: Sequence[Line], statuses: Sequence[Line], surface: Surface
) -> Canvas:
    """`middles` and `statuses` are ever shorter forms; the first that fits is shown."""
    width, _, palette = surface
    longest_status = LONGEST_STATUS if len(statuses) > 1 else len("playing")
    end = width - 1 - (longest_status + 1 if statuses else 0)
    title_width = min(width_of([(title, palette.strong)]), width // 3 + 2)
    middle = next(
        (form for form in middles if width_of(form) <= end - 2 - title_width), middles[-1]
    )

    canvas = Canvas(width, 1, palette, palette.bar)
    title_end = max(end - 1 - width_of(middle), SHORTEST_TITLE)
    x = canvas.put(1, 0, Button(title, "pick_world"), palette.strong, limit=title_end)
    x = canvas.write(x + 1, 0, middle, limit=end)
    if statuses:
        status = statuses[0] if width - 1 - x > LONGEST_STATUS + len(" steps") else statuses[-1]
        canvas.write(width - 1 - width_of(status), 0, status)
    return canvas


def statuses(frame: Frame, shown: ViewState, palette: Palette) -> list[Line]:
    """The speed, and whether it plays."""
    transport = shown.transport
    word, ink = ("playing", palette.strong) if transport.playing else (" paused", palette.accent)
    speed = transport.speed_at(frame)
    forms = ["top speed", "max"]
    if math.isfinite(speed):
        amount = f"{to_digits(speed, 2):,g}" if speed < 9950 else f"{speed / 1000:.0f}k"
        unit = frame.kind.step_name + "s" * (amount != "1")
        forms = [f"{amount} {unit}/s", f"{amount}/s"]
    state = Button(word, "toggle_play"), ink
    if shown.slide.is_led:  # its speed is not the user's to change
        return [[state]]
    return [[(Button(f"{form} ", "change_speed(1)"), palette.faint), state] for form in forms]


def learner_tabs(frame: Frame, palette: Palette) -> list[Line]:
    """Ever shorter forms. The tabs furthest from the present one go first."""
    present, names = frame.setup.algorithm, frame.setup.world.learners
    if not frame.kind.has_rivals:
        return [[(f" {present.title} ", palette.chosen)]]
    tabs: list[Span] = []
    for digit, name in enumerate(names, 1):
        tab = Button(f" {digit} {built_in(name).title} ", f"switch({digit})")
        tabs.append((tab, palette.chosen if name == present.name else palette.faint))
    if present.name not in names:
        tabs.append((Button(f" {present.title} ", "pick_learner"), palette.chosen))
    at = names.index(present.name) if present.name in names else len(names)

    more = [
        (Button(" a", "pick_learner"), palette.accent),
        (Button(" others", "pick_learner"), palette.faint),
    ]
    # After the present one come the world's pair for a race, and then the first ones.
    racers = [index for index, name in enumerate(names) if name in frame.setup.world.racers]
    by_need = list(dict.fromkeys([at, *racers, *range(len(tabs))]))
    forms: list[Line] = [tabs]
    for kept in range(len(tabs) - 1, 0, -1):
        forms.append([*(tabs[index] for index in sorted(by_need[:kept])), *more])
    return [*forms, [tabs[at]]]


@lru_cache(maxsize=4)
def draw_key_line(keys: tuple[Key, ...], width: int, palette: Palette) -> Canvas:
    """As many keys as fit, in their order. The last two, help and the way out, always do."""
    shown = list(keys)
    while sum(len(f"{key.name} {key.does}  ") for key in shown) > width and len(shown) > 2:
        del shown[-3]
    canvas, x = Canvas(width, 1, palette, palette.bar), 1
    for name, does, action in shown:
        x = canvas.put(x, 0, Button(name, action), palette.accent)
        x = canvas.put(x, 0, Button(f" {does}", action), palette.text) + 2
    return canvas
