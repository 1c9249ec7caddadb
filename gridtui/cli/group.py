"""How a command line is routed, and how it fails."""

import errno
import os
import sys
from typing import Any, NoReturn

import click
from click.shell_completion import CompletionItem

from gridtui import catalog
from gridtui.cli.options import names_or_files
from gridtui.cli.printing import tell
from gridtui.errors import BAD_INPUT, InputError, nearest


class WatchByDefault(click.Group):
    """`gridtui windy` means `gridtui watch windy`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = list(args)
        if not args and not ctx.resilient_parsing:
            args = ["watch"] if os.isatty(0) and os.isatty(1) else ["--help"]
        elif args and args[0] not in (*self.commands, "-h", "--help", "--version"):
            first = args[0]
            is_world = first.lower() in catalog.WORLDS or os.path.lexists(first)
            if not (is_world or first.startswith("-") or ctx.resilient_parsing):
                if first.lower() in catalog.LESSONS:
                    raise InputError(f"{first} is a lesson; take it with gridtui lesson {first}")
                names = (*catalog.WORLDS, *self.commands)
                fix = nearest(first, names, "check the path, or see gridtui list")
                raise InputError(f"{first}: there is no such world, file or command; {fix}")
            if first.endswith(".py"):
                raise InputError(
                    f"{first} is Python, and not a world; watch a script with gridtui run {first}, "
                    f"or a learner with gridtui windy --algo {first}"
                )
            args = ["watch", *args]
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        commands = super().shell_complete(ctx, incomplete)
        worlds = names_or_files(catalog.WORLDS, incomplete)
        return commands + [item for item in worlds if item.type == "plain" or not commands]

    def main(self, *args: Any, **kwargs: Any) -> Any:  # Any: click's own signature
        if sys.stdout is None:
            _fail("the output is closed; send it to a file or a terminal")
        try:
            try:
                return super().main(*args, **kwargs)
            finally:
                sys.stdout.flush()
        except InputError as error:
            _fail(str(error))
        except OSError as error:  # our own files' errors are InputErrors, so this is the output
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try again as it exits
            if error.errno == errno.EPIPE:
                sys.exit(1)
            place = error.filename or "the output"
            _fail(f"{place} cannot be written ({error.strerror}); send it somewhere else")


def _fail(message: str) -> NoReturn:
    tell(message)
    sys.exit(BAD_INPUT)
