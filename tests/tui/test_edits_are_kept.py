"""Each edit is on the map, undone, saved, or given up after a question."""

import gc
import random
import signal
import weakref
from pathlib import Path

import pytest

from gridtui import catalog
from gridtui.tui.allowance import OWNER
from gridtui.worlds import load_world
from tests.support.runs import drawn
from tests.support.screen import in_event_loop, viewing
from tests.support.terminal import Terminal

TWO_WALLS = ("x", "right", "right", "number_sign", "right", "number_sign", "x")
QUESTION = "lose your unsaved edits"


def walls_in(world):
    stage = world.stages[0]
    return {divmod(state, stage.width) for state, tile in enumerate(stage.letters) if tile == "#"}


def walls_on_screen(viewer):
    rows = viewer.text.splitlines()[2:16]
    return (
        sum(row[:52].count("▒") + row[:52].count("░") for row in rows) // 10
    )  # a cell is 5×2 characters


@pytest.mark.parametrize(
    "then",
    [
        ("b", "s", "right", "escape"),
        ("b", "b", "d", "down", "d"),
        ("pageup", "x", "down", "down", "h", "u", "x"),
        ("b", "2", "n", "1", "s", "left", "s", "r"),
    ],
)
@in_event_loop
async def test_edits_outlast_a_new_future(then):
    async with viewing() as viewer:
        await viewer.press(*"nnn", *TWO_WALLS, *then)
        assert len(walls_in(viewer.frame.setup.world)) == walls_on_screen(viewer) == 2
        await viewer.press("q")
        assert QUESTION in viewer.text


@in_event_loop
async def test_before_an_edit_the_run_is_as_it_was_and_the_edit_stays_in_sight():
    async with viewing() as viewer:
        await viewer.press(*"nnn", *TWO_WALLS, "n", "n")
        later = viewer.picture
        await viewer.press(*"bbbb")
        assert (walls_in(viewer.frame.setup.world), walls_on_screen(viewer)) == (set(), 2)
        assert "They take effect at step 3" in viewer.text
        await viewer.press(*"nnnn")
        assert viewer.picture == later


@in_event_loop
async def test_saving_after_going_back_saves_the_edits(folder):
    async with viewing() as viewer:
        await viewer.press(*"nnn", *TWO_WALLS, "b", "b", "x", "w", "enter")
        assert len(walls_in(load_world("my-windy.toml"))) == 2


@in_event_loop
async def test_the_gallery_opens_a_saved_world_as_it_now_stands(folder):
    Path("mine.toml").write_text('map = "S.G.."')
    async with viewing("mine.toml") as viewer:
        await viewer.press("x", *["right"] * 3, "number_sign", "w", "enter", "y", "x", "w", "enter")
        assert walls_in(viewer.session.world) == {(0, 3)}
        await viewer.press("x", *["right"] * 4, "number_sign", "w", "enter", "y")
        assert walls_in(load_world("mine.toml")) == {(0, 3), (0, 4)}


@in_event_loop
async def test_the_gallery_lists_a_world_saved_under_a_new_name_and_tells_if_it_is_gone(folder):
    async with viewing() as viewer:
        await viewer.press(*TWO_WALLS, "x", "w", "enter", "x", "w", "enter")
        assert (viewer.session.world.name, walls_on_screen(viewer)) == ("my-windy.toml", 2)
        Path("my-windy.toml").unlink()
        await viewer.press("w", "enter")
        assert "there is no such world or file" in viewer.text


@in_event_loop
async def test_an_edit_elsewhere_leaves_sarsa_the_move_of_its_update():
    async with viewing(seed=1, options={"epsilon": 1}) as viewer:
        for _ in range(12):
            await viewer.press("n")
            chosen = viewer.frame.account.taken.move.next_action
            await viewer.press("x", *["down"] * 6, *["right"] * 9, "number_sign", "u", "x", "n")
            assert viewer.frame.account.taken.move.action == chosen


@in_event_loop
async def test_a_sweep_is_told_as_it_was_made_after_an_edit():
    async with viewing("maze", "value-iteration") as viewer:
        await viewer.press(*"nnnnnxk")
        assert "max(0, 0.729) = 0.729" in viewer.text


@in_event_loop
async def test_the_tables_of_old_edits_are_let_go():
    async with viewing(drawn("S" + "." * 30 + " G" + "." * 30)) as viewer:
        stages = []
        await viewer.press("x", "right")
        for _ in range(25):
            await viewer.press("right", "number_sign", "n")
            stages.append(weakref.ref(viewer.frame.stage))
            assert "Best possible" in viewer.text
        gc.collect()
        assert sum(stage() is not None for stage in stages) <= 4


KEYS = [
    *"nnnbbbberR123wwwxxxxssdtuuyyqa",
    *("number_sign",) * 6,
    *("up", "down", "left", "right") * 2,
    *("enter", "enter", "escape", "pageup", "pagedown", "h", "plus", "l", "question_mark"),
]


