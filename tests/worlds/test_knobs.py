"""Exits, corridors, random rewards, the two knobs, and policies in files."""

from pathlib import Path

import pytest

import gridtui
from gridtui import InputError, catalog
from gridtui.exact import OPTIMAL, moves_of
from gridtui.exact.turning import arrows_of
from gridtui.worlds import editing, load_world, parse_world
from gridtui.worlds.policy_file import format_policy, read_policy
from gridtui.worlds.saving import world_text
from tests.support.runs import RIGHT, UP, drawn

EXIT = 'step_reward = -2\nslip = 0.5\ntiles.G = {reward = 7, sends_on = "leaving"}'


def test_landing_on_an_exit_is_an_ordinary_step_and_any_move_then_pays_and_ends():
    stage = drawn("SG", EXIT).stages[0]
    assert stage.transitions(0, RIGHT) == {(1, -2): 0.5, (0, -2): 0.5}
    assert [stage.transitions(1, action) for action in range(4)] == [{(stage.outside, 7): 1}] * 4
    assert stage.ends.tolist() == [False, False, True]


def test_nobody_starts_on_an_exit():
    assert drawn("..G", f'start = "anywhere"\n{EXIT}').stages[0].starts.tolist() == [0, 1]


def test_a_corridor_has_two_moves_and_slips_the_other_way():
    stage = drawn(".S.G", 'moves = "left-right"\nslip = 0.25').stages[0]
    assert [way.arrow for way in stage.directions] == ["→", "←"]
    assert stage.next_states(1, 0) == {2: 0.75, 0: 0.25}


def test_a_corridor_that_is_sure_to_slip_turns_every_move_round():
    world = gridtui.load_world("random-walk", slip=1)
    assert gridtui.solve(world, gamma=0.9).optimal[0, 3].tolist() == [False, True]
    assert gridtui.solve(world, policy=["L>>>>>G"], sweeps=9).start_value == 0
    assert gridtui.train(world, "td", policy=["L<<<<<G"], episodes=3).returns.tolist() == [[1] * 3]


def test_each_step_reward_is_as_likely_and_a_tiles_own_reward_is_not_drawn():
    stage = drawn("S.H G..", "step_reward = [-12, 10, 10]").stages[0]
    assert stage.transitions(0, UP) == pytest.approx({(0, -12): 1 / 3, (0, 10): 2 / 3})
    assert stage.transitions(1, RIGHT) == pytest.approx({(2, -100): 1})


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("step_reward = []", "step_reward has a wrong value"),
        ('step_reward = [1, "a"]', "step_reward.* has a wrong value"),
        (f"step_reward = {[1] * 21}", "a list of at most 20"),
        ('labels = ["A"]', "labels has 1 names but the map has 2 cells"),
        ('labels = ["A", "[b]"]', "use 1 to 6 of"),
        ('learning.policy = "secret.txt"', "must be random or optimal"),
        ('race = ["td", "sarsa"]', "race mixes prediction with control"),
    ],
)
def test_a_wrong_key_is_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        drawn("SG", keys)


def test_a_learners_own_table_beats_the_one_for_prediction_which_beats_the_shared_one():
    world = drawn("SG", "[learning]\nalpha = 0.1\nprediction.alpha = 0.2\ntd.alpha = 0.3")
    alphas = [
        gridtui.train(world, one, episodes=1).settings["alpha"] for one in ("mc", "td-lambda", "td")
    ]
    assert alphas == [0.1, 0.2, 0.3]


def saved(world):
    return parse_world(world_text(world), "saved.toml")


@pytest.mark.parametrize("rules", [{"slip": 0.35}, {"step_reward": -3}, {"step_reward": [1, -4]}])
@pytest.mark.parametrize("name", ["windy", "noisy-grid", "frozen-lake"])
def test_a_knob_is_the_same_as_the_key_and_is_kept_on_saving(name, rules):
    world = gridtui.load_world(name, **rules)
    assert saved(world).rules == world.rules != load_world(name).rules
    assert gridtui.solve(saved(world)).start_value == gridtui.solve(name, **rules).start_value
    assert world_text(world).startswith(catalog.source_file(name).read_text("utf-8")[:30])


