"""Where a command's results go."""

import sys
from typing import TYPE_CHECKING

import click

from gridtui.cli.options import Given

if TYPE_CHECKING:
    from gridtui.report.page import Page


def page_for(given: Given) -> "Page":
    from gridtui.draw.glyphs import detect_ascii
    from gridtui.draw.palette import detect_colours, palette_for
    from gridtui.report.page import Page

    colours = given["color"]
    if colours == "auto":
        colours = detect_colours() if sys.stdout.isatty() else "none"
    return Page(palette_for(colours, given["theme"], given["ascii"] or detect_ascii()))


def print_json(record: object) -> None:
    from gridtui.report.json import to_json

    click.echo(to_json(record))
