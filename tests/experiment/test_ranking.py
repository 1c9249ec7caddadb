import re
from pathlib import Path

import numpy as np
import pytest

from gridtui.judging.scores import Totals, return_per_episode
from tests.support.runs import cli, cli_json

STANDS_STILL = "def choose(*_): return 3\ndef learn(*_): pass"
JUMPS_IN = "def choose(*_): return 2\ndef learn(*_): pass"


def ranked(*arguments, by="algo"):
    records = cli_json("compare", *arguments)
    assert sorted(record["rank"] for record in records) == list(range(1, len(records) + 1))
    records.sort(key=lambda record: record["rank"])
    return [record.get(by) or record["settings"][by] for record in records]


def test_with_a_step_count_the_learner_that_finishes_most_is_first():
    job = ("windy", "--steps", 8000, "--runs", 30)
    assert ranked(*job) == ["q-learning", "sarsa", "mc"]
    assert "Each is clearly ahead" in cli("compare", *job).stdout


@pytest.mark.parametrize(
    "limit",
    [
        ("--steps", 3000),
        ("--steps", 3000, "--gamma", 0.9),
        ("--episodes", 200, "--max-steps", 20),
        ("--episodes", 200, "--max-steps", 20, "--gamma", 0.9),
    ],
)
def test_never_finishing_does_not_beat_finishing(folder, limit):
    Path("still.py").write_text(STANDS_STILL)
    job = ("cliff", "--algo", "still.py,q-learning", "--runs", 3, *limit)
    assert ranked(*job) == ["q-learning", "still.py"]
    assert re.search(r"2 +still.py +none finished", cli("compare", *job).stdout)


def test_finishing_often_in_a_hole_does_not_beat_reaching_the_goal(folder):
    Path("jump.py").write_text(JUMPS_IN)
    Path("w.txt").write_text("S...G\nH....")
    job = ("w.txt", "--algo", "jump.py,sarsa", "--runs", 3, "--steps", 2000)
    assert ranked(*job) == ["sarsa", "jump.py"]


def test_where_the_world_pays_to_be_stayed_in_never_finishing_wins(folder):
    Path("still.py").write_text(STANDS_STILL)
    Path("jump.py").write_text(JUMPS_IN)
    Path("w.toml").write_text('map = ["S", "G"]\nstep_reward = 1\ngamma = 0.9')
    job = ("w.toml", "--algo", "jump.py,still.py", "--runs", 2, "--episodes", 3, "--max-steps", 50)
    assert ranked(*job) == ["still.py", "jump.py"]


@pytest.mark.parametrize("length", [(), ("--steps", 2000)])
def test_a_far_large_prize_beats_a_near_small_one(cases, length):
    job = ("two-goals.toml", "--algo", "q-learning", "--initial-q", "0,20", "--runs", 30, *length)
    assert ranked(*job, by="initial_q") == [20, 0]
    assert ranked(*job, "--gamma", 0.3, by="initial_q") == [0, 20]


def test_the_report_judges_a_policy_by_its_value_where_steps_would_mislead(cases):
    report = cli("train", "two-goals.toml", "--algo", "q-learning").stdout
    assert re.search(
        r"Greedy path +expected return 0.95\nBest possible +expected return 7.738", report
    )


def test_one_long_first_episode_does_not_swamp_the_ranking_and_the_table_shows_its_column():
    job = ("dyna-maze", "--algo", "dyna-q", "--planning", "0,5,50", "--episodes", 50)
    report, records = cli("compare", *job).stdout, cli_json("compare", *job)
    assert "Each is clearly ahead" in report
    for record in records:
        row = rf"{record['rank']} +Dyna-Q planning {record['settings']['planning']} +(\S+)"
        assert float(re.search(row, report)[1]) == pytest.approx(record["score"], abs=1e-4)
    assert [record["rank"] for record in records] == [3, 2, 1]


def test_luck_that_two_settings_share_does_not_hide_their_difference():
    job = ("dyna-maze", "--algo", "dyna-q", "--epsilon", "0.1,0.15", "--episodes", 50)
    assert "Each is clearly ahead" in cli("compare", *job).stdout


def test_a_low_discount_does_not_flatter_a_learner():
    records = cli_json("compare", "cliff", "--algo", "sarsa", "--gamma", "0.5,1", "--runs", 5)
    assert [record["rank"] for record in records] == [2, 1]


def test_where_every_episode_earns_the_same_steps_decide():
    job = ("maze", "--algo", "sarsa", "--gamma", 1, "--alpha", "0,0.5", "--initial-q", 0)
    assert ranked(*job, "--runs", 20, by="alpha") == [0.5, 0]
    assert "Ranked by steps per episode" in cli("compare", *job, "--runs", 20).stdout


def test_time_spent_stuck_counts_with_a_step_count():
    job = ("blocking-maze", "--algo", "dyna-q,dyna-q-plus", "--steps", 3000, "--runs", 10)
    assert ranked(*job) == ["dyna-q-plus", "dyna-q"]


def test_the_score_is_the_mean_discounted_return(folder):
    Path("right.py").write_text("def choose(*_): return 1\ndef learn(*_): pass")
    Path("w.toml").write_text('map = "S..G"\ngamma = 0.5\n[tiles.G]\nreward = 10')
    (record,) = cli_json("compare", "w.toml", "--algo", "right.py", "--runs", 2, "--episodes", 4)
    assert (record["score"], record["final_return"]) == (-1 - 0.5 + 2.5, [8, 8])


@pytest.mark.parametrize(("collected", "score"), [(-120, -120 / 3), (12, 12 / 5)])
def test_an_unfinished_episode_can_only_lower_the_score(collected, score):
    # Four episodes of 10 steps, one of them cut, and then 10 steps of a fifth.
    totals = Totals(*np.array([[50], [4], [1], [10]]), *np.array([[collected / 2]] * 2))
    assert return_per_episode(totals, must_finish=True).tolist() == [score]


def test_a_run_without_a_whole_episode_has_no_final_return():
    assert cli_json("train", "windy", "--steps", 10)["final_return"] == [None]
    assert cli("compare", "cliff", "--steps", 10, "--runs", 3, "--alpha", "0.1,1").exit_code == 0


def test_giving_up_where_going_on_is_dear_does_not_pay(folder):
    Path("w.txt").write_text("S.....GS")
    job = ("w.txt", "--algo", "q-learning", "--runs", 10, "--max-steps", "1,100")
    assert ranked(*job, by="max_steps") == [100, 1]


def test_the_fragment_of_an_episode_that_could_never_finish_does_not_count():
    job = ("compare", "teleport", "--algo", "sarsa", "--runs", 5, "--steps")
    assert cli_json(*job, 101)[0]["score"] == cli_json(*job, 100)[0]["score"]


def test_a_learners_own_discount_does_not_make_its_policy_optimal(cases):
    job = ("two-goals.toml", "--algo", "q-learning", "--initial-q", 20, "--runs", 5)
    records = cli_json("compare", *job, "--gamma", "0.3,0.95")
    assert [set(record["optimal"]) for record in records] == [{False}, {True}]