@pytest.mark.parametrize("seed", range(6))
@in_event_loop
async def test_no_sequence_of_keys_loses_an_edit(folder, seed):
    rng, happened = random.Random(seed), set()
    allowance = OWNER._replace(last_episode=9)
    world = rng.choice(["dyna-maze", "blocking-maze", "four-by-three"])
    async with viewing(world, "sarsa", allowance=allowance, options={"max_steps": 40}) as viewer:
        session, app = viewer.session, viewer.app
        drawings, safe = [session.world.drawing], session.world.drawing

        async def stay():
            assert was_asked or drawings[-1] == safe, "it quit without asking"
            happened.add("quit")

        app.action_quit = stay
        for _ in range(1500):
            key, screen = rng.choice(KEYS), type(app.top).__name__
            was_asked = key == "y" and QUESTION in getattr(app.top, "question", "")
            files = {path: path.stat().st_ino for path in folder.iterdir()}
            await viewer.press(key)
            if session.lesson:  # which the gallery has asked about, as it does for a world
                assert was_asked or drawings[-1] == safe
                await viewer.press("w", *["down"] * len(catalog.LESSONS), "enter")
                drawings, safe = [session.world.drawing], session.world.drawing
                continue
            now = session.world.drawing
            written = [p for p in folder.iterdir() if files.get(p) != p.stat().st_ino]
            written = [path for path in written if "map =" in path.read_text()]  # not a policy
            has_opened = screen in ("Gallery", "Confirm") and not session.timeline.script
            if written:
                assert load_world(written[0]).drawing == drawings[-1] == now
                safe = now
                happened.add("saved")
            elif was_asked or (has_opened and key == "enter" and drawings[-1] == safe):
                drawings, safe = [now] if has_opened else drawings, now
                happened.add("given up" if was_asked else "opened")
            elif now != drawings[-1]:
                is_a_reward = (screen, key) == ("Prompt", "enter") and type(
                    app.top
                ).__name__ == "EditorScreen"
                assert screen == "EditorScreen" or is_a_reward, (
                    f"{key} changed the map from {screen}"
                )
                if key == "u":
                    drawings.pop()
                    assert now == drawings[-1]
                    happened.add("undone")
                else:
                    assert key in ("number_sign", "enter", "h", "s", "plus", "l")
                    drawings.append(now)
            assert (
                session.frame.setup.world.drawing == now or session.timeline.next_edit is not None
            )
    assert happened >= {"saved", "undone", "quit"}


def edited_in_a_terminal(*arguments, **options):
    terminal = Terminal(*(arguments or ["windy"]), "--paused", **options)
    terminal.wait_for("Step 0")
    terminal.press("x", "right", "#", "right", "#", "x", "n")
    terminal.wait_for("Step 1")
    return terminal


def test_ctrl_c_leaves_the_edits_in_a_new_file_and_says_where(folder):
    Path("windy-recovered.toml").write_text("earlier work")
    with edited_in_a_terminal() as terminal:
        terminal.press("ctrl+c")
        assert terminal.wait_for_exit() == 0
        assert b"your unsaved edits are in windy-recovered-2.toml" in terminal.output
        assert terminal.is_restored()
    assert Path("windy-recovered.toml").read_text() == "earlier work"
    assert walls_in(load_world("windy-recovered-2.toml")) == {(3, 1), (3, 2)}


@pytest.mark.parametrize("ending", ["hang up", "hang up unannounced", signal.SIGTERM])
def test_so_does_a_lost_connection_and_the_next_visit_says_where(folder, ending):
    with edited_in_a_terminal(controlling=ending != "hang up unannounced") as terminal:
        terminal.process.send_signal(ending) if ending == signal.SIGTERM else terminal.hang_up()
        terminal.process.wait(30)
    assert [path.name for path in folder.iterdir()] == ["windy-recovered.toml"]
    assert walls_in(load_world("windy-recovered.toml")) == {(3, 1), (3, 2)}
    with Terminal("windy", "--paused") as terminal:
        terminal.wait_for("Edits that you did not save are in windy-recovered.toml")


def test_edits_given_up_leave_no_file(folder):
    with edited_in_a_terminal() as terminal:
        terminal.press("q", "y")
        assert terminal.wait_for_exit() == 0
    assert not list(folder.iterdir())


def test_a_map_left_unfinished_is_recovered_with_a_command_that_opens_it(folder):
    Path("w.txt").write_text("S...G")
    with edited_in_a_terminal("w.txt") as terminal:
        terminal.press("ctrl+c")
        terminal.wait_for_exit()
        assert b"To go on: gridtui w-recovered.toml --gamma 0.9" in terminal.output
    with Terminal("w-recovered.toml", "--gamma", 0.9, "--paused") as terminal:
        terminal.wait_for("Step 0")
