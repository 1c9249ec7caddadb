import copy
import os
import signal
import subprocess
import sys
import time

import gymnasium
import numpy as np
import pytest

import gridtui
from gridtui import catalog
from gridtui.gym import GridEnv
from gridtui.report import live
from tests.support.terminal import Terminal

ORANGE = (255, 175, 0)
SCRIPT = """
import os
from gridtui.gym import GridEnv
env = GridEnv("windy", "human")
env.metadata["render_fps"] = 1000
print("before")
env.reset(seed=0)
print("half", end="")
env.step(1)
print(" and half")
env.step(1)
os.write(2, b"behind Python's back\\n")
env.step(1)
input("ready")
"""


def running_script(**options):
    return Terminal("-c", SCRIPT, program=(sys.executable,), **options)


def wide_world(folder, side):
    rows = ["S" + "." * (side - 1), *["." * side] * (side - 2), "." * (side - 1) + "G"]
    (folder / "wide.txt").write_text("\n".join(rows))
    return "wide.txt"


def agent_in(image):
    """As a row and a column of pixels."""
    return np.argwhere((image == ORANGE).all(axis=2)).mean(axis=0)


def test_a_terminal_keeps_one_picture_and_all_that_the_script_prints_even_after_ctrl_c():
    with running_script(size=(80, 40)) as terminal:
        terminal.wait_for("ready")
        printed = [terminal.line(y).strip() for y in range(4)]
        assert printed == ["before", "half and half", "behind Python's back", "ready"]
        assert terminal.line(39).strip() == "episode 1   step 3   move →   reward −1"
        assert terminal.text.count("@") == 1
        assert b"48;5;214" in terminal.output

        terminal.press("ctrl+c")
        terminal.wait_for_exit()
        assert terminal.screen.margins is None and terminal.is_restored()
        assert "KeyboardInterrupt" in terminal.text and terminal.text.count("@") == 1
        assert "step 3" in terminal.line(terminal.screen.cursor.y - 1)


def test_a_plain_terminal_gets_ascii_without_colour_and_is_given_back_after_a_kill():
    with running_script(env={"NO_COLOR": "1", "LC_ALL": "C"}) as terminal:
        terminal.wait_for("ready")
        assert "move >" in terminal.text and terminal.output.isascii()
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        assert {cell.fg for cell in cells} | {cell.bg for cell in cells} == {"default"}

        assert terminal.screen.margins is not None
        terminal.process.send_signal(signal.SIGKILL)
        terminal.wait_until(lambda: terminal.screen.margins is None)
        assert terminal.line(terminal.screen.cursor.y).strip() == "ready"


def test_a_pipe_gets_plain_frames_without_waiting(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("it waited"))
    env = GridEnv("book-grid", "human", slip=0)
    env.reset(seed=0)
    for action in (0, 0, 1, 1, 1, 1):
        env.step(action)
    printed = capsys.readouterr().out
    assert "\x1b" not in printed and printed.count("episode 1") == 7
    assert printed.rstrip().endswith("step 6   move →   reward +1   ended")
    assert copy.deepcopy(env).render() is None


def test_frames_are_paced_less_the_time_that_the_script_took(monkeypatch):
    now, waits = [100.0], []
    monkeypatch.setattr(live, "_window_size", lambda: os.terminal_size((5, 5)))
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr(time, "sleep", waits.append)
    env = GridEnv("maze", "human")
    env.reset()
    now[0] += 0.1
    env.step(1)
    assert waits == pytest.approx([0, 0.15])


def test_the_view_follows_the_agent_over_a_large_map(folder, capsys):
    env = GridEnv(wide_world(folder, 50), "human")
    env.reset()
    for action in [1] * 45 + [2] * 25:
        env.step(action)
    frames = capsys.readouterr().out.split("episode")[:-1]
    assert [frame.count("@") for frame in frames] == [1] * 71


def test_replacing_render_silences_it(capfd, monkeypatch):
    monkeypatch.setattr(GridEnv, "render", lambda _: None)
    env = GridEnv("windy", "human")
    env.reset(), env.step(1), env.close()
    assert capfd.readouterr() == ("", "")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", catalog.WORLDS)
def test_every_world_gives_pictures_fit_for_a_video(name):
    env = gymnasium.make(f"gridtui/{name}-v0", render_mode="rgb_array_list")
    env.reset(seed=0), env.step(1)
    first, second = env.render()
    assert first.dtype == np.uint8 and first.shape == second.shape
    assert (first.shape[0] % 16, first.shape[1] % 16, first.shape[2]) == (0, 0, 3)
    assert (first == ORANGE).all(axis=2).any() and not np.shares_memory(first, second)


def test_the_picture_follows_the_agent_and_a_change_of_map(folder):
    (folder / "w.toml").write_text('map = "S..G"\n[[changes]]\nstep = 2\nmap = "S..G"\n')
    (folder / "v.toml").write_text('map = "S..G"\n[[changes]]\nstep = 2\nmap = "S.GG"\n')
    same, changed = GridEnv("w.toml", "rgb_array"), GridEnv("v.toml", "rgb_array")
    same.reset(), changed.reset()
    start = agent_in(same.render())
    same.step(1), changed.step(1)
    assert agent_in(same.render()) - start == pytest.approx([0, 64], abs=0.5)
    assert np.array_equal(same.render(), changed.render())
    same.step(0), changed.step(0)
    assert not np.array_equal(same.render(), changed.render())


def test_the_largest_map_has_small_cells_and_an_agent_that_can_be_seen(folder):
    env = GridEnv(wide_world(folder, 200), "rgb_array")
    env.reset()
    assert env.render().shape == (816, 816, 3)
    assert (env.render() == ORANGE).all(axis=2).sum() > 50


@pytest.mark.parametrize(
    ("mode", "says"),
    [("rgb", "did you mean rgb_array"), ("3d", "choose from human"), ("ansi_list", "make")],
)
def test_an_unknown_render_mode_is_refused(mode, says):
    with pytest.raises(gridtui.InputError, match=says):
        GridEnv("windy", mode)


def test_importing_the_environment_loads_no_drawing():
    script = "import sys, gridtui.gym; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"rich", "gridtui.draw.canvas", "gridtui.draw.pixels"}.isdisjoint(loaded)
