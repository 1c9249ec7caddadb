"""A user's file on screen: its settings, what it prints, and reading it again."""

import re

import pytest

from gridtui.engine.variations import contenders
from tests.support.runs import mine
from tests.support.screen import in_event_loop, viewing

TALKING = """
from helper import WORD
DEFAULTS = {"temperature": 0.5, "bonus": 1}

def learn(memory, settings, move, rng):
    memory.q[move.state, move.action] -= settings.bonus
    print(WORD, move.step, "at", settings.temperature, settings.bonus)
"""


@pytest.fixture
def talking(folder):
    mine("WORD = '[bold]hello'", "helper.py")
    return mine(TALKING)


@in_event_loop
async def test_its_own_setting_is_shown_and_can_be_changed_live(talking):
    async with viewing("windy", talking) as viewer:
        assert "temperature 0.5" in viewer.text
        await viewer.press("n")
        await viewer.click("temperature")
        await viewer.press("right", "s", "n")
        assert "hello 2 at 0.6 1" in viewer.text
        await viewer.press("e", "b", "n")
        assert "temperature 0.6" in viewer.text and not viewer.session.player.alarm


@pytest.mark.parametrize("size", [(80, 24), (60, 20), (160, 48)])
@in_event_loop
async def test_the_newest_line_is_shown_with_the_update(talking, size):
    async with viewing("windy", talking, size=size) as viewer:
        await viewer.press("n", "n", "b")
        assert "printed: [bold]hello 1 " in viewer.text and "0 + (−1)" in viewer.text


@in_event_loop
async def test_o_opens_a_page_that_ends_with_the_newest_line(talking):
    async with viewing("windy", talking) as viewer:
        await viewer.press("o")
        assert "Nothing has been printed" in viewer.text
        await viewer.press("o", *"n" * 30, "o")
        assert "hello 30 " in viewer.text.splitlines()[-2] and "hello 1 " not in viewer.text
        await viewer.press("pageup", "up", "down")
        assert "hello 2 " in viewer.text.splitlines()[1]
        await viewer.press("escape")
        assert "Step 30" in viewer.text


@pytest.mark.parametrize("first_screen", ["watch", "race"])
@pytest.mark.parametrize("key", "rR")
@in_event_loop
async def test_a_restart_reads_the_files_again_or_says_why_not(talking, first_screen, key):
    async with viewing("windy", talking, "sarsa", first_screen=first_screen) as viewer:
        mine("WORD = 'again'", "helper.py")
        mine(TALKING.replace('"bonus": 1', '"bonus": 2'))
        await viewer.press(key)
        assert "mine.py has changed" in viewer.text
        for broken in ("WORD = (", "WORD = 1 / 0"):
            mine(broken, "helper.py")
            await viewer.press(key)
            assert "helper.py, line 1: " in viewer.text and "still in use" in viewer.text
        await viewer.press("n", "o")
        assert "again 1 at 0.5 2" in viewer.text
        assert viewer.session.seed == (3 if key == "R" else 0)


@in_event_loop
async def test_settings_that_the_user_chose_outlast_a_new_version(talking):
    async with viewing("windy", talking, options={"bonus": 1}) as viewer:
        await viewer.click("temperature")
        await viewer.press("right", "s")
        mine(TALKING.replace("0.5", "9").replace('"bonus": 1', '"bonus": 2'))
        await viewer.press("r", "n")
        assert "hello 1 at 0.6 1" in viewer.text


@in_event_loop
async def test_a_narrow_lane_keeps_the_value_that_tells_it_apart(talking):
    racers = contenders([talking], {"temperature": ["0.1", "0.2", "0.3", "0.4"]})
    async with viewing("windy", talking, first_screen="race", racers=racers) as viewer:
        assert re.search(r"temperature 0\.1 .* 0\.2 .* 0\.3 .* 0\.4", viewer.text.splitlines()[2])


@in_event_loop
async def test_a_file_may_become_another_kind_except_in_a_race(talking):
    async with viewing("windy", talking, options={"temperature": 2}) as viewer:
        mine('LEARNS = "V"\ndef learn(*_): pass')
        await viewer.press("t", "r")
        assert "cannot race" in viewer.text
        await viewer.press("t", "r", "n")
        assert "random policy" in viewer.text
