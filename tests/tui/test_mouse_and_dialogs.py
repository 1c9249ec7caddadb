"""What looks clickable is, and Textual's own widgets work through our canvas."""

import re

import pytest
from textual import events

from gridtui import catalog
from gridtui.tui.allowance import KIOSK, OWNER
from tests.support.runs import cli, cli_json, drawn
from tests.support.screen import in_event_loop, viewing
from tests.support.terminal import Terminal


@pytest.mark.parametrize("allowance", [OWNER, KIOSK], ids=["owner", "kiosk"])
@in_event_loop
async def test_tabs_keys_settings_and_the_chart_can_be_clicked(allowance):
    async with viewing(episode=90, allowance=allowance) as viewer:
        await viewer.click("40")  # under the chart
        assert 38 <= viewer.frame.episode <= 42
        await viewer.click("2 Q-learning")
        assert "Q-learning starts its own run. Sarsa is kept: 1 goes back." in viewer.text
        await viewer.click("n/b step")
        await viewer.click("v view")
        await viewer.click("c 1/6")
        assert viewer.frame.step == 1 and "View 2/6" in viewer.text and "c 2/6" in viewer.text
        await viewer.click("s settings")
        await viewer.click("►", nth=1)
        assert viewer.frame.options["alpha"] == 0.6
        await viewer.click("1 Sarsa")  # not while the settings are open
        assert viewer.frame.setup.algorithm.name == "q-learning"


@in_event_loop
async def test_the_wheel_steps_and_capitals_go_back_through_views_and_charts():
    async with viewing() as viewer:
        for wheel in [events.MouseScrollDown] * 3 + [events.MouseScrollUp]:
            await viewer.mouse(wheel, 10, 10)
        await viewer.press("V", "C")
        assert viewer.frame.step == 2 and "View 6/6" in viewer.text and "c 6/6" in viewer.text


@in_event_loop
async def test_a_click_in_a_list_shows_the_details_and_a_second_one_opens():
    async with viewing(first_screen="gallery") as viewer:
        await viewer.click("maze")
        assert "Small maze" in viewer.text and "Episode" not in viewer.text
        await viewer.click("  maze")
        await viewer.pilot.pause()
        assert viewer.session.name == "maze" and "Episode 1" in viewer.text


@pytest.mark.parametrize("request_", [{}, {"ascii": True, "colours": "none", "allowance": KIOSK}])
@in_event_loop
async def test_lists_and_help_scroll_in_a_small_window(request_):
    async with viewing(size=(60, 20), **request_) as viewer:
        for key, last in (("w", catalog.WORLDS[-1]), ("h", "log scale")):
            await viewer.press(key)
            assert last not in viewer.text
            await viewer.mouse(events.MouseScrollDown, 10, 10)
            await viewer.press("end")
            while last not in viewer.text:  # Textual scrolls after its next refresh
                await viewer.pilot.pause()
            assert viewer.text.isascii() or not request_
            await viewer.press("escape")


@in_event_loop
async def test_a_prompt_has_a_cursor_to_edit_with_and_leaves_the_chart_in_sight():
    async with viewing(episode=30) as viewer:
        before = viewer.text.splitlines()
        await viewer.press("g", "1", "3", "left", "2")
        *above, last = viewer.text.splitlines()
        assert above == before[:-1] and "Go to episode: 123" in last
        assert viewer.app.paint().inks[-1][last.index("123") + 2] == viewer.app.palette.chosen
        await viewer.press("enter")
        assert viewer.frame.episode == 123


def test_keys_typed_ahead_keep_their_order_through_the_dialogs():
    with Terminal("windy", "--paused") as terminal:
        terminal.wait_for("q quit")
        terminal.press("h?a", "down", "enter", "g129\x7f", "enter", "v")
        terminal.wait_for(r"View 2/6[\s\S]*Episode 12 ")
        assert terminal.screen.buffer[0][terminal.line(0).index("Q-learning")].bold


@in_event_loop
async def test_a_worlds_own_words_stay_text_in_the_help():
    async with viewing(drawn("SG", 'try = "**a** [b]c[/b] [d](e)"')) as viewer:
        await viewer.press("question_mark")
        assert "Try: **a** [b]c[/b] [d](e)" in viewer.text


