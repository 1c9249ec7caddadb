"""Prediction, the knobs and sweeps, from the command line and from Python."""

import csv
import os
import pickle
import shlex
from pathlib import Path

import numpy as np
import pytest

import gridtui
from gridtui import catalog
from gridtui.experiment.comparison import is_log_spaced
from tests.support.runs import cli, cli_json


def run(line):
    result = cli(*shlex.split(line))
    assert result.exit_code == 0 and not result.stderr, result.stderr
    return result.stdout


def json_of(line):
    return cli_json(*shlex.split(line))


def test_solve_gives_a_policys_values_or_those_after_some_sweeps():
    exact = json_of("solve corners --policy random")
    assert (exact["values"][0], exact["given_policy"]) == ([0, -14, -20, -22], "random")
    assert json_of("solve corners --algo policy-evaluation")["values"] == exact["values"]

    swept = json_of("solve corners --algo policy-evaluation --sweeps 2,0")
    assert (swept["sweeps"], swept["values"][0]) == (2, [0, -1.75, -2, -2])
    assert swept["policy"][0] == ["", "←", "←", "↑→↓←"]
    assert [one["values"][1] for one in swept["after"]] == [[0, 0, 0, 0], [-1.75, -2, -2, -2]]


def test_sweeps_need_no_finite_answer():
    assert json_of("solve windy --step-reward 1 --sweeps 3")["start_value"] == 3


def test_policy_iteration_counts_its_improvements():
    assert json_of("solve corners --algo policy-iteration")["improvements"] == 1
    assert "sweeps and 1 improvement of its" in run("solve corners --algo policy-iteration")
    assert "improvements" not in json_of("solve corners --algo value-iteration")


def test_training_reports_the_error_and_no_greedy_policy(folder):
    record = json_of("train random-walk --episodes 5 --runs 2 --out a.csv --out a.npz")
    results = gridtui.train("random-walk", "td", episodes=5, runs=2)
    assert record["mean_error"] == results.mean_error.tolist()
    assert record["optimal"] == record["greedy_steps"] == [None, None]
    with Path("a.csv").open() as file:
        assert [float(row["error"]) for row in csv.DictReader(file)] == [*results.errors.flat]
    assert np.array_equal(np.load("a.npz")["values"], results.values)

    report = run("train random-walk --tables")
    assert "True values of the random policy" in report and "after 10 episodes" in report
    assert "reedy" not in report and "ptimal" not in report


def test_prediction_is_ranked_by_error_and_divergence_comes_last():
    line = (
        "compare random-walk-19 --algo td-lambda --lambda 1 --alpha 1,0.01,0 --episodes 30 --runs 4"
    )
    records = json_of(line)
    assert [(one["rank"], one["ranked_by"]) for one in records] == [
        (3, "error"),
        (1, "error"),
        (2, "error"),
    ]
    assert records[1]["score"] == pytest.approx(np.mean(records[1]["mean_error"]))
    assert records[0]["mean_error"][-1] is None
    assert "The values have diverged" in run(line)


def test_values_that_overshoot_are_called_diverged_long_before_they_overflow():
    assert "have diverged" in run("train random-walk --algo td-lambda --alpha 1 --lambda 1")
    assert "diverged" not in run("train noisy-grid --algo mc-prediction --alpha 1 --runs 5")


@pytest.mark.parametrize("world", catalog.WORLDS)
def test_every_built_in_worlds_values_are_printed_in_80_columns(monkeypatch, world):
    monkeypatch.setenv("COLUMNS", "80")
    assert "too wide" not in run(f"solve {world} --policy random")


def test_an_episode_that_a_run_did_not_reach_has_no_error():
    results = gridtui.train("random-walk", "td", steps=40, runs=5)
    assert np.isfinite(results.errors).sum(axis=1).tolist() == results.episodes_run.tolist()


