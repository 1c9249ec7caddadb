"""`--out`: the screen as a file."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from gridtui.draw.canvas import Canvas
from gridtui.draw.palette import DARK, Ink
from gridtui.pictures.camera import Camera
from gridtui.pictures.cells import boxes_of
from gridtui.pictures.raster import image_of
from gridtui.pictures.vector import svg_of
from gridtui.tui.request import Request
from gridtui.worlds import load_world
from tests.support.runs import cli, drawn, mine
from tests.support.screen import in_event_loop, viewing


def rows_of(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(row.itertext()) for row in texts]


def saved(*arguments, out):
    result = cli(*arguments, "--out", out)
    assert result.exit_code == 0, result.output
    return Path(out)


@in_event_loop
async def test_a_picture_has_just_what_the_screen_has(folder):
    async with viewing("cliff", step=300, size=(120, 36)) as viewer:
        await viewer.press("v")
        canvas = viewer.app.paint()
    arguments = "cliff", "--step", 300, "--view", "Values", "--size", "120X36"
    svg = saved(*arguments, out="a.svg").read_text("utf-8")
    words = (["" if boxes_of(char) else char for char in row] for row in canvas.chars)
    assert ["".join(row.split()) for row in rows_of(svg)] == [
        "".join(row).replace(" ", "") for row in words
    ]
    with Image.open(saved(*arguments, out="a.PNG")) as png:
        assert png.size == (1216, 736) and png.tobytes() == image_of(canvas).tobytes()


def test_a_race_is_drawn_in_the_view_asked_for_whatever_the_terminal(folder, monkeypatch):
    arguments = "race", "cliff", "--episode", 3, "--view", "visits"
    svg = saved(*arguments, out="a.svg").read_text("utf-8")
    assert "race: visits" in rows_of(svg)[0]
    assert any(row.count("visits") == 2 for row in rows_of(svg))  # a key under each map
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("LC_ALL", "C")
    assert saved(*arguments, out="b.svg").read_text("utf-8") == svg


def test_text_stays_text_and_each_phrase_has_its_own_column():
    canvas = Canvas(40, 1, DARK)
    canvas.put(2, 0, "迷路 <script>&amp;  x", DARK.text)
    svg = svg_of(canvas)
    assert rows_of(svg)[0].rstrip() == "迷路 <script>&amp;  x"
    assert f'<tspan x="{10 * canvas.chars[0].index("x")}"' in svg


def test_lines_and_bars_fill_their_cells_to_the_pixel():
    canvas = Canvas(3, 1, DARK)
    canvas.put(0, 0, "━━▄", Ink("#ff0000", "#0000ff"))
    image, red, blue = image_of(canvas), (255, 0, 0), (0, 0, 255)
    assert {image.getpixel((8 + x, 18)) for x in range(30)} == {red}
    assert [image.getpixel((33, 8 + y)) for y in range(20)] == [blue] * 10 + [red] * 10


def test_a_film_plays_at_the_speed_asked_for_by_its_own_clock():
    camera = Camera(Request(load_world("maze"), speed=10, step=100), (80, 24))
    film = camera.film()
    for step in 100, 102, 105, 107, 110:
        assert f"Step {step}\n" in str(next(film).canvas)


def test_a_film_ends_with_a_planner_and_rests_on_its_last_frame(folder):
    with Image.open(saved("corners", out="a.gif")) as gif:
        first, frames = gif.convert("RGB"), gif.n_frames
        gif.seek(frames - 1)
        assert 2 < frames < 100 and gif.info["duration"] == 2000
        assert gif.convert("RGB").tobytes() != first.tobytes()


def test_a_map_that_does_not_fit_is_told_of(folder):
    for size, is_told in ("60x20", True), ("120x36", False):
        for command in ["four-rooms"], ["race", "four-rooms"]:
            told = cli(*command, "--size", size, "--out", "a.svg").stderr
            assert ("only a part of the map" in told) is is_told


def test_a_picture_waits_for_a_large_worlds_exact_answer():
    world = drawn(" ".join(["S" + "." * 29, *["." * 30] * 28, "." * 29 + "G"]))
    assert "58 steps" in str(Camera(Request(world), (80, 24)).still())


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("windy --out a.jpg", "use .svg or .png"),
        ("windy --out missing/a.svg", "cannot be written"),
        ("windy --out a.svg --size 10x5", "from 60x20 to 400x120, not 10x5"),
        ("--out a.svg", "needs a world"),
        ("windy --size 80x24", "add --out"),
        ("windy --out a.svg --view valeus", "did you mean values?"),
        ("windy --out a.svg --kiosk", "--kiosk writes no files"),
        ("windy --out a.gif --speed max", "--speed is too high"),
        ("windy --out a.gif --size 400x120", "too large for a film"),
        ("race windy --algo sarsa --alpha .1,.2,.3,.4,.5 --out a.svg", "at least 100x20"),
        ("corners --episode 5000 --out a.svg", "There is no sweep 5,000"),
        ("windy --algo mine.py --step 9 --out a.svg", "ZeroDivisionError"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_an_earlier_picture_alone(folder, arguments, says):
    mine("def learn(memory, settings, move, rng):\n    1 / 0\n")
    Path("a.svg").write_text("earlier")
    result = cli(*arguments.split())
    assert result.exit_code == 2 and says in " ".join(result.stderr.split())
    assert Path("a.svg").read_text() == "earlier" and not list(folder.glob(".gridtui*"))
