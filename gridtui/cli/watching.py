"""`watch` and `race`: checks the request, then hands over to the screen."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from gridtui import catalog
from gridtui.cli.loading import world_in
from gridtui.cli.options import Given, as_list, settings_in, variations_given
from gridtui.cli.printing import progress_bar, tell
from gridtui.cli.visitors import visitors_wishes
from gridtui.detecting import detect_ascii, detect_colours
from gridtui.engine.setup import (
    check_used,
    configure,
    load_algorithm,
    opening_algorithm,
    with_own_parsed,
)
from gridtui.errors import InputError, nearest
from gridtui.settings import POLICY, flag
from gridtui.tui.allowance import KIOSK, OWNER
from gridtui.tui.request import FirstScreen, Request


def open_screen(given: Given, names: Sequence[str], racing: bool) -> None:
    allowance = KIOSK if given["kiosk"] else OWNER
    if given["out"] is not None and not given["world"]:
        raise InputError("--out needs a world to draw, as in gridtui windy --out windy.png")
    given = checked_for_the_screen(given)
    if given["kiosk"]:
        _check_built_in(given, names)
    world = world_in(given, otherwise=catalog.WORLDS[0])
    if racing:
        from gridtui.cli.racing import racers_for, shared_by

        racers = racers_for(world, names, variations_given(given))
        algorithms, options = [racer.algorithm for racer in racers], shared_by(racers)
    else:
        racers, options = [], settings_in(given)
        algorithms = [load_algorithm(names[0]) if names else opening_algorithm(world, options)]
        check_used(options, algorithms, flag)
        options = dict(with_own_parsed(options, algorithms[0], flag))
        configure(world, algorithms[0], options).task.check()
    if (given["episode"] or 1) > allowance.last_episode:
        raise InputError(f"--episode must be from 1 to {allowance.last_episode:,} under --kiosk")

    first_screen: FirstScreen = "watch" if given["world"] else "gallery"
    request = Request(
        world=world,
        algorithms=algorithms if names or racing else (),
        options=options,
        racers=racers,
        seed=given["seed"],
        first_screen="race" if racing else first_screen,
        view=given["view"] and given["view"].lower(),
        allowance=allowance,
        **looks_in(given),
    )
    show(request, given, instead=f"for a printed report, use gridtui train {world.name}")


def checked_for_the_screen(given: Given) -> Given:
    """With the wishes of a kiosk's visitor."""
    if given["size"] and given["out"] is None:
        raise InputError("--size is for a picture; add --out, or resize the terminal")
    if not given["kiosk"]:
        return given
    if given["out"] is not None:
        raise InputError("--kiosk writes no files; leave out --out or --kiosk")
    return {**given, **visitors_wishes(os.environ.get("SSH_ORIGINAL_COMMAND", ""))}


def show(request: Request, given: Given, instead: str) -> None:
    """`instead` says what to do without a terminal."""
    if given["out"] is not None:
        _take_picture(request, given)
        return
    check_terminal(instead)
    from gridtui.tui.launch import launch

    launch(request, tell)


def _take_picture(request: Request, given: Given) -> None:
    """It looks the same whatever terminal it is made from."""
    from gridtui.pictures.saving import save_picture

    colours = "256" if given["color"] == "auto" else given["color"]
    request = request._replace(colours=colours, ascii=given["ascii"])
    with progress_bar("Drawing") as progress:
        path, size = Path(given["out"]), given["size"] or (80, 24)
        shows_all = save_picture(path, request, size, progress, given.get("answer", False))
    if not shows_all:
        tell(f"{given['out']} shows only a part of the map; a larger --size has room for more")


def looks_in(given: Given) -> Given:
    """The fields of a `Request` that say where to open, and how to draw."""
    if given["episode"] and given["step"]:
        raise InputError("--episode and --step both say where to open; give one of them")
    return {
        **{name: given[name] for name in ("speed", "episode", "step")},
        "paused": given["paused"] or bool(given["step"]),
        **colours_in(given),
    }


def colours_in(given: Given) -> Given:
    return {
        "theme": given["theme"],
        "colours": detect_colours() if given["color"] == "auto" else given["color"],
        "ascii": given["ascii"] or detect_ascii(),
    }


def _check_built_in(given: Given, learners: Sequence[str]) -> None:
    world, names = given["world"], (name for names in learners for name in names.split(","))
    strangers = [name for name in names if name not in catalog.ALGORITHMS]
    strangers += [name for name in as_list(given["policy"] or []) if name not in POLICY.choices]
    if world and world not in catalog.WORLDS:
        strangers.append(world)
    if strangers:
        fix = nearest(strangers[0], catalog.WORLDS + catalog.ALGORITHMS, "see gridtui list")
        raise InputError(f"{strangers[0]} is not built in, and --kiosk opens no files; {fix}")


def check_terminal(instead: str) -> None:
    if not (os.isatty(0) and sys.stdout.isatty()):
        raise InputError(f"watching needs a terminal (over SSH, add -t); {instead}")
    if os.environ.get("TERM", "").lower() in ("dumb", "unknown"):
        raise InputError(f"TERM={os.environ['TERM']} cannot draw a screen; {instead}")
