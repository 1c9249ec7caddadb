"""The installed command in a real pseudo-terminal: however it ends, the shell is left clean."""

import os
import re
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support.terminal import GRIDTUI, PAST_THE_LESSONS, Terminal


def paused(*arguments, **options):
    return Terminal(*(arguments or ["windy"]), "--paused", **options)


def test_a_first_visit():
    with Terminal("windy") as terminal:
        terminal.wait_for(r"playing[\s\S]*Step [1-9]")
        terminal.press("space", "r")
        terminal.wait_for(r"paused[\s\S]*Step 0")
        terminal.press(*"n" * 500)
        terminal.wait_for("Step 500")
        terminal.resize(160, 48)
        terminal.wait_until(lambda: "q quit" in terminal.line(47))
        terminal.press("g", "1", "7", "0", "enter", "2", "n", "1")
        terminal.wait_for("Episode 170")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0
        assert terminal.is_restored()


def test_a_click_inspects_a_cell():
    with paused() as terminal:
        terminal.wait_for("q quit")
        terminal.send("\x1b[<0;14;5M\x1b[<0;14;5m")
        terminal.wait_for(r"\(1,2\) +now")


def test_it_exits_when_the_terminal_dies_without_a_signal():
    with Terminal("windy", controlling=False) as terminal:
        terminal.wait_for("Step")
        terminal.hang_up()
        assert terminal.process.wait(30) != 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_restores_the_terminal(number):
    with Terminal("windy") as terminal:
        terminal.wait_for("Step")
        terminal.process.send_signal(number)
        assert terminal.wait_for_exit() == 128 + number
        assert terminal.is_restored()


@pytest.mark.parametrize(
    ("key", "shows"), [("n", "Step 1"), (" r?", "Keys"), ("g", "Go to"), ("x", "editing")]
)
def test_ctrl_c_quits_from_any_screen(key, shows):
    with paused() as terminal:
        terminal.wait_for("Step")
        terminal.press(key)
        terminal.wait_for(shows)
        terminal.press("ctrl+c")
        assert terminal.wait_for_exit() == 0
        assert terminal.is_restored()


def test_ctrl_c_ends_a_users_learner_that_is_stuck(folder):
    (folder / "stuck.py").write_text("def learn(*_):\n    while True: pass\n")
    with paused("windy", "--algo", "stuck.py") as terminal:
        terminal.wait_for("Step")
        terminal.press("n", "ctrl+c")
        assert terminal.wait_for_exit() == 130
        assert terminal.is_restored()
        assert b"stuck.py, line 2: it was still running here" in terminal.output


def test_so_it_does_on_textuals_own_driver_which_is_what_windows_gets(folder):
    (folder / "stuck.py").write_text("def learn(*_):\n    while True: pass\n")
    as_on_windows = (
        "from gridtui.tui.terminal import canvas_app; "
        "canvas_app.HAS_POSIX_TERMINAL = False; "
        "from gridtui.cli import main; main()"
    )
    program = (sys.executable, "-c", as_on_windows)
    with paused("windy", "--algo", "stuck.py", program=program) as terminal:
        terminal.wait_for("Step")
        terminal.press("n", "ctrl+c")
        assert terminal.wait_for_exit() == 130


def test_a_learner_that_asks_for_input_leaves_the_screen_alive(folder):
    (folder / "asks.py").write_text("def learn(*_):\n    input()\n")
    with paused("windy", "--algo", "asks.py") as terminal:
        terminal.wait_for("Step")
        terminal.press("n")
        terminal.wait_for("asks.py, line 2: it asks for input")
        terminal.press("q")
        assert terminal.wait_for_exit() == 2


def test_a_crash_restores_the_terminal_and_has_a_failing_status():
    crashing = (
        "from gridtui.tui.player import Player; Player.step_by = lambda *_: 1 / 0; "
        "from gridtui.cli import main; main()"
    )
    with paused(program=(sys.executable, "-c", crashing)) as terminal:
        terminal.wait_for("Step")
        terminal.press("n")
        assert terminal.wait_for_exit() == 1
        assert b"ZeroDivisionError" in terminal.output
        assert terminal.is_restored()


