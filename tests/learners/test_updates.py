"""Each rule against numbers worked out by hand, in a corridor of S, two cells and G."""

import math

import numpy as np
import pytest

from gridtui.learners import epsilon_greedy
from gridtui.learners.expected_sarsa import expected_value
from gridtui.learners.parts import priorities
from tests.support.runs import DOWN, LEFT, RIGHT, UP, drawn, drive, run_of

CORRIDOR = drawn("S..G", "gamma = 0.9")
PRIZE = drawn("S..G", "gamma = 0.9\nstep_reward = 0\n[tiles.G]\nreward = 1")


def primed(algo, **options):
    run = run_of(CORRIDOR, algo, alpha=0.5, **options)
    run.written[0, RIGHT], run.written[1] = 2, [1, 4, 3, 0]
    return run


def test_sarsa_uses_the_move_that_comes_next():
    run = drive(primed("sarsa"), RIGHT, DOWN)
    assert run.written[0, RIGHT] == pytest.approx(1.85)  # 2 + 0.5·(−1 + 0.9·3 − 2)


def test_q_learning_uses_the_best_next_move():
    run = drive(primed("q-learning"), RIGHT)
    assert run.written[0, RIGHT] == pytest.approx(2.3)  # 2 + 0.5·(−1 + 0.9·4 − 2)


def test_expected_sarsa_averages_over_the_policy():
    run = drive(primed("expected-sarsa", epsilon=0.2), RIGHT)
    assert run.written[0, RIGHT] == pytest.approx(2.12)  # the future is 0.2·2 + 0.8·4 = 3.6


def test_expected_sarsas_chances_sum_to_one_with_ties_and_moves_not_offered():
    memory = run_of("maze", "expected-sarsa").memory
    memory.q[0] = [99, 5, 5, 99]  # only → and ↓ are on offer
    assert expected_value(memory, 0, 0.3) == pytest.approx(5)


def test_double_q_picks_with_one_table_and_values_with_the_other():
    outcomes = set()
    for seed in range(12):
        run = run_of(CORRIDOR, "double-q", seed, alpha=1)
        first, second, _ = run.memory.own
        first[1], second[1] = [9, 2, 0, 0], [1, 5, 0, 0]
        drive(run, RIGHT)
        outcomes.add((round(first[0, RIGHT], 9), round(second[0, RIGHT], 9)))
        assert run.written[0, RIGHT] == (first[0, RIGHT] + second[0, RIGHT]) / 2  # it acts on both
    assert outcomes == {(-0.1, 0), (0, 0.8)}  # −1 + 0.9·1, and −1 + 0.9·2


def test_the_end_of_an_episode_has_no_future():
    run = run_of(CORRIDOR, "q-learning", alpha=1, initial_q=50)
    assert drive(run, RIGHT, RIGHT, RIGHT).written[2, RIGHT] == -1


BUMP_TWICE = (UP, UP, RIGHT, RIGHT, RIGHT)  # returns −5 and −4 for ↑, then −3 for →


@pytest.mark.parametrize(
    ("options", "bump"),
    [
        ({"visits": "first"}, -2.5),
        ({"visits": "every"}, -3.5),  # 0 → −2 → −3.5, walking backwards
        ({"visits": "first", "sample_average": True}, -5),
        ({"visits": "every", "sample_average": True}, -4.5),
    ],
)
def test_monte_carlo_counts_visits_by_state_and_action(options, bump):
    run = drive(run_of(CORRIDOR, "mc", alpha=0.5, gamma=1, **options), *BUMP_TWICE)
    assert run.written[0, UP] == pytest.approx(bump)
    assert run.written[0, RIGHT] == pytest.approx(-3 if options.get("sample_average") else -1.5)


def test_monte_carlo_learns_nothing_before_the_end():
    assert not drive(run_of(CORRIDOR, "mc"), RIGHT, RIGHT).written.any()


def test_mc_softmax_adds_the_counts():
    run = drive(run_of("maze", "mc-softmax"), DOWN, RIGHT, DOWN, RIGHT)
    assert run.written[0, DOWN] == pytest.approx(1 + 0.1 * (1 + 0.5) / 4)
    assert run.written[0, RIGHT] == pytest.approx(1 + 0.1 * (0 + 0.5) / 4)
    assert run.policy[0, DOWN] == pytest.approx(1 / (1 + math.exp(-0.025)))


def test_the_softmax_cannot_overflow():
    run = run_of("maze", "mc-softmax")
    run.memory.q[0, DOWN] = 1e6
    run.advance(1)
    assert run.policy[0].tolist() == [0, 0, 1, 0]


def test_reinforce_follows_the_gradient_and_moves_its_baseline():
    run = drive(run_of(PRIZE, "reinforce", alpha=0.1), RIGHT, RIGHT, RIGHT)
    assert run.written[0] == pytest.approx(0.1 * 0.81 * np.array([-0.25, 0.75, -0.25, -0.25]))
    assert run.values[:3] == pytest.approx([0.081, 0.09, 0.1])


def test_n_step_sarsa_sums_n_rewards_and_flushes_at_the_end():
    run = run_of(CORRIDOR, "n-step-sarsa", alpha=1, n=2, initial_q=10)
    drive(run, RIGHT, RIGHT, RIGHT)
    assert run.written[:3, RIGHT] == pytest.approx([-1.9 + 0.81 * 10, -1.9, -1])