def test_a_rule_is_swept_as_a_setting_is():
    line = (
        "compare noisy-grid --algo sarsa --slip 0,0.5 --step-reward -1,[-3,1] --runs 2 --episodes 5"
    )
    records = json_of(line)
    rules = [(one["rules"]["slip"], one["rules"]["step_reward"]) for one in records]
    assert rules == [(0, -1), (0, [-3, 1]), (0.5, -1), (0.5, [-3, 1])]
    alone = json_of(
        "train noisy-grid --algo sarsa --slip 0.5 --step-reward [-3,1] --runs 2 --episodes 5"
    )
    assert alone["mean_return"] == records[3]["mean_return"]
    assert "with the chance shown. A step earns the reward shown" in run(line)


def test_a_learner_may_have_values_of_its_own():
    line = "compare random-walk --algo td:alpha=0.2,0.3 --algo n-step-td:n=2 --alpha 0.4 --runs 2"
    settings = [one["settings"] for one in json_of(line)]
    assert [(one["alpha"], one.get("n")) for one in settings] == [
        (0.2, None),
        (0.3, None),
        (0.4, 2),
    ]


@pytest.mark.parametrize(
    ("values", "is_log"),
    [
        ([1, 2, 4, 8], True),
        ([0.001, 0.01, 0.1], True),
        ([0.01, 0.02, 0.05, 0.1, 0.2, 0.5], True),
        ([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1], False),
        ([0.1, 0.5, 0.9], False),
        ([0, 5, 50], False),
        ([1, 100], False),
    ],
)
def test_values_that_grow_by_a_factor_get_a_log_axis(values, is_log):
    assert is_log_spaced(values) == is_log


