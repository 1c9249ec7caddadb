"""The learners of V, and the two that go with them, against the book's boxes and figures."""

from collections import defaultdict

import numpy as np
import pytest

import gridtui
from gridtui import catalog
from gridtui.engine import compiler
from gridtui.engine.learner import built_in
from gridtui.engine.run import NEVER
from tests.learners.test_boxes import ALPHA, CERTAIN, GAMMA, LAMBDA, WORLD, N, episodes_of
from tests.support.runs import LEFT, RIGHT, drawn, drive, run_of, trained


def td(v, episode):
    for s, _, r, s2, *_ in episode:
        v[s] += ALPHA * (r + GAMMA * v[s2] - v[s])


def monte_carlo(every_visit):
    def box(v, episode):
        g, states = 0, [move.state for move in episode]
        for t in reversed(range(len(episode))):
            g = GAMMA * g + episode[t].reward
            if every_visit or states[t] not in states[:t]:
                v[states[t]] += ALPHA * (g - v[states[t]])

    return box


def n_step_td(v, episode):
    end = len(episode)
    for tau in range(end):
        g = sum(GAMMA ** (i - tau) * episode[i].reward for i in range(tau, min(tau + N, end)))
        if tau + N < end:
            g += GAMMA**N * v[episode[tau + N].state]
        v[episode[tau].state] += ALPHA * (g - v[episode[tau].state])


def td_lambda(accumulating):
    def box(v, episode):
        z = np.zeros_like(v)
        for s, _, r, s2, *_ in episode:
            z *= GAMMA * LAMBDA
            z[s] = z[s] + 1 if accumulating else 1
            v += ALPHA * (r + GAMMA * v[s2] - v[s]) * z

    return box


def accumulating_sarsa_lambda(q, episode):
    z = np.zeros_like(q)
    for s, a, r, s2, a2, *_ in episode:
        z[s, a] += 1
        q += ALPHA * (r + GAMMA * q[s2, a2] - q[s, a]) * z
        z *= GAMMA * LAMBDA


@pytest.mark.parametrize(
    ("algo", "options", "box"),
    [
        ("td", {}, td),
        ("mc-prediction", {}, monte_carlo(every_visit=False)),
        ("mc-prediction", {"visits": "every"}, monte_carlo(every_visit=True)),
        ("n-step-td", {"n": N}, n_step_td),
        ("td-lambda", {"lambda_": LAMBDA}, td_lambda(accumulating=True)),
        ("td-lambda", {"lambda_": LAMBDA, "trace": "replacing"}, td_lambda(accumulating=False)),
        ("sarsa-lambda", {"lambda_": LAMBDA, "trace": "accumulating"}, accumulating_sarsa_lambda),
    ],
)
def test_a_learner_makes_the_updates_of_its_box(algo, options, box):
    run = run_of(WORLD, algo, alpha=ALPHA, **options)
    table = np.zeros_like(run.written)
    for episode in episodes_of(run):
        box(table, episode)
    assert table.any() and run.written == pytest.approx(table)


def test_watkins_trace_accumulates_too():
    def after_two_bumps_and_a_win(trace):
        world = drawn("SG", "step_reward = 0\ntiles.G.reward = 1")
        run = run_of(world, "q-lambda", alpha=0.5, lambda_=0.5, trace=trace)
        return drive(run, LEFT, LEFT, RIGHT).written[0, LEFT]

    assert after_two_bumps_and_a_win("replacing") == 0.5 * 0.5
    assert after_two_bumps_and_a_win("accumulating") == 0.5 * (0.5 + 0.25)


def test_sample_averages_are_the_means_of_the_first_visits_returns():
    run, returns = run_of(WORLD, "mc-prediction", sample_average=True), defaultdict(list)
    for episode in episodes_of(run):
        states = [move.state for move in episode]
        for state in set(states):
            later = episode[states.index(state) :]
            returns[state].append(sum(GAMMA**k * move.reward for k, move in enumerate(later)))
    assert {s: run.written[s] for s in returns} == pytest.approx(
        {s: np.mean(seen) for s, seen in returns.items()}
    )


def test_off_policy_monte_carlo_makes_the_updates_of_its_box():
    epsilon = 0.4
    run = run_of(CERTAIN, "off-policy-mc", epsilon=epsilon, epsilon_decay=1, initial_q=-20)
    q, c, ratios = np.full(run.written.shape, -20.0), np.zeros(run.written.shape), set()
    for episode in episodes_of(run, 80):
        greedy = q == q.max(axis=1, keepdims=True)
        b = epsilon / 4 + (1 - epsilon) * greedy / greedy.sum(axis=1, keepdims=True)
        g, w = 0, 1
        for s, a, r, *_ in reversed(episode):
            g = GAMMA * g + r
            c[s, a] += w
            q[s, a] += w / c[s, a] * (g - q[s, a])
            ratios.add(w)
            if a != q[s].argmax():
                break
            w /= b[s, a]
    assert len(ratios) > 3 and run.written == pytest.approx(q)


@pytest.mark.parametrize("gamma_t", [True, False])
def test_actor_critic_makes_the_updates_of_its_box(gamma_t):
    run = run_of(WORLD, "actor-critic", alpha=ALPHA, gamma_t=gamma_t)
    theta, v = np.zeros(run.written.shape), np.zeros(len(run.written))
    for episode in episodes_of(run):
        i = 1
        for s, a, r, s2, *_ in episode:
            delta = r + GAMMA * v[s2] - v[s]
            v[s] += 0.2 * delta
            pi = np.exp(theta[s]) / np.exp(theta[s]).sum()
            theta[s] += ALPHA * i * delta * (np.eye(4)[a] - pi)
            i *= GAMMA if gamma_t else 1
    assert run.written == pytest.approx(theta) and run.values == pytest.approx(v)


