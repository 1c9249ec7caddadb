"""Lessons: how soon a scene is on screen, and what a film costs."""

from pathlib import Path
from tempfile import TemporaryDirectory

from gridtui import catalog
from gridtui.lessons.reading import load_lesson
from tests.benchmarks.measure import command, latency, report
from tests.support.lessons import lesson_source
from tests.support.terminal import Terminal

READING_SECONDS = 1  # far less than any caption takes


def opening_times(name, reading_seconds):
    """Until the first frame; and for each later scene, from the key."""
    scenes = load_lesson(name).scenes
    with Terminal("lesson", name, "--paused") as terminal:
        terminal.wait_for("Scene 1 of", timeout=300)
        first, later = terminal.arrived_at - terminal.began, []
        for number, left in enumerate(scenes[:-1], 2):
            terminal.run_for(reading_seconds)
            keys = ["pagedown"] * (2 if left.question else 1)
            later.append(latency(terminal, keys, f"Scene {number} of"))
    return first, later


def first_frame():
    with Terminal("windy", "--paused") as terminal:
        terminal.wait_for("Episode")
        return terminal.arrived_at - terminal.began


def built_in(folder):
    firsts, read = zip(
        *(opening_times(one, READING_SECONDS) for one in catalog.LESSONS), strict=True
    )
    hurried = [opening_times(name, 0)[1] for name in catalog.LESSONS]
    usual = sorted(first_frame() for _ in range(5))[2]
    report("first scene, slowest of nine, against windy's first frame", max(firsts) / usual, "×")
    report("slowest scene, after a second on each", max(map(max, read)), "s", most=0.3)
    report("  with no pause at all", max(map(max, hurried)), "s", most=0.3)

    film = folder / "film.gif"
    films = [
        (command("lesson", one, "--out", film)[0], film.stat().st_size) for one in catalog.LESSONS
    ]
    report("slowest GIF", max(seconds for seconds, _ in films), "s", most=10)
    report("largest GIF", max(size for _, size in films) / 1e6, "MB", most=2)


def long_demo(folder):
    steps = range(500_000, 10_000_001, 500_000)
    (path := folder / "long.toml").write_text(lesson_source(*(f"step = {one}" for one in steps)))
    first, later = opening_times(str(path), 0)
    report("a file of 20 scenes, to step 10 million: it opens", first, "s")
    report("  its slowest scene", max(later), "s", most=0.3)


def main():
    with TemporaryDirectory() as folder:
        built_in(Path(folder))
        long_demo(Path(folder))