@in_event_loop
async def test_each_word_of_the_field_on_the_main_screen_is_explained():
    async with viewing(size=(100, 120)) as viewer:
        await viewer.press("h")
        for word in (
            "episode",
            "ε",
            "α",
            "γ",
            "seed",
            "greedy",
            "value",
            "aim",
            "optimal",
            "target",
        ):
            assert re.search(rf"(?m)^ *[^:.\n]*{word}[^:.\n]*:", viewer.text), word


@in_event_loop
async def test_a_race_takes_up_at_the_present_moment_and_sums_itself_up():
    async with viewing("cliff", episode=400) as viewer:
        step = viewer.frame.step
        await viewer.press("t")
        assert [frame.step for frame in viewer.app.top.player.frames] == [step, step]
        assert (
            "Sarsa now earns more" in viewer.text and "Q-learning's path is shorter" in viewer.text
        )


@pytest.mark.parametrize("world", catalog.WORLDS)
@in_event_loop
async def test_no_tab_is_a_bare_digit_and_the_speed_and_main_keys_are_always_shown(world):
    async with viewing(world) as viewer:
        first, *_, last = viewer.text.splitlines()
        assert not re.search(r" \d  ", first) and "/s  paused" in first
        assert "s settings  t race  w worlds" in last


@pytest.mark.parametrize(
    ("world", "options", "watched", "trained"),
    [
        ("dyna-maze", {}, "dyna-q", "dyna-q"),
        ("corners", {}, "policy-iteration", "sarsa"),
        ("corners", {"alpha": 0.3}, "sarsa", "sarsa"),
    ],
)
@in_event_loop
async def test_a_world_opens_on_its_point_if_that_can_do_what_is_asked(
    world, options, watched, trained
):
    async with viewing(world, options=options) as viewer:
        assert viewer.frame.setup.algorithm.name == watched
        await viewer.press("2")
        assert viewer.frame.setup.algorithm.name == "q-learning"
    assert cli_json("train", world, "--episodes", 1)["algo"] == trained


@pytest.mark.parametrize(
    ("key", "says"),
    [
        ('opens_with = "mine.py"', "opens_with names mine.py, which is not a built-in"),
        ('race = ["sarsa", "value-iteration"]', "race names value-iteration, which is a planner"),
    ],
)
def test_a_world_can_open_on_and_race_only_what_is_built_in(folder, key, says):
    (folder / "w.toml").write_text(f'map = "SG"\n{key}')
    assert says in cli("solve", "w.toml").stderr


def test_the_gallery_has_every_built_in_world():
    files = catalog.source_file("windy").parent.glob("*.toml")
    assert sorted(file.stem for file in files) == sorted(catalog.WORLDS)


@in_event_loop
async def test_a_click_on_a_setting_in_the_panel_picks_that_one():
    async with viewing() as viewer:
        await viewer.click("α 0.5")
        await viewer.press("1", "enter")
        assert (viewer.frame.options["alpha"], viewer.frame.options["epsilon"]) == (1, 0.1)


@in_event_loop
async def test_a_race_after_an_edit_says_that_its_runs_began_anew():
    async with viewing(episode=5) as viewer:
        await viewer.press("x", "right", "number_sign", "x", "t")
        assert "began anew" in viewer.text


@in_event_loop
async def test_picking_the_world_that_is_open_keeps_its_runs():
    async with viewing(episode=5) as viewer:
        await viewer.press("w", "enter")
        assert viewer.frame.episode == 5


@in_event_loop
async def test_the_gallery_shows_which_way_a_worlds_wind_blows():
    async with viewing(drawn("S.. ..G", "wind = [0, -1, 0]")) as viewer:
        await viewer.press("w")
        assert "Lessons" in viewer.text and "⇣ wind" in viewer.text


@in_event_loop
async def test_a_page_key_does_no_harm_in_a_list_that_has_no_room():
    async with viewing(size=(1, 1)) as viewer:
        await viewer.press("w", "down", "pagedown", "pageup")
        assert viewer.app.top.picked == "maze"
