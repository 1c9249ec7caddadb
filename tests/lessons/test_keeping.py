"""What is kept with k and K replays exactly, and is not lost."""

import random
from pathlib import Path

import numpy as np
import pytest

from gridtui import catalog
from gridtui.lessons.reading import load_lesson, parse_lesson
from gridtui.timeline.phrases import as_text
from gridtui.tui.allowance import KIOSK, OWNER
from gridtui.worlds import MapOptions, load_world
from tests.support.lessons import caption_on, rehearsed, taking
from tests.support.runs import cli, mine
from tests.support.screen import in_event_loop, viewing
from tests.support.terminal import Terminal

VERSION_1 = Path(__file__).with_name("version-1")
DEEDS = [
    *("n", "n n n", "b", "b b b", "e", "pageup", "pagedown", "v", "c", "p", "up", "tab", "r", "R"),
    *("1", "2", "3", "4", "5", "s right s", "s down left s", "s up right s", "s up up right s"),
    *("x right number_sign x", "x down h x", "x left s x", "x plus x", "x l x", "x k x", "x u x"),
    *("x up r 3 enter escape escape", "d right up right d", "d left d", "u enter u", "u g u"),
    *("t n e k enter t", "x l ctrl+k enter u x", "u enter ctrl+k enter u"),
]


def assert_same_moment(kept, replayed):
    assert (kept.position, kept.is_opening) == (replayed.position, replayed.is_opening)
    assert np.array_equal(kept.known.written, replayed.known.written, equal_nan=True)
    assert np.array_equal(kept.greedy, replayed.greedy)
    assert kept.stage.layout == replayed.stage.layout
    assert np.array_equal(kept.stage.dynamics.reward, replayed.stage.dynamics.reward)
    assert kept.setup.task_gamma == replayed.setup.task_gamma
    assert [one[:2] for one in kept.past.script] == [one[:2] for one in replayed.past.script]


def assert_it_replays(reel):
    rehearsal = rehearsed(parse_lesson(reel.text, "kept.toml"))
    for index, scene in enumerate(reel.scenes):
        shot = rehearsal.shot(index)
        assert not shot.differs and shot.titles == [lane.title for lane in scene.lanes]
        assert shot.shown.view == scene.shown.view_for(shot.frames[0])
        for lane, frame in zip(scene.lanes, shot.frames, strict=True):
            assert_same_moment(lane.frame, frame)


@pytest.mark.parametrize(
    "world", ["windy", "maze", "blocking-maze", "corners", "book-grid", "random-walk", "noisy-grid"]
)
@in_event_loop
async def test_whatever_is_done_between_scenes_replays_exactly(world):
    rng = random.Random(world)
    async with viewing(world, options={"max_steps": 30}) as viewer:
        for _ in range(8):
            for deed in rng.choices(DEEDS, k=8):
                await viewer.press(*deed.split())
                while len(viewer.app.screen_stack) > 1:  # a refusal may have left it elsewhere
                    await viewer.app.pop_screen()
            await viewer.press("k", "enter")
        assert len(viewer.session.reel.scenes) >= 8
        assert_it_replays(viewer.session.reel)


@in_event_loop
async def test_a_scene_without_a_caption_is_the_screen_that_was_kept(folder):
    async with viewing("cliff", step=900) as viewer:
        await viewer.press("v", "c", "down", "tab")
        kept = viewer.text.splitlines()
        await viewer.press("k", "enter", "K")
        assert "cliff-lesson.toml" in viewer.text
        await viewer.press("enter")
        assert "gridtui lesson cliff-lesson.toml" in viewer.text
        await viewer.press("K", "enter")
        assert "Overwrite" not in viewer.text
    assert len(Path("cliff-lesson.toml").read_text().splitlines()) < 25
    async with taking(rehearsed(load_lesson("cliff-lesson.toml"))) as viewer:
        played = viewer.text.splitlines()
    assert [row[:52] for row in played[1:-4]] == [row[:52] for row in kept[1:-4]]


@in_event_loop
async def test_a_lesson_holds_its_world_and_no_path(folder):
    path = folder / mine("%%%%%\n%P o%\n%%%%%\n", "secret/My Map.txt")
    options = MapOptions.checked("%=# P=S o=G", None, None, "frozen-lake")
    async with viewing(load_world(path, options), "q-learning", step=40) as viewer:
        await viewer.press("k", "enter")
        path.unlink()
        assert "secret" not in viewer.session.reel.text
        assert_it_replays(viewer.session.reel)