def test_without_a_terminal_it_points_to_train():
    result = subprocess.run(
        [GRIDTUI, "windy"], stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "gridtui train windy" in result.stderr


def test_a_dumb_terminal_is_pointed_to_train():
    with Terminal("windy", env={"TERM": "dumb"}) as terminal:
        assert terminal.wait_for_exit() == 2
        assert b"gridtui train windy" in terminal.output
        assert b"\x1b" not in terminal.output


def test_bytes_that_are_not_utf8_are_ignored():
    with paused() as terminal:
        terminal.wait_for("Step 0")
        terminal.send(b"\xff\xfen\xc3n")
        terminal.wait_for("Step 2")


def test_the_real_size_beats_stale_variables_from_the_first_frame():
    with paused(size=(100, 30), env={"COLUMNS": "40", "LINES": "10"}) as terminal:
        terminal.wait_until(lambda: "q quit" in terminal.line(29))
        assert terminal.line(0).endswith("paused ")
        assert b"too small" not in terminal.output


def test_a_tiny_window_names_the_size_it_needs_and_recovers():
    with paused(size=(30, 8)) as terminal:
        terminal.wait_for("60×20")
        terminal.resize(80, 24)
        terminal.wait_for("Step 0")


def test_an_absurd_window_is_cut_down_to_size():
    with paused() as terminal:
        terminal.wait_for("Step 0")
        terminal.send("\x1b[48;60000;60000;0;0t")
        terminal.wait_until(lambda: b"\x1b[200;1H" in terminal.output)
        assert b"\x1b[201;1H" not in terminal.output


def test_no_part_of_a_vast_paste_becomes_keys(folder):
    with paused() as terminal:
        terminal.wait_for("Step 0")
        terminal.send("\x1b[200~" + "z" * 110_000 + "nnx\x1b[A#w\rx" + "\x1b[201~" + "1n")
        terminal.wait_for(r"Step [1-9]")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0
        assert b"editing" not in terminal.output
    assert not list(folder.iterdir())


def test_the_number_pad_changes_the_speed_under_the_kitty_protocol():
    with paused("windy", "--speed", 8) as terminal:
        terminal.wait_for("8 steps/s")
        terminal.send("\x1b[57413u")
        terminal.wait_for("15 steps/s", timeout=10)
        terminal.send("\x1b[57412u" * 2)
        terminal.wait_for("4 steps/s", timeout=10)


def test_a_title_stays_text(folder):
    (folder / "w.toml").write_text('map = "SG"\ntitle = "[b]迷路\\u001b]0;x\\u0007"', "utf-8")
    with paused("w.toml") as terminal:
        terminal.wait_for(r"\[b\]迷路\]0;x")
        assert b"\x1b]" not in terminal.output
        assert terminal.line(0).endswith("paused ")


def first_screen(*arguments, **env):
    with paused("windy", "--episode", 50, *arguments, env=env) as terminal:
        terminal.wait_for(r"Episode 50[\s\S]*q quit")
        return bytes(terminal.output)


@pytest.mark.parametrize(
    ("arguments", "env", "expected"),
    [
        ((), {}, "256"),
        ((), {"COLORTERM": "truecolor"}, "truecolor"),
        ((), {"COLORTERM": "truecolor", "TERM": "screen.xterm-256color", "STY": "1.a"}, "256"),
        ((), {"TERM": "xterm"}, "16"),
        ((), {"NO_COLOR": "1"}, "none"),
        (("--color", "16"), {"NO_COLOR": "1"}, "16"),
    ],
)
def test_colours_follow_the_terminal_or_the_flag(arguments, env, expected):
    codes = b" ".join(re.findall(rb"\x1b\[([\d;]*)m", first_screen(*arguments, **env)))
    kinds = {"truecolor": rb"[34]8;2;", "256": rb"[34]8;5;", "16": rb"\b[349][0-7]\b", "none": b""}
    assert next(kind for kind, pattern in kinds.items() if re.search(pattern, codes)) == expected


@pytest.mark.parametrize(
    ("arguments", "env"),
    [
        (["--ascii"], {}),
        ([], {"LC_ALL": "C"}),
        ([], {"LC_ALL": "", "LC_CTYPE": "", "LANG": "C"}),
        ([], {"TERM": "linux"}),
    ],
)
def test_ascii_emits_nothing_above_127(arguments, env):
    assert first_screen(*arguments, **env).isascii()


def test_lc_all_beats_lang_in_pythons_utf8_mode():
    assert not first_screen(LANG="C", LC_ALL="C.UTF-8", PYTHONUTF8="1").isascii()


def test_it_works_inside_tmux(tmp_path):
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    tmux = ("tmux", "-u", "-f", os.devnull, "-S", str(tmp_path / "s"))
    with Terminal(
        "new", f"{GRIDTUI} windy --paused", program=tmux, replies=False, env={"TMUX": ""}
    ) as terminal:
        terminal.wait_for("Step 0")
        terminal.press("n")
        terminal.wait_for("Step 1")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0


def test_a_terminal_that_never_replies_is_drawn_to_and_no_longer_asked():
    with Terminal("windy", "--speed", 200, replies=False) as terminal:
        terminal.wait_for(r"Step \d{3}")
        assert terminal.output.count(b"\x1b[6n") == 3


def test_a_slow_link_gets_the_last_frame_and_leaves_no_reply_in_the_shell():
    with Terminal("windy", "--speed", 5000, bytes_per_second=20_000, round_trip=0.2) as terminal:
        terminal.wait_for(r"Episode \d{3}")
        terminal.press("space")
        terminal.wait_for("paused")
        terminal.press("space")
        terminal.wait_for("playing")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0
        assert terminal.is_restored()


def test_a_kiosk_visitor_can_use_every_screen_and_leaves_no_file(folder):
    env = {"HOME": str(folder), "NUMBA_CACHE_DIR": str(folder)}
    with Terminal("--kiosk", "--speed", "max", env=env) as terminal:
        terminal.wait_for("Take a lesson")
        terminal.press(*PAST_THE_LESSONS, "enter")
        terminal.wait_for("2,000 steps/s playing")
        for keys, shows in [
            (" r?", "Keys"),
            ("?x\x1b[A#w\x13\x10", "editing"),
            ("xs", "epsilon decay"),
            ("sd", "driving"),
            ("dt", "race"),
            ("ta", "Pick a learner"),
            ("am", "80% of 10 seeds"),
            ("g9999\r", "from 1 to 2,000"),
        ]:
            terminal.send(keys)
            terminal.wait_for(shows)
        terminal.press("ctrl+c")
        assert terminal.wait_for_exit() == 0
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    "attempt",
    [
        "open('new.txt', 'w')",
        "open('secret.txt')",
        "import subprocess; subprocess.run(['true'])",
        "import numba",
    ],
)
def test_a_kiosk_process_cannot_do_what_a_later_feature_might_try(folder, attempt):
    (folder / "secret.txt").touch()
    code = f"from gridtui.tui.lockdown import lock_down; lock_down(); {attempt}"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "is not allowed under --kiosk" in result.stderr
