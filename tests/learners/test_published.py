"""Means over many seeds, against those of public implementations."""

import numpy as np
import pytest

import gridtui
from gridtui import catalog
from gridtui.engine import compiler
from gridtui.engine.run import NEVER
from gridtui.experiment import Job, run_job
from tests.support.runs import DOWN, RIGHT, run_of, setup_of, trained


def test_sarsa_in_the_wind():
    results = trained("windy", "sarsa", runs=1000)
    # Three standard errors of a mean over 60 runs.
    assert results.total_steps.mean() == pytest.approx(15_134, abs=3 * 379 / 60**0.5)
    assert results.mean_steps[:170].sum() == pytest.approx(8247, abs=3 * 246 / 60**0.5)
    assert results.mean_steps[400:].mean() == pytest.approx(20.3, abs=3 * 1.5 / 60**0.5)
    assert results.mean_steps[0] == pytest.approx(719, abs=3 * 275 / 60**0.5)
    assert not results.episodes_cut.any()


def greedy_after_8000_steps(algo):
    setup = setup_of("windy", algo)
    compiler.load(setup.algorithm)
    return run_job(Job(setup, 0, 600, 8000, steps=8000)).greedy_steps


def test_after_8000_steps_sarsa_often_loops_and_q_learning_is_optimal():
    sarsa, q_learning = map(greedy_after_8000_steps, ["sarsa", "q-learning"])
    assert (sarsa == 15).mean() == pytest.approx(7 / 60, abs=0.1)
    assert np.isinf(sarsa).mean() == pytest.approx(34 / 60, abs=0.15)
    assert (q_learning == 15).mean() > 0.97


def late_steps(**options):
    return trained("windy", "mc", runs=300, **options).steps[:, -100:].mean(axis=1)


def test_monte_carlo_learns_windy_unasked():
    assert (late_steps() < 50).mean() >= 0.95


@pytest.mark.parametrize(
    ("options", "learns"), [({}, 0.99), ({"sample_average": True}, 0.54), ({"alpha": 0.5}, 0.17)]
)
def test_the_share_of_monte_carlo_runs_that_learn(options, learns):
    assert (late_steps(max_steps=1000, **options) < 50).mean() == pytest.approx(learns, abs=0.09)


def test_monte_carlos_variants_save_steps():
    decay = {"gamma": 0.95, "epsilon": 0.5, "epsilon_decay": 0.995, "epsilon_min": 0.05}
    first, every, tuned = (
        trained("windy", "mc", runs=300, max_steps=1000, **options)
        for options in ({}, {"visits": "every"}, {"visits": "every", **decay})
    )
    assert np.median(first.steps[:, -100:].mean(axis=1)) == pytest.approx(24.1, abs=1.5)
    assert np.median(tuned.steps[:, -100:].mean(axis=1)) == pytest.approx(18.6, abs=1.5)
    assert every.total_steps.mean() / first.total_steps.mean() == pytest.approx(0.7, abs=0.1)
    assert tuned.total_steps.mean() / first.total_steps.mean() == pytest.approx(0.25, abs=0.1)


def test_reinforce_learns_windy():
    assert (
        16 <= np.median(trained("windy", "reinforce", runs=20).steps[:, -100:].mean(axis=1)) <= 19
    )


@pytest.mark.parametrize("algo", ["sarsa", "q-learning"])
def test_the_maze_is_learned_in_every_run(algo):
    results = trained("maze", algo, runs=300)
    assert (results.steps[:, 99] == 4).all()
    q = results.q.mean(axis=0).reshape(9, 4)
    assert q[[0, 3, 4, 7], [DOWN, RIGHT, DOWN, RIGHT]] == pytest.approx(
        [0.729, 0.81, 0.9, 1], abs=0.01
    )


def test_q_learning_in_the_maze_starts_slowly_and_then_settles():
    assert np.median(trained("maze", "q-learning", runs=300).steps[:, 0]) == pytest.approx(
        1000, rel=0.3
    )
    changes = [
        trained("maze", "q-learning", seed=seed, episodes=20).change[19] for seed in range(20)
    ]
    assert np.median(changes) == pytest.approx(0.072, abs=0.003)


