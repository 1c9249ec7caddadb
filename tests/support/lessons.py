"""Lessons, rehearsed once for all the tests that only read them."""

from contextlib import asynccontextmanager
from functools import cache

from gridtui.lessons.reading import load_lesson, parse_lesson
from gridtui.lessons.rehearsal import Rehearsal
from tests.support.screen import viewing


def rehearsed(lesson):
    rehearsal = Rehearsal(lesson)
    rehearsal.shot(len(lesson.scenes) - 1)
    return rehearsal


@cache
def built_in_lesson(name):
    return rehearsed(load_lesson(name))


def lesson_source(*scenes, top='world = "windy"'):
    """Each scene's keys are separated by semicolons."""
    tables = "".join("\n[[scenes]]\n" + scene.replace("; ", "\n") for scene in scenes)
    return f"version = 1\n{top}\n{tables}\n"


def written_lesson(*scenes, **top):
    return rehearsed(parse_lesson(lesson_source(*scenes, **top), "mine.toml"))


@asynccontextmanager
async def taking(rehearsal, **request):
    async with viewing(rehearsal=rehearsal, first_screen="lesson", **request) as viewer:
        yield viewer


def caption_on(viewer):
    rows = [row[2:] for row in viewer.text.splitlines()[1:8] if row.startswith(("┃ ", "| "))]
    return " ".join(rows).strip()
