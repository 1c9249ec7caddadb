"""`lesson`: a file is replayed whole before it is shown, so that no fault waits for the lecture."""

import shlex

from gridtui import catalog
from gridtui.cli.options import Given
from gridtui.cli.printing import progress_bar, tell
from gridtui.cli.watching import checked_for_the_screen, colours_in, show
from gridtui.engine import compiler
from gridtui.errors import InputError, nearest
from gridtui.lessons.reading import Lesson, load_lesson
from gridtui.lessons.rehearsal import Rehearsal
from gridtui.tui.allowance import KIOSK, OWNER, Allowance
from gridtui.tui.request import Request
from gridtui.words import count
from gridtui.worlds import load_world


def play_lesson(given: Given) -> None:
    name, allowance = given["name"], KIOSK if given["kiosk"] else OWNER
    given = checked_for_the_screen(given)
    _check_options(given)
    looks = {"allowance": allowance, "paused": given["paused"], **colours_in(given)}
    if name is None:
        gallery = Request(load_world(catalog.WORLDS[0]), first_screen="gallery", **looks)
        show(gallery, given, instead="gridtui list names the lessons")
        return

    lesson, scene = load_lesson(name), given["scene"] or 1
    if scene > len(lesson.scenes):
        has = count(len(lesson.scenes), "scene")
        raise InputError(
            f"--scene {scene}: {name} has {has}; give one from 1 to {len(lesson.scenes)}"
        )
    world, rehearsal = load_world(catalog.WORLDS[0]), _rehearsed(lesson, allowance)
    request = Request(world, rehearsal=rehearsal, scene=scene, first_screen="lesson", **looks)
    show(request, given, f"for a film, use gridtui lesson {shlex.quote(name)} --out lesson.gif")


def _check_options(given: Given) -> None:
    name = given["name"]
    for option in ("out", "scene"):
        if given[option] is not None and name is None:
            raise InputError(
                f"--{option} needs a lesson; name one first, as in gridtui lesson cliff"
            )
    if given["answer"] and not str(given["out"]).lower().endswith((".svg", ".png")):
        raise InputError("--answer is for a picture of one question; add --out with .svg or .png")
    if given["kiosk"] and name is not None and name not in catalog.LESSONS:
        fix = nearest(name, catalog.LESSONS, "see gridtui list")
        raise InputError(f"{name} is not built in, and --kiosk opens no files; {fix}")


def _rehearsed(lesson: Lesson, allowance: Allowance) -> Rehearsal:
    rehearsal = Rehearsal(lesson, allowance.compiling, allowance.checkpoint_bytes)
    if lesson.is_built_in:  # it has no faults, and each scene is quickly made
        return rehearsal
    try:
        with progress_bar("Replaying") as progress:
            rehearsal.shot(len(lesson.scenes) - 1, progress)
    except BaseException:
        compiler.stop_children()
        raise
    for index in range(len(lesson.scenes)):
        if rehearsal.shot(index).differs:
            tell(
                f"{lesson.name}: scene {index + 1}: the replay differs from the run that was kept; "
                "if you changed the scene or its run on purpose, take out its check line"
            )
    return rehearsal
