import sys
from pathlib import Path

import pytest

from gridtui import catalog
from gridtui.timeline.timeline import finish
from tests.support.runs import cli, cli_json, mine, sum_of, timeline_of

SARSA = catalog.source_file("sarsa").read_text("utf-8")
FUTURE = "    future = 0.0 if"
FUTURE_LINE = SARSA[: SARSA.index(FUTURE)].count("\n") + 1

PLAIN_PYTHON = """
from collections import Counter
from gridtui.learners import Memory
import numpy as np

def new_memory(offered, settings, rng):
    return Memory(np.zeros(offered.shape), offered, Counter())

def choose(memory, settings, state, rng):
    values = memory.q[state].copy()
    values[~memory.offered[state]] = -np.inf
    return rng.choice(np.flatnonzero(values == values.max()))

def learn(memory, settings, move, rng):
    print("learning")
    memory.own[move.state, move.action] += 1
    future = 0 if move.ended else memory.q[move.next_state].max()
    memory.q[move.state, move.action] = move.reward + future
"""


@pytest.mark.parametrize("algo", catalog.LEARNERS)
def test_a_copy_of_a_built_in_runs_as_the_built_in_does(folder, algo):
    copy = mine(cli("show", algo).stdout)
    theirs, ours = (
        cli_json("train", "maze", "--algo", name, "--episodes", 4) for name in (algo, copy)
    )
    assert ours == {**theirs, "algo": copy}


def test_ordinary_python_is_enough_and_its_prints_stay_out_of_the_json(folder):
    record = cli_json("train", "windy", "--algo", mine(PLAIN_PYTHON), "--episodes", 120)
    assert record["greedy_steps"] == [15]


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("memory.q[0, 0] = float('nan')", "not finite"),
        ("memory.q[0][0] += float('inf')", "not finite"),
        (
            "from gridtui.learners import update; update(memory.q, 0, 0, 1e308, 1e308, 1, 1)",
            "not finite",
        ),
        ("raise SystemExit", "SystemExit"),
        ("def oops(:", "SyntaxError"),
    ],
)
def test_a_fault_names_the_users_file_and_line(folder, line, says):
    result = cli("train", "windy", "--algo", mine(SARSA.replace(FUTURE, f"    {line}\n{FUTURE}")))
    assert result.exit_code == 2
    assert result.stderr.startswith(f"gridtui: mine.py, line {FUTURE_LINE}: ")
    assert says in result.stderr


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("x = 1", "no function learn"),
        (SARSA + "\ndef choose(*_): return 9", "choose returned 9, which is not a move on offer"),
        (SARSA + "\ndef new_memory(*_): return {}", "must return Memory"),
        (SARSA + "\nDEFAULTS = {'alfa': 1}", "did you mean alpha?"),
    ],
    ids=["no learn", "bad move", "bad memory", "bad default"],
)
def test_a_learner_of_the_wrong_shape_is_told_so(folder, text, says):
    result = cli("train", "windy", "--algo", mine(text))
    assert result.exit_code == 2
    assert says in result.stderr


def test_a_fault_stops_a_watched_run_which_can_still_rewind(folder):
    faulty = SARSA.replace(FUTURE, f"    assert move.step < 50\n{FUTURE}")
    timeline = timeline_of("windy", mine(faulty))
    finish(timeline.to_step(49))
    finish(timeline.to_step(500))
    assert timeline.fault.startswith(f"mine.py, line {FUTURE_LINE}: AssertionError")
    assert timeline.frame.step == 49
    finish(timeline.to_step(10))
    assert (timeline.frame.step, timeline.fault) == (10, "")


def test_a_plain_write_to_the_table_is_explained_too(folder):
    timeline = timeline_of("windy", mine(PLAIN_PYTHON))
    finish(timeline.to_step(1))
    rule = "Q ← Q + α(R + γ max Q(S′,a) − Q)"
    assert sum_of(timeline.frame) == ("", rule, "−1 + 1×0 = −1; 0 + 1×(−1 − 0)", "−1")


