import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from gridtui import __version__, catalog
from tests.support.runs import cli, cli_json
from tests.support.terminal import GRIDTUI, Terminal

FULL = Path("/dev/full")


def test_train_json_has_the_promised_keys():
    record = cli_json("train", "windy", "--episodes", 30, "--runs", 2, "--seed", 4, "--alpha", 0.4)
    assert [record[key] for key in ("world", "algo", "seed", "runs", "episodes")] == [
        "windy",
        "sarsa",
        4,
        2,
        30,
    ]
    assert record["settings"] == {
        "epsilon": 0.1,
        "alpha": 0.4,
        "gamma": 1,
        "epsilon_decay": 1,
        "epsilon_min": 0,
        "initial_q": 0,
        "max_steps": 10_000,
    }
    assert record["total_steps"] == 2 * sum(record["mean_steps"]) == -2 * sum(record["mean_return"])
    assert record["episodes_run"] == [30, 30]
    assert record["greedy_steps"] == [None, None]


def test_greedy_steps_splits_ties_evenly():
    record = cli_json("train", "windy", "--alpha", 0, "--episodes", 1, "--max-steps", 1)
    assert record["greedy_steps"] == [pytest.approx(6146.3, abs=0.05)]


def test_the_mean_is_over_the_runs_still_going():
    record = cli_json("train", "maze", "--algo", "mc-softmax", "--runs", 3)
    assert len(record["mean_steps"]) == max(record["episodes_run"]) < record["episodes"]
    assert record["mean_steps"][-1] == 4


def test_solve_json_has_null_for_walls_and_a_phase_for_each_map():
    record = cli_json("solve", "blocking-maze")
    assert record["values"][3][:8] == [None] * 8
    assert record["start_value"] == pytest.approx(0.95**9)
    assert [(p["from_step"], p["expected_steps"]) for p in record["phases"]] == [
        (0, 10),
        (1000, 16),
    ]
    assert cli_json("solve", "teleport")["expected_steps"] is None


def test_the_maze_report_has_its_tables():
    assert re.search(
        r"Path: S0 S3 S4 S7 S8[\s\S]*Q table[\s\S]*Σ\|ΔV\|", cli("train", "maze").stdout
    )
    softmax = cli("train", "maze", "--algo", "mc-softmax").stdout
    assert re.search(r"π table[\s\S]*Σ\|Δπ\|[\s\S]*stopped by itself", softmax)


def test_the_mazes_json_has_its_tables_too():
    record = cli_json("train", "maze", "--algo", "q-learning")
    assert record["table"][7] == [
        pytest.approx(0.05, abs=0.05),
        pytest.approx(1, abs=1e-3),
        None,
        None,
    ]
    assert record["change"][19] == pytest.approx(0.072, abs=0.003)


def test_a_run_that_cannot_finish_is_cut_and_says_so():
    report = cli("train", "windy", "--episodes", 3, "--max-steps", 5).stdout
    assert "3 episodes cut at the limit of 5 steps" in report


@pytest.mark.parametrize("world", catalog.WORLDS)
def test_every_world_prints_in_ascii(world):
    short = ("--episodes", 3, "--max-steps", 50)
    for command in (["solve"], ["train", *short], ["compare", *short, "--runs", 2]):
        report = cli(*command, world, "--ascii").stdout
        assert report.isascii() and "?" not in report and len(report) > 200


def test_list_names_everything():
    names = [line.split()[0] for line in cli("list").stdout.splitlines() if line.startswith(" ")]
    assert names == [*catalog.LESSONS, *catalog.WORLDS, *catalog.ALGORITHMS]


def test_a_shown_world_is_a_world_file(folder):
    (folder / "mine.toml").write_bytes(cli("show", "teleport").stdout_bytes)
    assert cli_json("solve", "mine.toml")["values"] == cli_json("solve", "teleport")["values"]


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("wndy", "did you mean windy?"),
        ("trian windy", "did you mean train?"),
        ("train clif", "did you mean cliff?"),
        ("windy --algo qlearning", "did you mean q-learning?"),
        ("show sarsaa", "did you mean sarsa?"),
        ("train windy --epsilon 1.5", "--epsilon must be a number from 0 to 1, not 1.5"),
        ("train windy --alpha nan", "--alpha must be a number from 0 to 1"),
        ("train windy --episodes -3", "--episodes must be a whole number from 1 to"),
        ("train windy --seed -1", "--seed must be a whole number from 0 to"),
        ("train windy --initial-q 2:1", "--initial-q must be"),
        ("windy --speed 0", "--speed must be auto, max, or steps a second"),
        ("compare windy --alpha 0.1,x", "--alpha must be a number from 0 to 1, not x"),
        ("train windy --lambda 0.5", "--lambda is not used by sarsa"),
        ("train windy --algo value-iteration", "gridtui solve windy"),
        ("race windy --algo sarsa --algo policy-iteration", "is a planner"),
        ("race windy --algo sarsa", "a race takes 2 to 6 lanes"),
        ("solve windy --algo sarsa", "gridtui train windy"),
        ("solve teleport --gamma 1", "no finite answer"),
        ("train windy --algo missing.py", "missing.py: No such file"),
        ("windy --kiosk --algo mine.py", "--kiosk opens no files"),
        ("train windy --runs 999999999 --episodes 999999", "the limit is 2 GiB"),
        ("train windy --runs 999999 --out a.xls", "the extension is unknown"),
        ("train windy --runs 999999 --out missing/a.png", "cannot be written"),
    ],
)
def test_bad_input_names_the_cause_and_the_fix(folder, command, says):
    result = cli(*command.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert says in result.stderr


def test_version_and_help():
    assert cli("--version").stdout == f"gridtui {__version__}\n"
    assert "Examples:" in cli().stdout  # there is no terminal here


def test_help_loads_neither_numpy_nor_textual():
    command = [sys.executable, "-X", "importtime", "-m", "gridtui", "train", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imports
    assert not re.search("numpy|textual", imports)


def test_a_single_run_does_not_load_numba():
    command = [sys.executable, "-X", "importtime", "-m", "gridtui", "train", "maze", "--json"]
    assert "numba" not in subprocess.run(command, capture_output=True, text=True, check=True).stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("fro", {"frozen-lake", "frozen-lake-8x8"}),
        ("c", {"check", "compare", "cliff", "corners"}),
        ("train dy", {"dyna-maze"}),
        ("windy --algo dy", {"dyna-q", "dyna-q-plus"}),
    ],
)
def test_the_shell_completes_worlds_and_learners(typed, offered):
    words = {"COMP_WORDS": f"gridtui {typed}", "COMP_CWORD": str(len(typed.split()))}
    env = {**os.environ, **words, "_GRIDTUI_COMPLETE": "bash_complete"}
    answer = subprocess.run([GRIDTUI], env=env, capture_output=True, text=True).stdout
    assert {line.removeprefix("plain,") for line in answer.split()} == offered