def test_epsilon_is_halved_before_the_first_episode():
    assert run_of("maze", "sarsa").settings.epsilon == 0.25


def test_mc_softmax_stops_by_itself():
    results = trained("maze", "mc-softmax", runs=30)
    assert np.median(results.episodes_run) == pytest.approx(460, rel=0.1)
    assert (results.greedy_steps == 4).all()
    assert results.change[-1] < 1e-8 <= results.change[-2]


@pytest.mark.parametrize(
    ("algo", "early", "late"),
    [("sarsa", -71.6, -27.6), ("q-learning", -80.3, -49.9), ("expected-sarsa", -56.6, -20.7)],
)
def test_returns_along_the_cliff(algo, early, late):
    returns = trained("cliff", algo, runs=500).mean_return
    assert returns[:100].mean() == pytest.approx(early, abs=3)
    assert returns[100:].mean() == pytest.approx(late, abs=1.5)


@pytest.mark.parametrize(("planning", "steps"), [(0, 262), (5, 24), (50, 17)])
def test_planning_speeds_up_the_dyna_maze(planning, steps):
    results = trained("dyna-maze", "dyna-q", runs=300, episodes=10, planning=planning)
    assert results.mean_steps[2:].mean() == pytest.approx(steps, rel=0.15)
    assert results.mean_steps[0] == pytest.approx(868.7, rel=0.15)


@pytest.mark.parametrize(("algo", "finds"), [("dyna-q", 0), ("dyna-q-plus", 1)])
def test_only_curiosity_finds_the_shortcut(algo, finds):
    shortest = []
    for seed in range(20):
        run, lengths = run_of("shortcut-maze", algo, seed), []
        while run.position.step < 6000:
            run.advance(NEVER, run.position.episodes + 1, compiler.load(run.learner))
            lengths.append(run.record.steps[0])
        shortest.append(min(lengths))
    assert np.mean(np.less(shortest, 16)) == pytest.approx(finds, abs=0.3)


def late_score(results, world):
    runs = zip(results.steps, results.returns, results.episodes_run, strict=True)
    return np.median(
        [(-s if world.name not in BY_RETURN else r)[n - n // 5 : n].mean() for s, r, n in runs]
    )


BY_RETURN = (
    *("cliff", "four-by-three", "frozen-lake", "frozen-lake-8x8", "teleport", "noisy-grid"),
    *("book-grid", "bridge", "discount", "random-walk", "random-walk-19"),
)
# The least that the last fifth of a typical run scores: its return, or minus its steps.
GOOD_ENOUGH = {
    "windy": -30,
    "windy-king": -18,
    "windy-stay": -18,
    "windy-stochastic": -30,
    "blocking-maze": -25,
    "cliff": -60,
    "corners": -3,
    "dyna-maze": -22,
    "four-by-three": 0.55,
    "four-rooms": -55,
    "frozen-lake": 0.4,
    "frozen-lake-8x8": 0.4,
    "maze": -5,
    "shortcut-maze": -24,
    "teleport": 150,
    "book-grid": 0.85,
    "bridge": -40,  # a random policy scores −75
    "discount": 7,
    "noisy-grid": -6,
    "random-walk": 0.8,
    "random-walk-19": 0.8,
}


@pytest.mark.parametrize("name", catalog.WORLDS)
def test_every_learner_learns_unasked_or_says_why_not(name):
    world = gridtui.load_world(name)
    silent = [algo for algo in catalog.CONTROLLERS if not setup_of(world, algo).caveat]
    scores = {algo: late_score(trained(world, algo, runs=7), world) for algo in silent}
    assert len(silent) >= 8
    assert {algo: score for algo, score in scores.items() if score < GOOD_ENOUGH[name]} == {}


@pytest.mark.parametrize("name", catalog.WORLDS)
def test_every_learner_of_v_loses_most_of_its_error_unasked_or_says_why_not(name):
    for algo in catalog.PREDICTORS:
        results = trained(name, algo, runs=20 if "walk" in name else 2)
        late = results.mean_error[-len(results.mean_error) // 5 :].mean()
        assert late < 0.45 * results.first_error.mean() or results.job.setup.caveat, algo
