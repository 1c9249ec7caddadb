"""The world that a command line names."""

import shlex

import click

from gridtui.cli.options import Given, as_list
from gridtui.errors import InputError
from gridtui.settings import RULES, flag
from gridtui.worlds import MapOptions, World, load_world
from gridtui.worlds.reading import NeedsOptions

_FLAGS = ("--legend", "--start", "--goal", "--like")


def world_in(given: Given, otherwise: str = "") -> World:
    legend = " ".join(given["legend"]) if given["legend"] else None
    options = MapOptions.checked(legend, given["start"], given["goal"], given["like"], "--")
    if options.as_text() and not given["world"]:
        raise InputError(f"{options.as_flags()[0]} needs a map; name its file first")
    if given["gamma"] is not None:
        options = options._replace(gamma=max(as_list(given["gamma"])))
    # Of several values, the first. The others make worlds of their own from this one.
    rules = {name: as_list(given[name])[0] for name in RULES if given[name] is not None}
    if rules and not given["world"]:
        raise InputError(f"{flag(next(iter(rules)))} needs a world; name one first")
    options = options._replace(rules=rules)
    try:
        return load_world(given["world"] or otherwise, options)
    except NeedsOptions as error:
        command = shlex.join(["gridtui", *_other_arguments(), *error.options.as_flags()])
        raise InputError(f"{error.cause}. As a guess, try: {command}") from None


def _other_arguments() -> list[str]:
    """The command as it was typed, less the options for the map."""
    typed, kept = iter(click.get_current_context().meta["typed"]), []
    for word in typed:
        if word in _FLAGS:
            next(typed, None)
        elif word.partition("=")[0] not in _FLAGS:
            kept.append(word)
    return kept