def test_the_actor_never_draws_a_move_that_a_change_has_taken_off_offer():
    walled = 'blocked = "forbid"\ngamma = 0.9\n[[changes]]\nstep = 30\nmap = ["S#.", "..G"]'
    run = run_of(drawn("S.. ..G", walled), "actor-critic")
    for step in range(1, 200):
        run.advance(step)
        move, _, stage = run.taken
        assert stage.offered[move.state, move.action]


@pytest.mark.parametrize(
    ("algo", "options"), [("n-step-td", {"n": 1}), ("td-lambda", {"lambda_": 0})]
)
def test_with_one_step_or_no_trace_it_is_td(algo, options):
    td_0 = gridtui.train(WORLD, "td", episodes=20, alpha=0.3)
    assert gridtui.train(WORLD, algo, episodes=20, alpha=0.3, **options).values == pytest.approx(
        td_0.values
    )


@pytest.mark.parametrize("algo", catalog.PREDICTORS)
def test_an_episode_that_is_cut_does_not_bend_the_values(algo):
    endless = drawn("S.", "gamma = 0.9\nstep_reward = 1")
    results = gridtui.train(endless, algo, episodes=600, max_steps=3, alpha=0.2)
    assert results.values[0] == pytest.approx(np.array([[10, 10]]), abs=0.01)


def test_the_error_is_the_root_mean_square_after_each_episode():
    results = gridtui.train("random-walk", "td", episodes=30, runs=3)
    gaps = results.history[:, 0, 1:-1] - np.arange(1, 6) / 6
    errors = np.sqrt((gaps**2).mean(axis=1))
    assert [results.first_error[0], *results.errors[0]] == pytest.approx(errors)
    assert results.mean_error == pytest.approx(results.errors.mean(axis=0))
    assert results.learning_error == pytest.approx(results.errors.mean(axis=1))
    assert results.final_error == pytest.approx(results.errors[:, -1])


def test_when_the_map_changes_the_error_is_against_the_new_true_values():
    world = drawn("S..G", '[[changes]]\nstep = 30\nmap = "S.G#"')
    results = gridtui.train(world, "td", policy="optimal", alpha=0, episodes=20)
    assert results.errors[0, [0, -1]] == pytest.approx([(14 / 3) ** 0.5, (5 / 2) ** 0.5])


@pytest.mark.parametrize("algo", catalog.PREDICTORS)
def test_its_errors_are_the_same_compiled(algo):
    def errors(loop):
        run = run_of("book-grid", algo, episodes_kept=20)
        run.advance(NEVER, 20, loop)
        return run.record.errors.tolist()

    assert errors(None) == errors(compiler.load(built_in(algo)))


@pytest.mark.parametrize(
    ("algo", "options", "after_25", "after_100"),
    [
        ("td", {"alpha": 0.05}, 0.110, 0.035),
        ("td", {"alpha": 0.1}, 0.057, 0.055),
        ("td", {"alpha": 0.15}, 0.058, 0.070),
        ("mc-prediction", {"visits": "every", "alpha": 0.01}, 0.183, 0.097),
        ("mc-prediction", {"visits": "every", "alpha": 0.02}, 0.154, 0.082),
        ("mc-prediction", {"visits": "every", "alpha": 0.04}, 0.134, 0.107),
        ("mc-prediction", {"alpha": 0.02}, 0.175, 0.078),
        ("mc-prediction", {"alpha": 0.04}, 0.136, 0.059),
    ],
)
def test_the_random_walk_of_example_6_2(algo, options, after_25, after_100):
    results = trained("random-walk", algo, runs=1500, **options)
    assert results.mean_error[[24, 99]] == pytest.approx([after_25, after_100], abs=0.004)


@pytest.mark.parametrize(
    ("algo", "options", "alpha", "error"),
    [
        ("n-step-td", {"n": 1}, 0.8, 0.346),
        ("n-step-td", {"n": 2}, 0.6, 0.278),
        ("n-step-td", {"n": 4}, 0.4, 0.265),
        ("n-step-td", {"n": 16}, 0.15, 0.312),
        ("td-lambda", {"lambda_": 0.4}, 0.6, 0.280),
        ("td-lambda", {"lambda_": 0.8}, 0.3, 0.263),
        ("td-lambda", {"lambda_": 0.9}, 0.4, 0.399),
        ("td-lambda", {"lambda_": 0.4, "trace": "replacing"}, 0.6, 0.285),
        ("td-lambda", {"lambda_": 0.8, "trace": "replacing"}, 0.3, 0.294),
        ("td-lambda", {"lambda_": 0.9, "trace": "replacing"}, 0.4, 0.258),
    ],
)
def test_the_long_walk_of_figures_7_2_and_12_6(algo, options, alpha, error):
    results = trained("random-walk-19", algo, runs=1500, episodes=10, alpha=alpha, **options)
    assert results.mean_error.mean() == pytest.approx(error, abs=0.005)


@pytest.mark.parametrize(
    ("algo", "thinks", "earns"), [("q-learning", 5.3, -0.59), ("double-q", -11.7, -0.03)]
)
def test_noise_makes_q_learning_hopeful_and_double_q_gloomy(algo, thinks, earns):
    # One run's estimate has a spread of 11, so two means of 1,000 differ by about 0.5.
    results = trained("noisy-grid", algo, runs=1000, steps=10_000)
    assert results.q[:, 2, 0].max(axis=1).mean() == pytest.approx(thinks, abs=1)
    assert results.returns.sum() / results.total_steps.sum() == pytest.approx(earns, abs=0.02)
