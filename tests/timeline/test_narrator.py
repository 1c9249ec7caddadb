"""The line above the grid."""

import pytest

import gridtui
from gridtui import catalog
from gridtui.engine.setup import opening_algorithm
from gridtui.timeline import Steer, Tune
from gridtui.timeline.timeline import finish
from gridtui.worlds import load_world
from tests.support.runs import LEFT, RIGHT, drawn, headline_of, timeline_of


def headlines(timeline, steps, is_fast=False):
    for step in steps:
        finish(timeline.to_step(step))
        yield headline_of(timeline.frame, is_fast)


def test_it_tells_the_task_the_rules_the_search_and_each_milestone_in_turn():
    steps = (0, 20, 50, 500, 1500, 4500, 9000)
    told = list(headlines(timeline_of("windy", "sarsa"), steps, is_fast=True))
    first_episode = gridtui.train("windy", episodes=1).steps[0, 0]
    assert told[:5] == [
        "The agent  @  wants to get from S to  G  in as few steps as it can.",
        "The wind ⇡ pushes it up on each step: a cell for each small arrow.",
        "Each step costs 1. It is told none of this: it learns by trial and error.",
        "Hurrying on, while it searches for  G  by trial and error.",
        f"It first reached  G  after {first_episode:,} steps. Now it tries again and again.",
    ]
    assert told[5].startswith(f"Getting better: its episodes took {first_episode:,} steps at first")
    assert told[6].startswith("It had found a best path by episode ")


def test_the_first_best_path_is_where_the_narrator_says():
    timeline = timeline_of("windy", "q-learning")
    finish(timeline.to_episode_end(250))
    episode = int(headline_of(timeline.frame, is_fast=True).split("episode ")[1].split(":")[0])
    steps = [
        gridtui.train("windy", "q-learning", episodes=n).greedy_steps[0]
        for n in (episode - 1, episode)
    ]
    assert steps[0] > steps[1] == 15


@pytest.mark.parametrize(
    ("world", "algo", "step", "says"),
    [
        ("cliff", "sarsa", 20, "C  costs 100 and sends it back to S."),
        ("frozen-lake", "sarsa", 0, "wants to reach  G  without a fall"),
        ("frozen-lake", "sarsa", 20, "67% of moves slip sideways."),
        ("dyna-maze", "dyna-q", 20, "counts ×0.95 (γ)"),
        ("teleport", "sarsa", 0, "as much reward as it can"),
        ("blocking-maze", "dyna-q", 1001, "The world changed at step 1,000"),
        ("cliff", "sarsa", 10_000, "keeps the line away from danger"),
        ("cliff", "q-learning", 10_000, "It has learned a best path"),
        ("corners", "value-iteration", 99, "Done: the values settled after 4 sweeps"),
    ],
)
def test_each_world_is_told_its_own_way(world, algo, step, says):
    assert says in next(headlines(timeline_of(world, algo), [step]))


def test_where_a_hole_is_the_best_ending_the_goal_is_not_called_the_task():
    world = drawn("HS.....G", "tiles.H.reward = -2")
    assert "as much reward as it can" in headline_of(timeline_of(world, "sarsa").frame)


def test_the_first_episode_is_quoted_alike_however_long_the_run():
    timeline, quoted = timeline_of("frozen-lake", "sarsa"), set()
    for episode in (200, 600):
        finish(timeline.to_episode_end(episode))
        quoted.add(
            headline_of(timeline.frame, is_fast=True).partition(":")[2].partition(" at first")[0]
        )
    assert len(quoted) == 1 and quoted != {""}


def test_a_best_path_under_another_discount_is_not_recalled():
    timeline = timeline_of("cliff", "q-learning")
    finish(timeline.to_episode_end(200))
    assert "best path" in headline_of(timeline.frame, is_fast=True)
    timeline.intervene(Tune("gamma", 0.0))
    assert "best path" not in headline_of(timeline.frame, is_fast=True)


def test_a_hole_is_not_the_first_goal():
    timeline = timeline_of(drawn("HSG"), "q-learning")
    for action in (LEFT, LEFT, RIGHT, RIGHT):
        timeline.intervene(Steer(action))
    assert timeline.frame.first_goal == (3, 3)


@pytest.mark.parametrize("world", catalog.WORLDS)
def test_every_headline_fits_on_one_line(world):
    steps = (0, 7, 12, 20, 50, 70, 300, 1100, 3100, 6000, 9823, 12_000)
    for algo in {"sarsa", opening_algorithm(load_world(world), ()).name}:
        timeline = timeline_of(world, algo, planning=2)
        for headline in headlines(timeline, steps):
            assert 0 < len(headline) <= 78, headline
            assert len(headline_of(timeline.frame, is_fast=True)) <= 78
