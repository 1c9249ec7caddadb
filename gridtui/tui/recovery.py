"""Edits and scenes that were neither saved nor given up go to a file, however gridtui ends."""

import os
import shlex
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path

import platformdirs

from gridtui.words import plain
from gridtui.worlds import World
from gridtui.worlds.names import lesson_name, policy_name, recovery_name


def rescue(world: World) -> str:
    """Returns what to tell the user."""
    from gridtui.worlds.saving import world_text

    if path := _written(world_text(world), world.name, ".toml"):
        return plain(f"your unsaved edits are in {path}. To go on: {_command(path, world)}")
    rows = " ".join(world.layouts[0].rows)
    return f"your unsaved edits could not be written anywhere. The map's rows are: {rows}"


def rescue_policy(text: str, world: World) -> str:
    if path := _written(text, policy_name(world.name), ".txt"):
        return plain(f"the policy that you drew is in {path}, for --policy.")
    return f"the policy that you drew could not be written anywhere. It is: {plain(text)}"


def rescue_scenes(text: str, world_name: str) -> str:
    if path := _written(text, lesson_name(world_name), ".toml"):
        command = shlex.join(["gridtui", "lesson", str(path)])
        return plain(f"the scenes that you kept are in {path}. To play them: {command}")
    return f"the scenes that you kept could not be written anywhere. They are: {plain(text)}"


def _written(text: str, name: str, suffix: str) -> Path | None:
    from gridtui.worlds.saving import rescue_text

    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            return rescue_text(text, folder, name, suffix)
    return None


def earlier_rescue(world: World) -> str:
    """After a lost connection, nobody was there to be told."""
    told = {"Edits": _rescued_from(world.name), "Scenes": _rescued_from(lesson_name(world.name))}
    return " ".join(
        f"{what} that you did not save are in {told[what]}." for what in told if told[what]
    )


def _rescued_from(name: str) -> str:
    for folder in _folders():
        names = (folder / recovery_name(name, number) for number in count(1))
        found = list(takewhile(os.path.lexists, names))
        if found and Path(name).name not in [path.name for path in found]:
            earlier = f", and {len(found) - 1} more beside it" if len(found) > 1 else ""
            return f"{found[-1]}{earlier}"
    return ""


def _folders() -> list[Path]:
    return [Path(), Path(platformdirs.user_state_dir("gridtui"))]


def _command(path: Path, world: World) -> str:
    needs_discount = world.obstacle and world.asked_gamma == 1
    return shlex.join(["gridtui", str(path), *(["--gamma", "0.9"] if needs_discount else [])])
