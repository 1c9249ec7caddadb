import numpy as np
import pytest

import gridtui
from gridtui import catalog
from gridtui.engine.planner_run import PlannerRun
from tests.support.runs import drawn, setup_of


def planning(world, algo, sweeps, **options):
    setup = setup_of(world, algo, **options)
    planner = PlannerRun(setup, setup.algorithm)
    planner.advance(sweeps)
    return planner


def test_the_sweeps_are_the_two_array_ones_of_figure_4_1():
    assert planning("corners", "policy-iteration", 2).plan.values[:4].tolist() == [0, -1.75, -2, -2]
    assert planning("corners", "policy-iteration", 10).plan.values[:4].round(1).tolist() == [
        0,
        -6.1,
        -8.4,
        -9,
    ]


def test_the_random_policy_has_the_books_values():
    values = planning("corners", "policy-iteration", 170).plan.values
    assert values[:8].round(1).tolist() == [0, -14, -20, -22, -14, -18, -20, -20]


def test_value_iteration_moves_one_cell_a_sweep():
    assert planning(drawn("S..G"), "value-iteration", 2).plan.values.tolist() == [-2, -2, -1, 0]


@pytest.mark.parametrize("algo", catalog.PLANNERS)
@pytest.mark.parametrize("name", catalog.WORLDS)
def test_a_planner_settles_on_the_exact_values_despite_ties(name, algo):
    # Sweeps of a random walk at γ = 1 take as long to settle as its episodes last.
    options = {"gamma": 0.95, "policy": "random"} if algo == "policy-evaluation" else {}
    planner = planning(name, algo, 5000, **options)
    exact = np.nan_to_num(gridtui.solve(name, **options).values)
    assert planner.plan.settled
    np.testing.assert_allclose(planner.stage.on_map(planner.plan.values), exact, atol=1e-6)


@pytest.mark.parametrize("algo", catalog.PLANNERS)
@pytest.mark.parametrize("size", [1e-12, 1e9])
def test_a_planner_settles_on_the_exact_values_whatever_the_size_of_the_rewards(algo, size):
    world = drawn(
        "S... .#.H ...G", f"slip = 0.2\nstep_reward = {-size / 20}\n[tiles.H]\nreward = {-size}"
    )
    planner = planning(world, algo, 20_000)
    assert planner.plan.settled
    exact = gridtui.solve(world, algo=algo).values
    np.testing.assert_allclose(planner.plan.values, np.nan_to_num(exact).ravel(), 1e-6)


def test_policy_iteration_evaluates_then_improves_only_the_cells_that_gain():
    planner = planning(drawn("S.G", "step_reward = -1\ngamma = 0.5"), "policy-iteration", 0)
    remarks = []
    while not planner.plan.settled:
        planner.advance(planner.sweeps + 1)
        remarks.append(planner.last_sweep.remark)
    improved = remarks.index(
        "Improvement 1 changed the policy in 2 cells. It then swept with that."
    )
    assert remarks[0] == "Evaluating the policy: sweep 1 of its values."
    assert remarks[improved + 1] == "Evaluating the policy: sweep 2 of its values."
    assert remarks[-1] == "The policy is stable, after 1 improvement."
    assert planner.last_sweep.weights[:2].tolist() == [[0, 1, 0, 0]] * 2


def test_a_settled_planner_goes_on_after_a_change_of_discount_or_of_map():
    keys = "step_reward = 0\ntiles.G.reward = 1\ngamma = 0.5"
    planner = planning(drawn("S..G", keys), "value-iteration", 99)
    planner.change_setting("gamma", 0.25)
    planner.advance(99)
    assert (planner.plan.values[0], planner.setup.task_gamma) == (0.25**2, 0.25)
    planner.change_world(drawn("S.G.", keys))
    planner.advance(99)
    assert planner.plan.values[0] == 0.25


def test_policy_iteration_drops_a_move_at_once_when_it_is_walled_off():
    keys = "step_reward = -1\ngamma = 1\nblocked = 'forbid'"
    planner = planning(drawn("S.G ...", keys), "policy-iteration", 2)
    planner.change_world(drawn("S#G ...", keys))
    planner.advance(3)
    assert not planner.plan.policy[~planner.stage.offered].any()


def test_a_planners_arrows_appear_where_its_sweeps_have_reached():
    planner = planning(drawn("S...G", "step_reward = 0\ntiles.G.reward = 1"), "value-iteration", 1)
    known = planner.knowledge()
    assert known.learned.tolist() == [False, False, True, True, False]
    assert known.valued.tolist() == [True] * 4 + [False]
