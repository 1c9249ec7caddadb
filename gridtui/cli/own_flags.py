"""Flags for the settings that a user's file declares, which click cannot know beforehand."""

import os
from itertools import pairwise

import click

from gridtui.errors import InputError
from gridtui.settings import flag


class TakesOwnFlags(click.Command):
    """With a file among its learners, it passes unknown flags on as `own`, to be checked later."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own: dict[str, str] = {}
        while True:
            try:
                rest = super().parse_args(ctx, list(args))
            except click.NoSuchOption as error:
                if not (error.option_name.startswith("--") and _names_a_file(args)):
                    raise
                name, value, args = _take_out(error.option_name, args)
                own[name] = value
            else:
                ctx.params["own"] = own
                return rest


def _names_a_file(args: list[str]) -> bool:
    words = [part for word in args for part in _split(word)]
    algos = (after for word, after in pairwise(words) if word == "--algo")
    return any(".py" in algo or os.sep in algo for algo in algos)


def _split(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--") else [word]


def _take_out(option: str, args: list[str]) -> tuple[str, str, list[str]]:
    """Its name, its value and the other arguments. Without a value, it is a switch."""
    at = next(index for index, word in enumerate(args) if _split(word)[0] == option)
    before, (_, *joined), after = args[:at], _split(args[at]), args[at + 1 :]
    name = option.removeprefix("--").replace("-", "_")
    if name.startswith("no_"):
        if joined:
            raise InputError(f"{flag(name)} takes no value; leave out ={joined[0]}")
        return name.removeprefix("no_"), "false", before + after
    if joined:
        return name, joined[0], before + after
    if after and not after[0].startswith("--"):
        return name, after[0], before + after[1:]
    return name, "true", before + after
