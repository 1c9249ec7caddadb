"""Lesson files as people write them, and as they get them wrong."""

import random
import re
from pathlib import Path

import pytest
from PIL import Image

from gridtui import catalog
from gridtui.draw.slide import EVERY_PART, TERMS
from gridtui.errors import InputError
from gridtui.lessons.captions import FACTS
from gridtui.lessons.reading import load_lesson, parse_lesson
from gridtui.lessons.spec import ChangeKeys, LessonKeys, RunKeys, SceneKeys
from gridtui.settings import ADJUSTABLE
from gridtui.timeline.phrases import as_text
from tests.support.lessons import lesson_source, rehearsed, written_lesson
from tests.support.runs import cli, mine

ROOT = Path(__file__).parents[2]


def caption_of(rehearsal, index=-1):
    shot = rehearsal.shot(index % len(rehearsal.lesson.scenes))
    return as_text(shot.shown.slide.caption[0])


def test_facts_are_those_worked_out_by_hand():
    top = 'worlds.a = {map = "S.G", gamma = 0.5, tiles.G.reward = 8}\nruns.q-learning.alpha = 0.25'
    facts = {
        **{"step": 4, "episode": 2, "from": "(0,1)", "move": "→", "to": "(0,2)", "reward": 8},
        **{"old": 2, "future": 0, "target": 8, "new": 3.5, "changed": 1, "steps": 2, "return": 3},
        **{"value 0,1": 3.5, "value S right": -0.1875, "true S": 3, "true 0,1 <": 0.5},
        **{"visits S": 2, "best 0,1": "→", "best S": "↑ or ↓ or ←", "pays G": 8, "pays S": -1},
        **{"first-steps": 2, "mean-return": 3, "best-path": 2, "learned": 2, "alpha": 0.25},
    }
    caption = "|".join(f"{{{fact}}}" for fact in facts)
    rehearsal = written_lesson(f'changes = [{{drive = ">> >>"}}]; caption = "{caption}"', top=top)
    assert caption_of(rehearsal).replace("−", "-").split("|") == list(map(str, facts.values()))


def test_braces_that_hold_no_fact_are_text():
    rehearsal = written_lesson('caption = "{S, A} {{step}} {} {step}"')
    assert caption_of(rehearsal) == "{S, A} {step} {} 0"


@pytest.mark.parametrize(
    ("scene", "says"),
    [
        ("stp = 3", "unknown key stp; did you mean step?"),
        ('step = "late"', "step has a wrong value; give a whole number from 0 to 10,000,000"),
        ("step = 10_000_001", "step has a wrong value"),
        ("episode = 0", "episode has a wrong value"),
        ("step = 1; episode = 2", "both step and episode"),
        ("step = = 1", "not valid TOML"),
        ('run = "mine.py"', "there is no run mine.py"),
        ('race = ["sarsa", "td"]', "mixes prediction with control"),
        ('race = ["sarsa", "value-iteration"]', "a planner"),
        ('run = "value-iteration"; step = 500', "there is no sweep 500"),
        ('run = "value-iteration"; changes = [{drive = ">"}]', "no agent to drive"),
        ('view = "true"', "no view true"),
        ('point = "7,0"', "outside the map"),
        ('point = "futur"', "did you mean future?"),
        ('point = "future"', "no value was updated"),
        ('step = 1; point = "trace"', "has no trace"),
        ('caption = "{vaule 1,1}"', "did you mean value?"),
        ('caption = "{value}"', "takes a cell"),
        ('caption = "{path}"', "does not reach the goal"),
        ('caption = "{mean-steps}"', "has none at this moment"),
        ('ask = "value S"', "is on screen already"),
        ('step = 1; ask = "move"; choices = [1, 2]', "choices are for a number"),
        ('step = 1; ask = "new"; choices = [1, 1.00001]', "read alike"),
        ('race = ["sarsa"]', "a list of 2 to 6"),
        ('caption = "a"; stress = "b"', 'stress has "b"'),
        ("changes = [{rewards = {G = inf}}]", "a table, each value a number"),
        ('run = "dyna-q"; changes = [{planning = 1000}]; step = 100_001', "up to step 100,000"),
        ('caption = "{path of mc}"', "no run mc has been shown"),
        ('caption = "{lambda}"', "Sarsa has no such setting"),
        (f'caption = "{"x" * 501}"', "over 500 characters"),
        ('ask = "alpha"', "is no question"),
        ('step = 2000; ask = "leader"', "only a race has a leader"),
        ('answer = "So."', "no question"),
        ('changes = [{drive = "9"}]', 'change 1: "9" is not a move'),
        ("changes = [{alpha = 2}]", "alpha must be a number from 0 to 1"),
        ("changes = [{initial_q = 2}]", "cannot change during a run"),
        ("changes = [{wind = [1]}]", "wind has 1 values"),
        ('changes = [{tiles = {"3,0" = "#"}}]', "no floor to start on"),
        ('changes = [{tiles = {"1,1" = "?"}}]', "is not a tile"),
        ('changes = [{thin_walls = ["0,9 right"]}]', "no place for a thin wall"),
        ("changes = [{step = 9, alpha = 1}, {step = 3, alpha = 0}]", "change 2: this run has been"),
        (f'changes = [{{drive = "{">" * 10_001}"}}]', "10,000 changes"),
        ('run = "td"; changes = [{policy = "/etc/passwd"}]', "policy must be random, optimal, or"),
    ],
)
def test_a_fault_names_its_scene(folder, scene, says):
    result = cli("lesson", mine(lesson_source("", scene), "mine.toml"), "--out", "x.svg")
    assert result.exit_code == 2 and result.stderr.startswith("gridtui: mine.toml: scene 2: ")
    assert says in result.stderr and not Path("x.svg").exists()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "not a lesson"),
        ("S..G", "watch it with gridtui mine.toml"),
        ("version = 2\nhologram = true", "newer than this gridtui reads"),
        ("[[scenes]]", "no valid version"),
        ("version = 1", "no scenes"),
        (lesson_source("", top=""), "no world is named"),
        (lesson_source("", top='world = "../x.toml"'), "there is no world"),
        (lesson_source("", top='world = "maze"\nruns.a.algo = "a.py"'), "runs no other code"),
        (lesson_source("", top='worlds.w = {map = "SG", learners = ["a.py"]}'), "not a built-in"),
        (lesson_source('changes = [{drive = "^"}]', top='world = "maze"'), "not offered that move"),
        (lesson_source(*[""] * 201), "scene 201: a lesson may have 200 scenes"),
    ],
)
def test_a_file_that_is_no_lesson_for_us_is_refused(folder, text, says):
    result = cli("lesson", mine(text, "mine.toml"), "--out", "x.svg")
    assert result.exit_code == 2 and says in result.stderr