def test_a_key_in_another_spelling_is_replaced_and_not_doubled():
    assert saved(
        drawn("SG", "Step-Reward = -2").with_rules({"step_reward": 3}).with_rules({"slip": 0.1})
    ).rules == {"slip": 0.1, "step_reward": 3}


@pytest.mark.parametrize(
    "keys", ["", "tiles.H.reward = -3", "tiles = {h = {reward = -3}}", 'like = "frozen-lake"']
)
def test_rewards_set_in_the_editor_are_kept_on_saving(keys):
    world = drawn("S..H ...G", keys)
    for cell, reward in (((0, 3), -7), ((0, 1), 0.5), ((1, 3), 9), ((1, 0), 0.5), ((0, 2), -2)):
        world = editing.set_reward(world, 0, cell, reward)
    stage = saved(world).stages[0]
    assert stage.layout.rows == ("SABH", "A..G")
    assert [stage.tiles[letter].reward for letter in "ABHG"] == [0.5, -2, -7, 9]
    assert stage.tiles["H"].ends and stage.tiles["G"].ends


CAREFUL = "→→→*↑*↑*↑←←←"


@pytest.mark.parametrize(
    "text",
    [
        ">>>G\n^#^H\n^<<<\n",
        "\ufeff>>>g\r\n^#^h\r\n^<<<\r\n\r\n",
        "My careful policy\n\n  > > > G\n  ^ # ^ H\n  ^ < < <\n",
        "> > > G\n^ # ^ H\n^ < < <\n",
        ">>>G\n^ ^H\n^<<<\n",
        "→,→,→,.\n↑,#,↑,.\n↑,←,←,←",
        "→\t→\t→\tG\n↑\t#\t↑\tH\n↑\t←\t←\t←",
        "➡️➡️➡️*\n⬆️*⬆️*\n⬆️⬅️⬅️⬅️",
    ],
)
def test_a_policy_reads_the_same_however_it_was_typed(folder, text):
    Path("p.txt").write_bytes(text.encode())
    assert read_policy("p.txt", load_world("four-by-three").stages[0]) == CAREFUL


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("four-by-three", ">>>G\n^#^H", "p.txt: the policy is 2×4 but the world is 3×4"),
        ("four-by-three", ">>>G\n^#^H\nS<<<", r"cell \(2,0\) has no arrow"),
        ("four-by-three", ">>>G\n^#^H\n^<?<", "'\\?' is no move"),
        ("four-by-three", ">>>G\n^#^H\n↗<<<", "has ↗, which is not a move there"),
        ("four-by-three", ">>>G\n^#^\n^<<<", "line 2"),
        ("four-by-three", "> > > G\n^ # ^ H\n^> < < <", "keep one, or put"),
        ("four-by-three", "L>>>>>G", "the policy is 1×7"),
        ("four-by-three", "\n", "the file is empty"),
        ("maze", "^>v\n>v^\n^>G", "has ↑, which is not a move there; use → or ↓"),
    ],
)
def test_a_wrong_policy_is_refused_with_its_cause(folder, name, text, cause):
    Path("p.txt").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        read_policy("p.txt", load_world(name).stages[0])


@pytest.mark.parametrize("name", catalog.WORLDS)
def test_a_policy_that_is_written_reads_back_the_same(folder, name):
    world = load_world(name)
    stage = world.stages[0]
    arrows = arrows_of(stage, moves_of(OPTIMAL, stage, world.gamma))
    Path("p.txt").write_text(format_policy(arrows, stage), "utf-8")
    assert read_policy("p.txt", stage) == arrows
