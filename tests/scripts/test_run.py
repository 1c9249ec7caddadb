"""`gridtui run`: a script on the screen."""

import os
import random
import signal
import sys
from pathlib import Path
from textwrap import indent

import numpy as np
import psutil
import pytest

from gridtui.scripts.feed import AHEAD
from gridtui.timeline.recorded import setup_of
from gridtui.timeline.script_timeline import ScriptTimeline
from gridtui.timeline.timeline import finish
from gridtui.tui.screens.script import ScriptScreen
from tests.support.runs import sum_of
from tests.support.screen import in_event_loop
from tests.support.scripts import GARBLES, LAKE, PROGRAMS, RIGHT, script
from tests.support.snapshots import TextFile, with_colours
from tests.support.terminal import Terminal
from tests.support.watching import fed, running

PYTHON = "--python", sys.executable


def test_each_moment_has_the_scripts_own_table_and_score_in_either_direction(folder):
    keep = RIGHT + "\ntables.append(Q.tolist()); rewards.append((episode, r))"
    save = "np.savez('truth.npz', tables=tables, rewards=rewards)"
    with fed(script(keep, LAKE, 150, "Q += 0.5\ntables, rewards = [], []", save)) as feed:
        timeline, truth = ScriptTimeline(setup_of(feed)), np.load("truth.npz")
        last = len(truth["tables"])
        for step in (last, 1, last // 2, last // 2 - 1, 77):
            finish(timeline.to_step(step))
            frame = timeline.frame
            assert (frame.known.written[:, [3, 2, 1, 0]] == truth["tables"][step - 1]).all()
            assert frame.episode == truth["rewards"][step - 1][0] + 1
        finish(timeline.to_episode_end(150))
        rewards = truth["rewards"][truth["rewards"][:, 0] == 149][:, 1]
        earned = rewards @ 0.9 ** np.arange(len(rewards))
        assert timeline.frame.last_episode == pytest.approx((len(rewards), earned))


def test_a_long_script_waits_for_the_viewer_and_only_its_latest_steps_are_kept(folder):
    with fed(script(episodes=10**9), tape_bytes=2**19) as feed:
        timeline = ScriptTimeline(setup_of(feed))
        finish(timeline.to_step(25_000))
        assert feed.tape.size < 2**20 and feed.tape.steps < 25_000 + AHEAD + 2000
        seen = timeline.frame.known.written
        finish(timeline.to_step(1))
        assert 1 < timeline.frame.step < 25_000 and "no longer kept" in timeline.notice
        finish(timeline.to_step(25_000))
        assert (timeline.frame.known.written == seen).all()


def test_each_run_of_a_script_is_shown_with_its_own_rule(folder):
    future = "Q[s2].max() if episode < 30 else 0"
    update = f"Q[s, a] += alpha * (r + gamma * (0 if ended else {future}) - Q[s, a])"
    afresh = "\nif episode == 29 and (ended or cut):\n    Q = np.zeros_like(Q)"
    with fed(script(update + afresh, episodes=60), first_step=AHEAD) as feed:
        timeline = ScriptTimeline(setup_of(feed))
        for episode, has_a_max in (20, True), (32, False):
            finish(timeline.to_episode_start(episode))
            finish(timeline.to_step(timeline.frame.step + 3))
            assert ("max" in timeline.frame.rule) is has_a_max
            assert ("max" in sum_of(timeline.frame).rule) is has_a_max


def test_a_script_that_cannot_be_followed_is_refused_in_words(folder):
    with fed(script(before=GARBLES)) as feed:
        assert feed.refusal.startswith("gridtui could not follow it")


@in_event_loop
async def test_a_script_that_is_lost_part_way_is_not_said_to_crash(folder):
    late = RIGHT + f"\nsteps += 1\nif steps == {AHEAD + 2000}:\n" + indent(GARBLES, "    ")
    async with running(script(late, episodes=10**6, before="steps = 0")) as viewer:
        while not viewer.session.feed.tape.end:
            await viewer.pilot.pause()
        assert "gridtui cannot follow it" in viewer.text and "crashes" not in viewer.text


def test_a_new_row_of_a_dict_is_no_change(folder):
    rows = "import collections\nQ = collections.defaultdict(lambda: np.zeros(4))"
    with fed(script(RIGHT.replace("[s, a]", "[s][a]"), before=rows)) as feed:
        timeline = ScriptTimeline(setup_of(feed))
        for step in range(1, 20):
            finish(timeline.to_step(step))
            assert "entries" not in timeline.frame.account.remark(timeline.frame)


def test_a_sum_is_shown_only_if_it_gives_the_number_in_the_table(folder):
    odd = "if episode == 14:\n    Q[s, a] = 7\nelse:\n    " + RIGHT
    with fed(script(odd, episodes=200)) as feed:
        timeline = ScriptTimeline(setup_of(feed))
        finish(timeline.to_episode_start(15))
        finish(timeline.to_step(timeline.frame.step + 1))
        assert sum_of(timeline.frame)[1::2] == ("Q ← Q + ΔQ", "7")


@pytest.mark.parametrize(
    ("name", "step"),
    [("optimistic_lake_never_ends.py", 7), ("taxi_float32_with_a_demo.py", 900)],
)
@in_event_loop
async def test_screen(snapshot, name, step):
    async with running(PROGRAMS / name, step=step) as viewer:
        while viewer.session.is_working:
            await viewer.pilot.pause()
            viewer.app.paint()
        assert with_colours(viewer.app.paint()) == snapshot.use_extension(TextFile)


@in_event_loop
async def test_keys_that_cannot_apply_say_so_and_prints_are_rewound(folder):
    async with running(script(RIGHT + "\nprint('\\x1b[31mhello', episode)")) as viewer:
        for key in "swatdxu1":
            await viewer.press(key)
            assert (
                isinstance(viewer.app.top, ScriptScreen) and "script" in viewer.text.split("\n")[1]
            )
        await viewer.press("m")
        assert "No mistake has shown" in viewer.text
        await viewer.press("end")
        assert "printed: hello 14" in viewer.text and "The script has finished" in viewer.text
        await viewer.press("pageup", "b")
        assert "printed: hello 13" in viewer.text


@pytest.mark.parametrize(
    "name",
    [
        "double_q_coin_flip.py",
        "blackjack_value_of_sticking_late.py",
        "random_walk_state_values.py",
        "target_added_without_minus_q.py",
    ],
)
@in_event_loop
async def test_no_key_at_any_size_ends_in_a_traceback(name):
    keys = [one.key.split(",")[0] for one in ScriptScreen.BINDINGS]
    keys = [
        key for key in keys if key not in ("q", "r", "R", "g", "h", "o", "question_mark", "space")
    ]
    size = random.Random(name).choice([(60, 20), (80, 24), (160, 48)])
    async with running(PROGRAMS / name, size) as viewer:
        for key in random.Random(0).choices(keys, k=100):
            await viewer.press(key)
            assert "Step" in viewer.text


def test_a_crash_is_shown_at_its_line_and_r_runs_the_mended_file(folder):
    script(RIGHT + "\n1 / (episode - 2)")
    with Terminal("run", "mine.py", *PYTHON, "--speed", "max") as terminal:
        terminal.wait_for("It crashed at line 20: ZeroDivisionError")
        script()
        terminal.press("r")
        terminal.wait_for("Step 0")
        terminal.press(" ")
        terminal.wait_for("The script has finished, after 15 episodes")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0 and terminal.is_restored()


def test_a_script_that_never_steps_leaves_its_words_and_the_cause(folder):
    Path("mine.py").write_text("import sys\nprint(sys.argv[1:])")
    with Terminal("run", "mine.py", *PYTHON, "--", "--seed", "3") as terminal:
        assert terminal.wait_for_exit() == 2
        assert "['--seed', '3']" in terminal.text and "It never steps" in terminal.text


@pytest.mark.parametrize("ending", ["q", signal.SIGKILL])
def test_however_it_ends_no_process_is_left(folder, ending):
    script(episodes=10**9, before="import subprocess\nsubprocess.Popen(['sleep', '600'])")
    with Terminal("run", "mine.py", *PYTHON) as terminal:
        terminal.wait_for("playing")
        family = psutil.Process(terminal.process.pid).children(recursive=True)
        assert len(family) == 2
        terminal.press("q") if ending == "q" else os.kill(terminal.process.pid, ending)
        terminal.wait_until(lambda: not any(map(is_alive, family)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_end_of_a_script_that_hangs_is_its_last_step_and_its_line(folder):
    script(after="while True: pass")
    with Terminal("run", "mine.py", *PYTHON, "--paused") as terminal:
        terminal.wait_for("Step 0")
        terminal.press("\x1b[F")
        terminal.wait_for(r"Waiting for the script, which is at line 21[\s\S]*Episode 15")
