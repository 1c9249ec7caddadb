import re
import shlex

import numpy as np
import pytest
from scipy import stats

from gridtui.experiment.statistics import Tally, differ, estimate
from tests.support.runs import cli, cli_json, trained


@pytest.mark.parametrize("episodes", [40, 12_000], ids=["threads", "processes"])
def test_results_are_identical_for_any_number_of_threads(episodes):
    command = ("train", "four-by-three", "--runs", 70, "--episodes", episodes)
    assert cli_json(*command, "--threads", 1) == cli_json(*command, "--threads", 5)


def test_run_i_is_the_run_of_seed_plus_i():
    many, one = trained("maze", "sarsa", seed=10, runs=40), trained("maze", "sarsa", seed=43)
    assert np.array_equal(many.q[33], one.q[0])


def test_runs_are_kept_only_when_asked_for():
    results = trained("windy", "sarsa", runs=50, keep_runs=False)
    assert (results.steps.size, len(results.mean_steps)) == (0, 500)


def test_intervals_are_students():
    curves = np.array([[1.0, 5], [2, 9], [6, 0]])
    tally = Tally.of(curves[:1], np.array([2]))
    tally.add(Tally.of(curves[1:], np.array([2, 1])))
    for episode, samples in enumerate([[1, 2, 6], [5, 9]]):
        expected = stats.ttest_1samp(samples, 0).confidence_interval()
        assert [edge[episode] for edge in tally.band] == pytest.approx(list(expected))
    assert estimate(curves[:, 0]).margin == pytest.approx(tally.band[1][0] - 3)


def test_a_difference_is_judged_by_the_paired_test():
    rng, verdicts = np.random.default_rng(0), set()
    for _ in range(200):
        luck = rng.normal(0, 5, 6)
        one, other = luck + rng.normal(0, 1, 6), luck + rng.normal(1.5, 1, 6)
        verdicts.add(is_real := stats.ttest_rel(one, other).pvalue < 0.05)
        assert differ(one, other) == is_real
    assert verdicts == {True, False}


def test_on_the_cliff_q_learning_ends_optimal_and_sarsa_does_not():
    shares = [trained("cliff", algo, runs=50).optimal.mean() for algo in ("q-learning", "sarsa")]
    assert shares == [1, 0]


def test_compare_crosses_learners_with_the_settings_they_use():
    learners = ("--algo", "sarsa", "--algo", "n-step-sarsa")
    records = cli_json(
        "compare", "maze", *learners, "--alpha", "0.1,0.5", "--n", "1,2", "--runs", 2
    )
    tried = [(r["algo"][0], r["settings"]["alpha"], r["settings"].get("n")) for r in records]
    assert tried == [("s", 0.1, None), ("s", 0.5, None)] + [
        ("n", a, n) for a in (0.1, 0.5) for n in (1, 2)
    ]


def test_compare_defaults_to_the_three_learners():
    records = cli_json("compare", "windy", "--runs", 1, "--episodes", 1)
    assert [record["algo"] for record in records] == ["sarsa", "q-learning", "mc"]


def test_equal_learners_differ_within_the_noise():
    options = ("--algo", "q-learning,dyna-q", "--planning", 0, "--runs", 5, "--episodes", 10)
    assert "is within the noise" in cli("compare", "cliff", *options).stdout


def test_compare_ends_with_commands_that_replay_the_typical_and_the_worst_run():
    report = cli("compare", "cliff", "--algo", "sarsa", "--alpha", "0.01,0.5", "--runs", 9).stdout
    assert re.search(r"1 +Sarsa α 0.5 .*\n2 +Sarsa α 0.01", report)
    typical, worst = (shlex.split(line)[2:] for line in report.splitlines()[-2:])
    replayed = [np.mean(cli_json("train", *words)["mean_return"]) for words in (typical, worst)]
    returns = trained("cliff", "sarsa", runs=9).learning_return
    assert replayed == pytest.approx([np.median(returns), returns.min()])


def test_a_step_count_stops_every_run_there():
    assert cli_json("train", "windy", "--steps", 1234, "--runs", 3)["total_steps"] == 3 * 1234
