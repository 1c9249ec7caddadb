"""A class's files, compared at once."""

import json

import pytest

import gridtui
from tests.support.runs import cli, mine

IDLE = "def learn(*_): pass"
BRIEFLY = ("--runs", 2, "--episodes", 2, "--max-steps", 5)


def test_files_of_one_name_are_told_apart_by_their_folders(folder):
    names = [mine(IDLE, name) for name in ("x/a/mine.py", "x/b/mine.py", "mine.py", "x/a/it.py")]
    labels = gridtui.compare("windy", names, runs=1, steps=1).labels
    assert labels == ["a/mine.py", "b/mine.py", "mine.py", "it.py"]


@pytest.mark.parametrize(
    "source",
    [
        "def oops(:",
        "import gymnasium",
        "def learn(*_): 1 / 0",
        IDLE + "\ndef caveat(*_): 1 / 0",
        IDLE + "\ndef new_memory(*_): pass",
    ],
)
def test_one_bad_file_leaves_the_others_ranked_and_saved(folder, source):
    names = f"{mine(source, 'bad.py')},{mine(IDLE)},sarsa"
    result = cli("compare", "windy", "--algo", names, *BRIEFLY, "--json", "--out", "all.csv")
    assert result.exit_code == 2 and result.stderr.startswith("gridtui: bad.py")
    assert [record["algo"] for record in json.loads(result.stdout)] == ["mine.py", "sarsa"]
    assert "mine.py" in (folder / "all.csv").read_text()


@pytest.mark.parametrize("body", ["1 / settings.heat", "oops("])
def test_a_sweep_that_is_lost_takes_nothing_else_with_it(folder, body):
    mine(f"DEFAULTS = {{'heat': 1}}\ndef learn(memory, settings, *_): {body}")
    sweep = ("--heat", "0,1", "--axis", "heat")
    result = cli("compare", "windy", "--algo", "mine.py,sarsa", *sweep, *BRIEFLY)
    assert result.exit_code == 2 and "Ranked by" in result.stdout
    assert "mine.py, line 2" in result.stderr


def test_from_python_it_is_a_warning_unless_none_is_left(folder):
    bad = [mine("def oops(:", "one.py"), mine("def learn(*_): 1 / 0", "two.py")]
    with pytest.warns(UserWarning, match=r"(one|two)\.py, line 1") as heard:
        assert gridtui.compare("windy", [*bad, "sarsa"], runs=1, steps=2).labels == ["Sarsa"]
    assert len(heard) == 2
    with pytest.raises(gridtui.InputError, match=r"one\.py, line 1.*two\.py, line 1"):
        gridtui.compare("windy", bad, runs=1, steps=2)
