"""Every world with every learner, and thousands of random keys."""

import random
import re

import pytest
from textual import events
from textual.keys import key_to_character

from gridtui import catalog
from gridtui.draw.canvas import Surface
from gridtui.draw.palette import palette_for
from gridtui.engine.learner import built_in
from gridtui.tui.allowance import KIOSK, OWNER
from tests.support.runs import views_and_charts
from tests.support.screen import in_event_loop, viewing

LOOKS = [
    (80, 24, palette_for("256", "dark", False)),
    (80, 24, palette_for("none", "dark", True)),
    (200, 60, palette_for("truecolor", "light", False)),
    (60, 20, palette_for("16", "dark", False)),
]


def check_whole(screen, width, height, palette):
    canvas = screen.render_canvas(Surface(width, height, palette))
    text = str(canvas)
    assert {len(row) for row in canvas.chars + canvas.inks} == {width}
    is_planner = screen.frame.setup.algorithm.name in catalog.PLANNERS
    counts = [r"Sweep \d"] if is_planner else [r"Episode \d", r"Step \d", "seed 0"]
    assert re.search(".*".join(["paused", *counts, "q quit"]), text, re.DOTALL), text
    if palette.ascii:
        assert text.isascii() and text.count("?") == 1, text  # the one in "? help"
    elif width >= 80:
        assert not re.search(r"(?<! )…|…(?! )", text), text  # nothing was cut short


@pytest.mark.parametrize("world", catalog.WORLDS)
@in_event_loop
async def test_every_learner_view_and_chart_is_drawn_whole(world):
    turn = catalog.WORLDS.index(world)
    async with viewing(world, options={"max_steps": 150}) as viewer:
        session = viewer.session
        for algo in catalog.ALGORITHMS:
            session.request = session.request._replace(algorithms=[built_in(algo)])
            session.switch(built_in(algo))
            await viewer.press("e", "e", "n", "n")
            check_whole(viewer.app.top, *LOOKS[0])
            for view, chart in views_and_charts(viewer.frame):
                session.choose(view=view, chart=chart)
                turn += 1
                check_whole(viewer.app.top, *LOOKS[max(turn % 7 - 3, 0)])
            await viewer.press("e", "i")
            check_whole(viewer.app.top, *LOOKS[0])
            await viewer.press("i")


KEYS = [
    *"nnnbbeegrRawpvvVccCfisdxtmlhjkKLuy0123456789",
    *("space", "enter", "escape", "backspace", "pageup", "pagedown", "home", "tab"),
    *("up", "down", "left", "right") * 3,
    *("plus", "minus", "number_sign", "full_stop", "question_mark", "ctrl+p", "é"),
]
SIZES = [(80, 24), (60, 20), (200, 60), (61, 50), (170, 21), (30, 8), (1, 1), (79, 23)]


@pytest.mark.parametrize("seed", range(4))
@in_event_loop
async def test_random_keys_and_sizes_crash_nothing(folder, seed):
    rng, screens = random.Random(seed), set()
    allowance = (KIOSK if seed % 2 else OWNER._replace(band_runs=10, band_episodes=5))._replace(
        last_episode=9, rest=0
    )
    async with viewing(rng.choice(catalog.WORLDS), allowance=allowance, ascii=seed == 1) as viewer:
        for turn in range(1200):
            if turn % 100 == 0 and turn >= 800:
                viewer.session.give_up_edits()
                viewer.session.begin_lesson(rng.choice(catalog.LESSONS))
                viewer.session.lesson.open(rng.randrange(6))
                await viewer.app.action_scene(0)
            if rng.random() < 0.1:
                kind = rng.choice(
                    [events.MouseDown] * 3 + [events.MouseScrollUp, events.MouseScrollDown]
                )
                x, y = rng.randrange(80), rng.randrange(23)  # not on the last row, which could quit
                await viewer.app.on_event(kind(None, x, y, 0, 0, 1, False, False, False, x, y))
            key = rng.choice(KEYS)
            await viewer.app.on_event(events.Key(key, key_to_character(key)))
            if player := viewer.app.top.player:
                player.end_jumps()
            screen = viewer.app.top
            screens.add(type(screen).__name__)
            width, height = rng.choice(SIZES)
            canvas = screen.render_canvas(Surface(width, height, viewer.app.palette))
            assert {len(row) for row in canvas.chars} == {width}
            if turn % 200 == 0:
                await viewer.pilot.resize_terminal(width, height)
    assert len(screens) >= 8
    assert seed % 2 == 0 or not list(folder.iterdir())
