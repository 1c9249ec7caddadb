import csv
import inspect
from pathlib import Path

import pytest

import gridtui
from gridtui.cli.commands import gridtui as command
from gridtui.settings import ADJUSTABLE, COMMAND_OPTIONS
from tests.support.runs import cli, cli_json, mine, setup_of

WARM = """
DEFAULTS = {"temperature": 0.5, "N": 2, "is_shy": False, "mode": "Soft"}

def learn(memory, settings, move, rng):
    memory.q[0] = settings.temperature, len(range(settings.N)), settings.is_shy, len(settings.mode)
"""
BRIEFLY = ("--episodes", 2, "--max-steps", 3)


def test_a_built_in_setting_that_the_file_reads_is_its_to_be_given(cases):
    job = ("train", "dyna-maze", "--algo", "own-dyna.py", *BRIEFLY)
    assert cli_json(*job)["settings"]["planning"] == 10
    assert cli_json(*job, "--planning", 5)["settings"]["planning"] == 5
    assert "--kappa is not used by own-dyna.py" in cli(*job, "--kappa", 0.5).stderr


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("def learn(m, cfg, *_): cfg.lambda_, cfg.accumulating", {"lambda", "trace"}),
        ("def learn(m, s, *_): f(1, s)\ndef f(x, given): c = given; c.n", {"n"}),
        ("def learn(m, s, *_): getattr(s, 'kappa')", {"kappa"}),
        ("import helper\ndef learn(m, s, *_): helper.f(s)", {"visits"}),
        ("def learn(m, s, *_): m.own.n  # s.planning", set()),
    ],
)
def test_settings_are_followed_under_other_names(folder, source, found):
    mine("def f(options): options.first_visit", "helper.py")
    options = setup_of("windy", mine("DEFAULTS = {}\n" + source)).options
    assert options.keys() - {"gamma", "max_steps"} == found


def test_its_own_settings_reach_it_in_every_episode(folder):
    given = {"temperature": 0.25, "N": 3, "is_shy": True, "mode": "Softer"}
    usual = gridtui.train("windy", mine(WARM), episodes=3, max_steps=2)
    results = gridtui.train("windy", "mine.py", episodes=3, max_steps=2, epsilon=0.3, **given)
    assert usual.q[0, 0, 0].tolist() == [0.5, 2, 0, 4]
    assert results.q[0, 0, 0].tolist() == [0.25, 3, 1, 6]
    assert given.items() <= results.settings.items()


def test_they_are_flags_and_are_reported(folder):
    flags = ("--temperature", "-0.2", "--N=3", "--is-shy", "--mode", "Hard")
    job = ("train", *flags, "windy", "--algo", mine(WARM), *BRIEFLY)
    given = {"temperature": -0.2, "N": 3, "is_shy": True, "mode": "Hard"}
    assert given.items() <= cli_json(*job)["settings"].items()
    assert "temperature −0.2" in cli(*job).stdout
    assert cli_json(*job, "--no-is-shy")["settings"]["is_shy"] is False


@pytest.mark.parametrize(
    "given", [("mine.py", "--temperature", "0.1,0.2"), ("mine.py:temperature=0.1,0.2",)]
)
def test_they_can_be_swept(folder, given):
    mine(WARM)
    job = ("compare", "windy", "--algo", "sarsa", "--algo", *given, "--runs", 1, *BRIEFLY)
    report = cli(*job, "--out", "all.csv").stdout
    assert "mine.py temperature 0.1" in report and "mine.py temperature 0.2" in report
    rows = csv.DictReader(Path("all.csv").read_text().splitlines())
    assert {row["temperature"] for row in rows} == {"", "0.1", "0.2"}


def test_they_can_be_swept_from_python(folder):
    comparison = gridtui.compare("windy", mine(WARM), N=[1, 2, 2.0], runs=1, steps=2)
    assert comparison.labels == ["mine.py N 1", "mine.py N 2"]


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (("--temperature", "hot"), "--temperature must be a number, not hot"),
        (("--temperature",), "--temperature must be a number"),
        (("--temprature", 1), "--temprature is not a setting; did you mean temperature?"),
        (("--episdoes", 1), "did you mean episodes?"),
        (("--temperature", "1,2"), "use compare for several"),
    ],
)
def test_a_wrong_flag_is_refused(folder, flags, says):
    result = cli("train", "windy", "--algo", mine(WARM), *flags)
    assert result.exit_code == 2 and says in result.stderr


@pytest.mark.parametrize(
    ("defaults", "says"),
    [
        ("'alpah': 1", "never reads settings.alpah; did you mean alpha?"),
        ("'seed': 1", "gridtui uses for something else"),
        ("'first_visit': True", "is set by visits"),
        ("'step size': 1", "such as step_size"),
        ("'beta': [1]", "must be a finite number"),
        ("", "line 2: AttributeError: there is no settings.beta; declare it in DEFAULTS"),
    ],
)
def test_a_wrong_declaration_is_refused(folder, defaults, says):
    source = f"DEFAULTS = {{{defaults}}}\ndef learn(memory, settings, *_): settings.beta"
    assert says in cli("train", "windy", "--algo", mine(source)).stderr


def test_no_option_of_a_command_can_be_declared():
    learning = (command.commands[name] for name in ("watch", "race", "train", "compare"))
    names = {parameter.name for one in learning for parameter in one.params}
    names |= inspect.signature(gridtui.compare).parameters.keys() - {"settings"}
    assert names <= {*ADJUSTABLE, *COMMAND_OPTIONS}
