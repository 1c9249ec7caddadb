"""Where a command's results go."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

from gridtui.cli.options import Given
from gridtui.detecting import detect_ascii, detect_colours
from gridtui.draw.glyphs import spell
from gridtui.words import plain

if TYPE_CHECKING:
    from gridtui.report.page import Page


def page_for(given: Given) -> "Page":
    from gridtui.draw.palette import palette_for
    from gridtui.report.page import terminal_page

    colours = given["color"]
    if colours == "auto":
        colours = detect_colours() if sys.stdout.isatty() else "none"
    return terminal_page(palette_for(colours, given["theme"], given["ascii"] or detect_ascii()))


def print_json(record: object, notes: Iterable[str]) -> None:
    from gridtui.report.json import to_json

    for note in notes:
        tell(note)
    click.echo(to_json(record))


def tell(message: str) -> None:
    """On standard error, so that it stays out of the results."""
    text = spell(plain(message)) if detect_ascii() or "--ascii" in sys.argv else plain(message)
    with suppress(OSError):
        click.echo(f"gridtui: {text}", err=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """On a terminal, once the work has lasted long enough to wonder about. It leaves no trace."""
    ticks, due = 1000, time.monotonic() + 0.3
    bar = click.progressbar(length=ticks, label=label, file=sys.stderr, show_eta=False)
    is_shown = False

    def show(share: float) -> None:
        nonlocal is_shown
        if sys.stderr.isatty() and time.monotonic() > due:
            is_shown = True
            bar.update(int(share * ticks) - bar.pos)
            bar.render_progress()

    try:
        yield show
    finally:
        if is_shown:
            click.echo("\r\x1b[K\x1b[?25h", err=True, nl=False)