def test_a_run_that_would_pass_the_limit_is_stopped(monkeypatch):
    monkeypatch.setattr("gridtui.lessons.spec.MOST_STEPS", 1000)
    with pytest.raises(InputError, match="scene 1: this run may go up to step 1,000"):
        written_lesson("episode = 1_000_000")


def test_damage_to_a_file_never_ends_in_a_traceback():
    text, rng, refused = catalog.lesson_file("values").read_text("utf-8"), random.Random(0), 0
    values = list(re.finditer(r"(?m)^[\w.]+ = (?!\"\"\")(.*)", text))
    for _ in range(150):
        start, end = rng.choice(values).span(1)
        other = rng.choice(
            ["0", "-1", "true", '""', "[]", "{}", '"0,0"', "nan", '["new"]', '"move"']
        )
        try:
            rehearsed(parse_lesson(text[:start] + other + text[end:], "mine.toml"))
        except InputError:
            refused += 1
    assert 75 < refused < 150


def test_a_file_from_another_editor_is_the_same_lesson(folder):
    source = lesson_source(
        'run = "q-learning"; episode_end = 2; show = ["chart"]; caption = "{steps}"'
    )
    untidy = "\ufeff" + source.upper().replace("\n", "\r\n\r\n")
    Path("mine.toml").write_bytes(untidy.encode())
    assert caption_of(rehearsed(load_lesson("mine.toml"))) == caption_of(
        rehearsed(parse_lesson(source, "clean.toml"))
    )


def test_list_and_show_cover_lessons(folder):
    assert all(load_lesson(name).teaches in cli("list").stdout for name in ("values", "bias"))
    assert "[[scenes]]" not in cli("show", "cliff").stdout
    assert "[[scenes]]" in cli("show", "bias").stdout
    assert cli("show", "cliff", "--lesson", "--out", "mine.toml").exit_code == 0
    assert load_lesson("mine.toml").title == "The cliff"
    assert "gridtui lesson mine.toml" in cli("mine.toml").stderr


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("valeus", "did you mean values?"),
        ("values --scene 9", "has 8 scenes"),
        ("values --answer", "add --out"),
        ("values --answer --out x.svg", "scene 1 asks none"),
        ("--out x.svg", "needs a lesson"),
        ("mine.toml --kiosk", "opens no files"),
        ("values", "needs a terminal"),
    ],
)
def test_the_command_refuses(folder, arguments, says):
    result = cli("lesson", *arguments.split())
    assert result.exit_code == 2 and says in result.stderr


def test_a_picture_of_a_question_has_no_answer_and_no_keys(folder):
    for name, more in (("asked", []), ("answered", ["--answer"])):
        assert cli("lesson", "values", "--scene", 4, *more, "--out", f"{name}.svg").exit_code == 0
    asked, answered = Path("asked.svg").read_text(), Path("answered.svg").read_text()
    assert ">7.29" in answered and "7.29" not in asked
    assert "Scene 4 of 8" in asked and "quit" not in asked


def test_a_film_has_every_scene_for_long_enough_to_read(folder):
    scenes = f'caption = "{"word " * 20}"', "step = 3; play = true", 'step = 4; ask = "new"'
    assert cli("lesson", mine(lesson_source(*scenes), "a.toml"), "--out", "a.gif").exit_code == 0
    with Image.open("a.gif") as film:
        seconds = [film.seek(at) or film.info["duration"] / 1000 for at in range(film.n_frames)]
    assert seconds[:6] == [5.96, 0.4, 0.4, 0.4, 2, 2] and len(seconds) == 7


def test_every_key_and_fact_is_documented():
    manual = (ROOT / "docs" / "lessons.md").read_text("utf-8")
    kinds = LessonKeys, RunKeys, ChangeKeys, SceneKeys
    keys = [key for kind in kinds for key in kind.__struct_encode_fields__]
    facts = [fact for fact in FACTS if fact.replace("-", "_") not in ADJUSTABLE]
    names = [*keys, *facts, *TERMS, *EVERY_PART, *catalog.LESSONS]
    assert [name for name in names if not re.search(rf"`[\[{{]*{name}\b", manual)] == []
