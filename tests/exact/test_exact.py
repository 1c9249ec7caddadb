import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gridtui
from gridtui import catalog
from gridtui.errors import InputError
from gridtui.exact import action_values, best_values, expected_steps, solve
from gridtui.worlds import load_world, parse_world
from tests.support.runs import drawn


@pytest.mark.parametrize(
    ("name", "step", "steps"),
    [
        ("windy", 0, 15),
        ("windy-king", 0, 7),
        ("windy-stay", 0, 7),
        ("windy-stochastic", 0, 10.9646),
        ("maze", 0, 4),
        ("cliff", 0, 13),
        ("dyna-maze", 0, 14),
        ("blocking-maze", 999, 10),
        ("blocking-maze", 1000, 16),
        ("shortcut-maze", 2999, 16),
        ("shortcut-maze", 3000, 10),
        ("teleport", 0, math.inf),
    ],
)
def test_the_best_path_has_its_published_length(name, step, steps):
    assert gridtui.solve(name, step=step).expected_steps == pytest.approx(steps, abs=5e-5)


@pytest.mark.parametrize(
    ("name", "gamma", "value"),
    [
        ("cliff", None, -13),
        ("frozen-lake", None, 0.5420),
        ("frozen-lake", 1, 0.8235),
        ("frozen-lake-8x8", None, 0.4146),
        ("frozen-lake-8x8", 1, 1),
    ],
)
def test_the_start_has_its_published_value(name, gamma, value):
    assert gridtui.solve(name, gamma=gamma).start_value == pytest.approx(value, abs=5e-5)


def test_gusts_with_four_moves():
    world = parse_world(
        catalog.source_file("windy").read_text("utf-8").replace("wind =", "gusty = true\nwind ="),
        "g",
    )
    assert gridtui.solve(world).expected_steps == pytest.approx(20.628, abs=5e-4)


def test_teleport_matches_figure_3_5():
    solution = gridtui.solve("teleport")
    assert solution.values[0].round(1).tolist() == [22.0, 24.4, 22.0, 19.4, 17.5]
    assert solution.values[4].round(1).tolist() == [14.4, 16.0, 14.4, 13.0, 11.7]
    assert solution.start_value == pytest.approx(solution.values.mean())


def test_four_by_three_matches_russell_and_norvig():
    expected = [
        [0.8516, 0.9078, 0.9578, 0],
        [0.8016, np.nan, 0.7003, 0],
        [0.7453, 0.6953, 0.6514, 0.4279],
    ]
    np.testing.assert_allclose(gridtui.solve("four-by-three").values, expected, atol=5e-5)


def test_a_random_walk_through_the_wind():
    stage = load_world("windy").stages[0]
    assert expected_steps(stage, stage.offered) == pytest.approx(6146.3, abs=0.05)


@pytest.mark.parametrize(("name", "steps"), [("windy", 17.048), ("windy-king", 8.187)])
def test_the_best_that_an_exploring_policy_can_do(name, steps):
    stage = load_world(name).stages[0]
    values = np.zeros(70)
    for _ in range(2000):
        q = action_values(stage, values, 1)
        values = 0.9 * q.max(axis=1) + 0.1 * q.mean(axis=1)
    assert -values[30] == pytest.approx(steps, abs=5e-4)


def test_a_policy_that_may_never_finish_takes_infinite_steps():
    stage = drawn("S.G").stages[0]
    always_left = np.tile([False, False, False, True], (3, 1))
    assert expected_steps(stage, always_left) == math.inf


def test_a_loop_that_pays_has_no_answer_without_a_discount():
    with pytest.raises(InputError, match="a loop earns reward for ever"):
        gridtui.solve("teleport", gamma=1)


def test_wandering_for_free_beats_a_costly_end():
    solution = gridtui.solve(drawn("S.H", "step_reward = 0"))
    assert (solution.start_value, solution.expected_steps) == (0, math.inf)


def test_ties_at_no_cost_still_lead_to_the_goal():
    assert (
        gridtui.solve(drawn("S..G", "step_reward = 0\n[tiles.G]\nreward = 1")).expected_steps == 3
    )


def test_a_walled_in_cell_has_no_finite_value():
    assert gridtui.solve(drawn("SG#.")).values[0, 3] == -math.inf


def test_equally_good_moves_are_all_optimal():
    assert gridtui.solve(drawn("S. .G")).optimal[0, 0].tolist() == [False, True, True, False]


def test_a_large_world_is_solved_without_a_table_of_states_by_states():
    rows = ["." * 200] * 200
    rows[0], rows[-1] = "S" + "." * 199, "." * 199 + "G"
    assert gridtui.solve(drawn(" ".join(rows))).expected_steps == 398


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from("....#HC"), min_size=14, max_size=14),
    st.lists(st.integers(-2, 2), min_size=4, max_size=4),
    st.sampled_from(["slip = 0.3", "gusty = true", 'moves = "king"', 'blocked = "forbid"', ""]),
    st.sampled_from([(-1, 1), (-1, 0.9), (0, 0.9), (0.5, 0.8), (0, 1), (-1, 0)]),
)
def test_the_solver_agrees_with_plain_value_iteration(tiles, wind, rule, economy):
    letters, (step_reward, gamma) = "S" + "".join(tiles) + "G", economy
    rows = " ".join(letters[at : at + 4] for at in range(0, 16, 4))
    keys = f"{rule}\nwind = {wind}\nstep_reward = {step_reward}\ngamma = 0.5\n[tiles.G]\nreward = 3"
    stage, values = drawn(rows, keys).stages[0], np.zeros(16)
    for _ in range(1500):
        before, values = values, best_values(action_values(stage, values, gamma), stage.offered)
    assume(abs(values - before)[stage.reachable].max() < 1e-10)
    exact = solve(stage, gamma).values
    np.testing.assert_allclose(exact[stage.reachable], values[stage.reachable], atol=1e-6)


def test_on_ice_the_path_goes_by_the_likeliest_slips():
    path = gridtui.solve("frozen-lake").path
    assert path == [(0, 0), (1, 0), (2, 0), (2, 1), (3, 1), (3, 2), (3, 3)]