@pytest.mark.parametrize(("cheats", "differs"), [(False, False), (True, True)])
def test_state_that_cannot_be_copied_is_noticed_on_replay(folder, cheats, differs):
    extra = "    import random; memory.q[0, 0] = random.SystemRandom().random()\n" * cheats
    timeline = timeline_of("windy", mine(SARSA.replace(FUTURE, extra + FUTURE)))
    for step in (20, 21, 20):
        finish(timeline.to_step(step))
    assert timeline.replays_differ == differs


def test_a_long_job_is_shared_between_processes_with_the_same_results(folder):
    noting = "    Path(f'{os.getpid()}.pid').touch() if move.step == 1 else None\n"
    copy = mine("import os\nfrom pathlib import Path\n" + SARSA.replace(FUTURE, noting + FUTURE))
    job = ("train", "maze", "--runs", 50)
    theirs, ours = cli_json(*job, "--threads", 1), cli_json(*job, "--algo", copy, "--threads", 2)
    assert ours == {**theirs, "algo": copy}
    assert len(list(folder.glob("*.pid"))) > 1 or sys.platform != "linux"


def test_a_learners_own_policy_is_the_one_that_is_judged_and_drawn(cases):
    job = ("train", "corridor.txt", "--algo", "fixed-policy.py", "--episodes", 10)
    record = cli_json(*job)
    assert (record["greedy_steps"], record["optimal"]) == ([2], [True])
    assert "Path: (0,0) (0,1) (0,2)" in cli(*job).stdout
    assert timeline_of("corridor.txt", "fixed-policy.py").frame.judgement.steps == 2


@pytest.mark.parametrize(
    "lookup", ["Q[s2, move.next_action]", "Q[s2][move[4]]", "{}.get((s2, move.next_action), 0)"]
)
def test_using_a_next_action_that_was_never_chosen_names_the_fix(cases, lookup):
    text = Path("sarsa-no-look.py").read_text().replace("Q[s2, move.next_action]", lookup)
    result = cli("train", "cliff", "--algo", mine(text))
    assert result.exit_code == 2
    assert "mine.py, line 4" in result.stderr and "LOOKS_AHEAD = True" in result.stderr
    fixed = cli_json("train", "cliff", "--algo", mine(text + "LOOKS_AHEAD = True"), "--episodes", 1)
    assert fixed["total_steps"] > 0


def test_a_learner_may_still_ask_whether_there_is_a_next_action(folder):
    asking = "def learn(m, s, move, r):\n    assert move.next_action == -1 and move.next_action < 0"
    assert cli("train", "maze", "--algo", mine(asking), "--episodes", 1).exit_code == 0


@pytest.mark.parametrize("best", ["Q[s2].max()", "max(Q[s2])", "Q[s2, Q[s2].argmax()]"])
def test_the_textbook_line_passes_over_moves_that_are_not_on_offer(cases, best):
    text = Path("plain-q.py").read_text().replace("Q[s2].max()", best)
    job = ("train", "maze", "--runs", 5, "--episodes", 50, "--max-steps", 200, "--algo")
    assert cli_json(*job, mine(text)) == {**cli_json(*job, "q-learning"), "algo": "mine.py"}


def test_a_mean_that_takes_in_a_move_not_on_offer_is_an_error(cases):
    text = Path("plain-q.py").read_text().replace("Q[s2].max()", "Q[s2].mean()")
    assert "memory.offered[state]" in cli("train", "maze", "--algo", mine(text)).stderr


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (("    explain,", "    explane,"), "did you mean explain?"),
        (("gridtui.learners", "gridtui.learner"), "import from gridtui.learners"),
        (("settings.gamma", "settings.lam"), "did you mean lambda_?"),
        (("move.reward", "move.rewards"), "did you mean reward?"),
        (("RULE =", "def policy(memory): return [1]\nRULE ="), "numbers, shaped (70, 4)"),
        (("RULE =", "def state_values(m): return m.q[:, 0] / 0\nRULE ="), "numbers, shaped (70,)"),
        (("RULE =", "def caveat(*_): 1 / 0\nRULE ="), "ZeroDivisionError"),
    ],
)
def test_a_slip_of_the_pen_is_named_with_its_fix(folder, change, says):
    result = cli("train", "windy", "--episodes", 1, "--algo", mine(SARSA.replace(*change)))
    assert result.exit_code == 2
    assert "mine.py, line " in result.stderr and says in result.stderr
    assert "older gridtui" not in result.stderr
