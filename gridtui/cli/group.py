"""How a command line is routed, and how it fails."""

import os
import sys
from typing import Any

import click
from click.shell_completion import CompletionItem

from gridtui import catalog
from gridtui.cli.options import names_or_files
from gridtui.errors import InputError, nearest
from gridtui.words import plain

BAD_INPUT, INTERRUPTED = 2, 130


class WatchByDefault(click.Group):
    """`gridtui windy` means `gridtui watch windy`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args and not ctx.resilient_parsing:
            args = ["watch"] if sys.stdin.isatty() and sys.stdout.isatty() else ["--help"]
        elif args and args[0] not in (*self.commands, "-h", "--help", "--version"):
            first = args[0]
            is_world = first.lower() in catalog.WORLDS or os.path.lexists(first)
            if not (is_world or first.startswith("-") or ctx.resilient_parsing):
                names = (*catalog.WORLDS, *self.commands)
                fix = nearest(first, names, "check the path, or see gridtui list")
                raise InputError(f"{first}: there is no such world, file or command; {fix}")
            args = ["watch", *args]
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        commands = super().shell_complete(ctx, incomplete)
        worlds = names_or_files(catalog.WORLDS, incomplete)
        return commands + [item for item in worlds if item.type == "plain" or not commands]

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("gridtui: interrupted", err=True)
            os._exit(INTERRUPTED)  # without waiting for a thread that is still compiling

    def main(self, *args: Any, **kwargs: Any) -> Any:  # Any: click's own signature
        try:
            return super().main(*args, **kwargs)
        except InputError as error:
            click.echo(f"gridtui: {_printable(str(error))}", err=True)
            sys.exit(BAD_INPUT)


def _printable(message: str) -> str:
    from gridtui.draw.glyphs import detect_ascii, spell

    return spell(plain(message)) if detect_ascii() or "--ascii" in sys.argv else plain(message)