@pytest.mark.parametrize(
    "caption",
    ['[bold red]x[/] "q" \\n', "{step} {{ {0.__class__} }", "=1+1 # 日本語", "'''" + "word " * 90],
)
@in_event_loop
async def test_a_caption_stays_text(caption):
    async with viewing() as viewer:
        await viewer.press("k")
        await viewer.type(caption + "\x1b")
        rehearsal = rehearsed(parse_lesson(viewer.session.reel.text, "kept.toml"))
    assert as_text(rehearsal.shot(0).shown.slide.caption[0]) == caption.strip()
    async with taking(rehearsal) as viewer:
        assert caption_on(viewer) == caption.strip()


@in_event_loop
async def test_scenes_can_be_removed_brought_back_and_recaptioned():
    async with viewing() as viewer:
        for caption in "abc":
            await viewer.press("n", "k", caption, "enter")
        await viewer.press("L", "left", "x", "x", "u", "c", "z", "enter")
        reel = viewer.session.reel
        assert [(one.caption, one.lanes[0].frame.step) for one in reel.scenes] == [
            ("z", 1),
            ("c", 3),
        ]
        await viewer.press("x", "x", "x", "c", "K")
        assert "No scene is kept" in viewer.text and not reel.is_unsaved


@in_event_loop
async def test_unsaved_scenes_outlast_another_world_and_are_asked_about(folder):
    async with viewing() as viewer:
        await viewer.press("k", "enter", "w", "down", "enter", "k", "enter", "q")
        assert "lose your unsaved scenes?" in viewer.text
        await viewer.press("n", "K", "enter")
        assert viewer.app.last_words() == ""
    worlds = [one.runs[0].setup.world.name for one in load_lesson("windy-lesson.toml").scenes]
    assert worlds == ["windy", "maze"]


def test_a_lost_connection_rescues_the_scenes_and_the_next_start_says_so(folder):
    with Terminal("maze", "--step", "7") as terminal:
        terminal.wait_for("Step 7")
        terminal.press("k", "precious", "enter")
        terminal.wait_for("Kept as scene 1")
        terminal.hang_up()
        terminal.process.wait()
    assert load_lesson("maze-lesson-recovered.toml").scenes[0].keys.caption == "precious"
    assert cli("maze", "--out", "next.svg").exit_code == 0
    assert "maze-lesson-recovered.toml" in Path("next.svg").read_text()


@pytest.mark.parametrize(
    ("learner", "allowance", "says"),
    [("plain-q.py", OWNER, "never runs anyone's code"), ("sarsa", KIOSK, "q quit")],
)
@in_event_loop
async def test_neither_code_nor_a_visitors_scene_is_kept(cases, learner, allowance, says):
    async with viewing("windy", learner, allowance=allowance) as viewer:
        await viewer.press("k")
        assert says in viewer.text
        await viewer.press("enter")
        assert not viewer.session.reel.scenes


@pytest.mark.parametrize("name", ["demo.toml", "every-learner-and-world.toml"])
def test_a_lesson_of_version_1_replays_as_it_was_kept(name):
    """Never rewrite these files: users have others like them."""
    rehearsal = rehearsed(load_lesson(str(VERSION_1 / name)))
    scenes = rehearsal.lesson.scenes
    assert all(scene.keys.check for scene in scenes)
    assert [at + 1 for at in range(len(scenes)) if rehearsal.shot(at).differs] == []


def test_every_learner_and_world_is_pinned():
    scenes = load_lesson(str(VERSION_1 / "every-learner-and-world.toml")).scenes
    setups = [scene.runs[0].setup for scene in scenes]
    assert {setup.algorithm.name for setup in setups} == set(catalog.ALGORITHMS)
    assert {setup.world.name for setup in setups} == set(catalog.WORLDS)


def test_a_replay_that_differs_says_so(folder):
    mine((VERSION_1 / "demo.toml").read_text().replace("seed = 0", "seed = 1"), "demo.toml")
    result = cli("lesson", "demo.toml", "--out", "one.svg")
    assert "scene 1: the replay differs" in result.stderr
    assert "This replay differs" in Path("one.svg").read_text()