def test_a_long_job_shows_progress_and_ctrl_c_leaves_no_file(folder):
    with Terminal("train", "windy", "--runs", 1_000_000, "--out", "curve.png") as terminal:
        terminal.wait_for(r"Training .*%")
        terminal.press("ctrl+c")
        assert terminal.wait_for_exit() == 130
        assert b"Traceback" not in terminal.output
        assert terminal.is_restored()
    assert not list(folder.iterdir())


def test_a_policy_with_nothing_learned_has_no_path():
    assert "There is no path yet" in cli("train", "windy", "--alpha", 0, "--episodes", 1).stdout


@pytest.mark.parametrize(
    ("world", "says"),
    [
        ("frozen-lake", "Optimal policy      takes 48.71 steps on average"),
        ("four-rooms", "Optimal policy      takes "),
        ("windy-stochastic", "Best possible       10.96 steps on average"),
        ("cliff", "Best possible       13 steps\n"),
    ],
)
def test_a_length_is_called_the_best_possible_only_where_it_is_a_minimum(world, says):
    report = cli("solve", world).stdout
    assert says in report
    assert ("Best possible" in report) == ("Best possible" in says)


def run(*arguments, env=None, **options):
    command = [GRIDTUI, *map(str, arguments)]
    return subprocess.run(
        command, stderr=subprocess.PIPE, env={**os.environ, **(env or {})}, **options
    )


@pytest.mark.skipif(not FULL.exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("command", ["solve windy", "solve windy --json", "show sarsa", "--help"])
def test_a_full_disk_is_an_error_without_a_traceback(command):
    with FULL.open("w") as full:
        result = run(*command.split(), stdout=full, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("gridtui: the output cannot be written (No space left")
    assert result.stderr.count("\n") == 1


def test_a_loop_of_links_cannot_be_written_to(folder):
    (folder / "a.csv").symlink_to("b.csv")
    (folder / "b.csv").symlink_to("a.csv")
    result = cli("train", "maze", "--out", "a.csv")
    assert (result.exit_code, "a.csv: cannot be written" in result.stderr) == (2, True)
    assert (folder / "a.csv").is_symlink()


@pytest.mark.parametrize(
    "module", ["click", "gridtui.cli.options", "numpy._core._multiarray_umath"]
)
def test_ctrl_c_while_it_is_starting_shows_no_traceback(module):
    interrupting = (
        "import os, sys\n"
        "def hook(event, arguments):\n"
        f"    if event == 'import' and arguments[0] == {module!r}: os.kill(os.getpid(), 2)\n"
        "sys.addaudithook(hook)\n"
        "from gridtui.cli import main; main()"
    )
    command = [sys.executable, "-c", interrupting, "solve", "windy"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (130, "gridtui: interrupted\n")


@pytest.mark.parametrize("command", ["solve windy", "train maze", "list"])
def test_a_report_sent_to_a_file_on_windows_is_in_ascii(command):
    result = run(*command.split(), env={"PYTHONIOENCODING": "cp1252"}, stdout=subprocess.PIPE)
    assert (result.returncode, result.stdout.isascii()) == (0, True)


def test_show_writes_a_file_but_never_over_one(folder):
    assert cli("show", "sarsa", "--out", "mine.py").exit_code == 0
    assert (folder / "mine.py").read_bytes() == catalog.source_file("sarsa").read_bytes()
    assert "the file exists" in cli("show", "mc", "--out", "mine.py").stderr
    assert b"Sarsa" in (folder / "mine.py").read_bytes()


@pytest.mark.parametrize(
    ("marker", "advice"),
    [
        ("pipx_metadata.json", "pipx inject gridtui matplotlib"),
        ("uv-receipt.toml", "uv pip install --python "),
        ("pyvenv.cfg", " -m pip install matplotlib"),
    ],
)
def test_the_advice_for_figures_reaches_the_environment_in_use(folder, monkeypatch, marker, advice):
    (folder / marker).touch()
    monkeypatch.setattr("gridtui.report.output.find_spec", lambda name: None)
    monkeypatch.setattr(sys, "prefix", str(folder))
    assert advice in cli("train", "maze", "--out", "a.png").stderr


def test_closed_output_is_an_error_without_a_traceback():
    result = run("train", "maze", preexec_fn=lambda: os.close(1), text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