@pytest.mark.parametrize("algo", ["sarsa-lambda", "q-lambda"])
def test_a_trace_carries_the_error_back_and_ends_with_the_episode(algo):
    run = drive(run_of(PRIZE, algo, alpha=0.5, lambda_=0.5), RIGHT, RIGHT, RIGHT)
    assert run.written[:3, RIGHT] == pytest.approx([0.5 * 0.45**2, 0.5 * 0.45, 0.5])
    assert run.memory.own.length[0] == 0


def test_exploring_cuts_watkinss_trace():
    run = run_of(PRIZE, "q-lambda", alpha=0.5, lambda_=1)
    run.written[1, LEFT] = 0.1  # so → from there is not greedy
    after_own_update = drive(run, RIGHT).written[0, RIGHT]
    assert drive(run, RIGHT, RIGHT).written[0, RIGHT] == after_own_update
    assert run.written[1, RIGHT] > 0


@pytest.mark.parametrize("algo", ["dyna-q", "prioritized-sweeping"])
def test_planning_spreads_one_reward_down_the_corridor(algo):
    run = drive(run_of(PRIZE, algo, alpha=1, planning=200), RIGHT, RIGHT, RIGHT)
    assert run.written[:3, RIGHT] == pytest.approx([0.81, 0.9, 1])


def test_dyna_q_plus_gives_its_bonus_only_in_replays():
    run = drive(run_of(PRIZE, "dyna-q-plus", kappa=1, planning=0), RIGHT, RIGHT, RIGHT, RIGHT)
    assert run.written[0, RIGHT] == 0


def test_dyna_q_plus_models_untried_moves_as_staying_and_keeps_its_clock():
    run = drive(
        run_of(PRIZE, "dyna-q-plus", alpha=1, gamma=0, kappa=0.5, planning=300), *[RIGHT] * 4
    )
    model = run.memory.own
    assert (model.next_state[1, UP], model.reward[1, UP]) == (1, 0)
    assert run.written[1, UP] == pytest.approx(
        0.5 * math.sqrt(4)
    )  # step 4 is in the second episode
    assert run.written[1, RIGHT] == pytest.approx(0.5 * math.sqrt(4 - 2))


def test_the_queue_gives_each_pair_once_most_urgent_first():
    rng, queue, highest = np.random.default_rng(0), priorities.new_queue(50), {}
    for pair, priority in zip(rng.integers(50, size=300), rng.random(300), strict=True):
        priorities.push(queue, pair, priority)
        highest[pair] = max(highest.get(pair, 0), priority)
    popped = [priorities.pop(queue) for _ in range(queue.length[0])]
    assert popped == sorted(highest, key=highest.get, reverse=True)


@pytest.mark.parametrize(
    "algo", ["sarsa", "q-learning", "expected-sarsa", "n-step-sarsa", "sarsa-lambda"]
)
def test_a_cut_episode_still_bootstraps(algo):
    run = drive(run_of(CORRIDOR, algo, alpha=1, initial_q=10, max_steps=1), RIGHT)
    assert run.written[0, RIGHT] == pytest.approx(-1 + 0.9 * 10)
    assert (run.position.cuts, run.position.state) == (1, 0)
    assert run.memory.own is None or run.memory.own.length[0] == 0


@pytest.mark.parametrize(
    ("epsilon", "shares"), [(0, [0, 0.5, 0, 0.5]), (0.4, [0.1, 0.4, 0.1, 0.4])]
)
def test_ties_are_broken_evenly_and_exploring_covers_every_move(epsilon, shares):
    run = run_of(CORRIDOR, "sarsa", epsilon=epsilon)
    run.written[0] = [0, 1, 0, 1]
    picks = [epsilon_greedy(run.memory, run.settings, 0, run.rng) for _ in range(4000)]
    assert np.bincount(picks) / 4000 == pytest.approx(shares, abs=0.025)


@pytest.mark.parametrize(
    ("algo", "options", "simpler"),
    [
        ("n-step-sarsa", {"n": 1}, "sarsa"),
        ("sarsa-lambda", {"lambda": 0}, "sarsa"),
        ("q-lambda", {"lambda": 0}, "q-learning"),
        ("dyna-q", {"planning": 0}, "q-learning"),
        ("dyna-q-plus", {"planning": 0}, "q-learning"),
    ],
)
def test_without_its_extra_a_learner_is_the_one_step_learner(algo, options, simpler):
    shared = {"alpha": 0.3, "max_steps": 300}
    one = run_of("windy-stochastic", algo, **shared, **options)
    other = run_of("windy-stochastic", simpler, **shared)
    one.advance(2000)
    other.advance(2000)
    assert np.array_equal(one.written, other.written)


@pytest.mark.parametrize("algo", ["sarsa-lambda", "q-lambda"])
def test_traces_that_have_faded_to_nothing_leave_the_list_and_the_others_stay(algo):
    # A trace is dropped once it is below 1e-290, so only the last three moves have one.
    run = run_of(drawn("S........G"), algo, lambda_=1e-100, epsilon=0)
    run.memory.q[:, RIGHT] = 50
    run.advance(8)
    traces = run.memory.own
    length = traces.length[0]
    listed = set(zip(traces.states[:length], traces.actions[:length], strict=True))
    assert listed == set(map(tuple, np.argwhere(traces.is_listed)))
    assert listed >= {(5, RIGHT), (6, RIGHT), (7, RIGHT)} == set(map(tuple, np.argwhere(traces.z)))
    assert len(listed) == length <= 4
