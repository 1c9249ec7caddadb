"""From a lesson's file to its scenes. All that can be checked without running is checked here."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gridtui import catalog
from gridtui.errors import InputError, nearest
from gridtui.files import read_text
from gridtui.lessons.runs import Cast, NamedRun, blaming
from gridtui.lessons.scenes import PlannedScene, read_scene
from gridtui.lessons.spec import MOST_CELLS, MOST_CHANGES, MOST_SCENES, VERSION, LessonKeys
from gridtui.schema import checked_keys
from gridtui.words import plain
from gridtui.worlds.world_file import is_a_lesson, is_toml, read_keys


class Lesson(NamedTuple):
    name: str
    title: str
    teaches: str
    book: str  # the sections of Sutton & Barto that it goes with
    scenes: Sequence[PlannedScene]

    @property
    def is_built_in(self) -> bool:
        return self.name in catalog.LESSONS


def load_lesson(name: str) -> Lesson:
    """A built-in lesson by its name, or a file by its path."""
    is_file = os.path.lexists(name)
    if name in catalog.LESSONS or (name.lower() in catalog.LESSONS and not is_file):
        return parse_lesson(read_text(catalog.lesson_file(name.lower())), name.lower())
    if not is_file:
        fix = nearest(name, catalog.LESSONS, "check the path, or see gridtui list")
        raise InputError(f"{name}: there is no such lesson or file; {fix}")
    return parse_lesson(read_text(Path(name)), name)


def parse_lesson(text: str, name: str) -> Lesson:
    with blaming(name):
        keys = checked_keys(_of_this_version(_read_toml(text, name)), LessonKeys)
        scenes = _read_scenes(keys)
    title, teaches, book = map(plain, (keys.title, keys.teaches, keys.book))
    return Lesson(name, title, teaches, book, scenes)


def _read_toml(text: str, name: str) -> Mapping[str, object]:
    if not is_a_lesson(text) and not re.search(r"(?im)^\s*version\s*=", text):
        fix = "start one from gridtui show first-steps, or keep scenes with k and K"
        if text.strip() and (not is_toml(text, name) or re.search(r"(?im)^\s*map\s*=", text)):
            fix = f"if it is a world, watch it with gridtui {name}"
        raise InputError(f"this is not a lesson, as it has no version and no scenes; {fix}")
    try:
        return read_keys(text)
    except InputError as error:
        line = re.search(r"at line (\d+)", str(error))
        scene = sum(map(is_a_lesson, text.split("\n")[: int(line[1]) if line else None]))
        if "at end of document" in str(error):
            where = f"in or after scene {scene}" if scene else "before its first scene"
            raise InputError(f"it breaks off {where}; close the last quote or bracket") from None
        raise InputError(f"scene {scene}: {error}" if scene else str(error)) from None


def _of_this_version(keys: Mapping[str, object]) -> Mapping[str, object]:
    """Before all else, since a newer file may have keys that this release does not know."""
    version = keys.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"this lesson has version {version}, which is newer than this gridtui reads "
            f"({VERSION}); upgrade gridtui"
        )
    if type(version) is not int or version < 1:
        raise InputError(f"it has no valid version; put version = {VERSION} on its first line")
    if not (isinstance(scenes := keys.get("scenes"), list) and scenes):
        raise InputError("it has no scenes; begin each with a line that reads [[scenes]]")
    return keys


def _read_scenes(keys: LessonKeys) -> list[PlannedScene]:
    cast, scenes = Cast(keys), list[PlannedScene]()
    seen: dict[str, NamedRun] = {}
    cells = changes = 0
    for number, table in enumerate(keys.scenes, 1):
        with blaming(f"scene {number}"):
            scene = read_scene(table, scenes[-1].runs if scenes else (), cast, seen, keys.show)
            cells += sum(run.setup.world.stages[0].outside for run in scene.runs)
            changes += scene.change_count
            check_size(number, cells, changes)
        scenes.append(scene)
        seen |= {run.name: run for run in scene.runs}
    cast.check_the_rest()
    return scenes


def check_size(scenes: int, cells: int, changes: int) -> None:
    limits = {
        "scenes": (scenes, MOST_SCENES),
        "cells in the maps of all its scenes": (cells, MOST_CELLS),
        "changes and driven moves": (changes, MOST_CHANGES),
    }
    for what, (amount, most) in limits.items():
        if amount > most:
            raise InputError(f"a lesson may have {most:,} {what}; make two lessons")