def test_the_user_chooses_the_axis_and_its_scale():
    line = "compare random-walk --algo n-step-td --n 1,4,16 --alpha 0.1,0.2 --runs 2 --episodes 3"

    def axis(flags):
        rows = run(f"{line} {flags}").partition("Ranked by")[0].strip().splitlines()
        return rows[-1].split()[0], rows[-1].index(rows[-1].split()[2])

    (name, log_place), (_, linear_place) = axis(""), axis("--scale linear")
    assert name == "n" and log_place > 1.5 * linear_place
    assert axis("--axis alpha")[0] == "α"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train windy --policy random", "--policy is not used by sarsa: control finds a policy"),
        ("windy --algo q-learning --policy optimal", "--policy is not used by q-learning"),
        ("solve windy --algo value-iteration --policy random", "--policy is not used by value-it"),
        ("solve windy --policy up.txt", "the policy is 1×3 but the world is 7×10"),
        ("solve line.txt --policy up.txt", "up.txt never ends an episode from (0,0)"),
        ("train line.txt --algo td --policy up.txt", "lead its arrows to an end, or use a gamma"),
        ("line.txt --algo td --policy up.txt", "never ends an episode"),
        ("solve teleport --policy random --gamma 1", "the random policy never ends an episode"),
        ("solve windy --policy optimum", "no such policy or file; did you mean optimal?"),
        ("windy --algo td --kiosk --policy up.txt", "--kiosk opens no files"),
        ("race windy --kiosk --algo td:policy=up.txt,random", "--kiosk opens no files"),
        ("compare windy --algo td,sarsa", "no score in common"),
        ("race windy --algo td,sarsa", "no score in common"),
        ("race windy --algo td --alpha 0,.1,.2,.3,.4,.5,.6", "this makes 7"),
        ("solve windy --slip 1.5", "--slip must be a number from 0 to 1"),
        ("solve windy --step-reward nan", "--step-reward must be a number from"),
        ("train windy --step-reward -1,2", "such as [-12,10]"),
        ("--slip 0.1", "--slip needs a world"),
        ("solve windy --sweeps -1", "--sweeps must be a whole number from 0"),
        ("train windy --trace replacing", "--trace is not used by sarsa"),
        ("train windy --algo sarsa:alpha=0.1,0.2", "use compare for several"),
        ("compare windy --algo sarsa:alfa=1", "did you mean alpha?"),
        ("compare windy --algo sarsa:alpha=1:alpha=0", "given twice"),
        ("compare windy --alpha 0.1,0.2 --axis gamma", "choose alpha"),
        ("compare windy --alpha 0,0.2 --scale log", "no place for a --alpha of 0"),
        ("compare windy --scale log", "--scale is for a sweep"),
        ("train windy --chart error", "--chart error is for prediction"),
        ("train windy --algo td --chart values", "is for a corridor"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused_with_its_cause(folder, line, cause):
    Path("line.txt").write_text("S.G")
    Path("up.txt").write_text("^^G")
    result = cli(*shlex.split(line))
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_policy_that_never_ends_has_values_with_a_discount(folder):
    Path("line.txt").write_text("S.G")
    Path("Up.txt").write_text("^>G")
    assert json_of("solve line.txt --policy Up.txt --gamma 0.5")["values"] == [[-2, -1, 0]]


def test_python_compares_as_the_command_does():
    found = gridtui.compare("cliff", ["sarsa", "q-learning"], alpha=[0.2, 0.6], steps=900, runs=3)
    records = json_of("compare cliff --algo sarsa,q-learning --alpha 0.2,0.6 --steps 900 --runs 3")
    assert (found.ranks, found.scores) == tuple(
        [one[key] for one in records] for key in ("rank", "score")
    )
    assert [one.total_steps.tolist() for one in found] == [[900] * 3] * 4
    assert found.labels[1] == "Sarsa α 0.6" and "Sarsa α 0.6" in repr(found)
    assert pickle.loads(pickle.dumps(found)).ranks == found.ranks


def test_the_knobs_also_turn_on_a_world_that_is_loaded_already():
    world = gridtui.load_world("bridge")
    assert gridtui.solve(world, slip=0).start_value == pytest.approx(10 * 0.9**5)
    assert gridtui.train(world, "sarsa", episodes=1, slip=0).settings["slip"] == 0
    assert gridtui.solve(world).start_value == pytest.approx(-17.28)
    with pytest.raises(gridtui.InputError, match="slip must be a number from 0 to 1"):
        gridtui.solve(world, slip=2)


OWN = """
def learn(memory, settings, move, rng):
    v = memory.v
    future = 0.0 if move.ended else v[move.next_state]
    v[move.state] += settings.alpha * (move.reward + settings.gamma * future - v[move.state])
"""


@pytest.mark.parametrize("source", [OWN, OWN.replace("0.0 if move.ended else ", "")])
def test_a_learner_of_ones_own_may_learn_v_and_finds_0_at_the_ends(folder, source):
    Path("mine.py").write_text('LEARNS = "V"' + source)
    mine, td = json_of("compare random-walk --algo mine.py,td --runs 2")
    assert mine["mean_error"] == td["mean_error"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (OWN, 'line 3: .*put LEARNS = "V"'),
        ('LEARNS = "V"' + OWN.replace("memory.v", "memory.q"), "has memory.v"),
        ('LEARNS = "V"' + OWN.replace("0.0", "float('nan')"), "line 5: .*not finite"),
        ('LEARNS = "V"' + OWN + "    memory.policy[0] = 1", "it is given, and cannot be changed"),
        ('LEARNS = "W"' + OWN, "LEARNS must be"),
        ('LEARNS = "pi"' + OWN, "add a function policy"),
    ],
)
def test_a_slip_in_such_a_learner_is_named(folder, source, cause):
    Path("mine.py").write_text(source)
    with pytest.raises(gridtui.InputError, match=cause):
        gridtui.train("random-walk", "mine.py")


def test_a_learner_that_keeps_v_on_the_side_is_told_how_to_have_it_scored(folder):
    hooks = """
from gridtui.learners import Memory, first_values

def new_memory(offered, settings, rng):
    q = first_values(offered, settings, rng)
    return Memory(q, offered, q[:, 0].copy())

def state_values(memory):
    return memory.own
"""
    Path("mine.py").write_text(hooks + OWN.replace("memory.v", "memory.own"))
    assert 'put LEARNS = "V"' in run("train corners --algo mine.py --episodes 3")


def test_a_policy_from_a_pipe_serves_several_runs():
    reading, writing = os.pipe()
    os.write(writing, b"L>>>>>G")
    os.close(writing)
    records = json_of(f"compare random-walk --policy /dev/fd/{reading} --runs 1 --episodes 2")
    os.close(reading)
    assert [one["mean_steps"] for one in records] == [[3, 3]] * 3


def test_with_several_discounts_the_rules_name_none_of_them():
    assert "Discount γ as shown." in run("compare random-walk --algo td --gamma 0,0.5 --runs 2")
