"""Each learner against its box in Sutton & Barto, written out again, on the very same moves."""

import math
from collections import defaultdict

import numpy as np
import pytest

from gridtui.learners.parts.notes import listening
from tests.support.runs import drawn, run_of

ALPHA, GAMMA, EPSILON, LAMBDA, N = 0.3, 0.9, 0.3, 0.7, 3
WORLD = drawn("S... .#.H ...G", f"gamma = {GAMMA}\nslip = 0.2\n[tiles.H]\nreward = -7")
CERTAIN = drawn("S... .#.H ...G", f"gamma = {GAMMA}\n[tiles.H]\nreward = -7")


def episodes_of(run, amount=25):
    episodes = [[]]
    while run.position.episodes < amount:
        run.advance(run.position.step + 1)
        episodes[-1].append(run.taken.move)
        if run.taken.move.ended:
            episodes.append([])
    return episodes[:-1]


def one_step(future):
    def box(q, episode):
        for s, a, r, s2, a2, *_ in episode:
            q[s, a] += ALPHA * (r + GAMMA * future(q[s2], a2) - q[s, a])

    return box


def first_visit_monte_carlo(q, episode):
    g, pairs = 0, [move[:2] for move in episode]
    for t in reversed(range(len(episode))):
        g = GAMMA * g + episode[t].reward
        if pairs[t] not in pairs[:t]:
            q[pairs[t]] += ALPHA * (g - q[pairs[t]])


def n_step_sarsa(q, episode):
    end = len(episode)
    for tau in range(end):
        g = sum(GAMMA ** (i - tau) * episode[i].reward for i in range(tau, min(tau + N, end)))
        if tau + N < end:
            g += GAMMA**N * q[episode[tau + N][:2]]
        q[episode[tau][:2]] += ALPHA * (g - q[episode[tau][:2]])


def sarsa_lambda(q, episode):
    z = np.zeros_like(q)
    for s, a, r, s2, a2, *_ in episode:
        delta = r - q[s, a] + GAMMA * q[s2, a2]
        z[s, a] = 1
        q += ALPHA * delta * z
        z *= GAMMA * LAMBDA


def watkins_q_lambda(q, episode):
    z = np.zeros_like(q)
    for s, a, r, s2, *_ in episode:
        z *= GAMMA * LAMBDA * (q[s, a] == q[s].max())
        z[s, a] = 1
        q += ALPHA * (r + GAMMA * q[s2].max() - q[s, a]) * z


def expected(row, next_action):
    chances = EPSILON / 4 + (1 - EPSILON) * (np.arange(4) == row.argmax())
    return chances @ row


BOXES = {
    "sarsa": one_step(lambda row, next_action: row[next_action]),
    "q-learning": one_step(lambda row, next_action: row.max()),
    "expected-sarsa": one_step(expected),
    "mc": first_visit_monte_carlo,
    "n-step-sarsa": n_step_sarsa,
    "sarsa-lambda": sarsa_lambda,
    "q-lambda": watkins_q_lambda,
}


def begin(world, algo, **options):
    """A run, and its first table as the book has it: 0 where an episode has ended."""
    run = run_of(world, algo, alpha=ALPHA, epsilon=EPSILON, initial_q="-3:3", **options)
    return run, run.written * run.stage.active[:, None]


def assert_same(run, table):
    active = run.stage.active
    np.testing.assert_allclose(run.written[active], table[active], rtol=0, atol=1e-11)


@pytest.mark.parametrize("algo", BOXES)
def test_a_learner_gets_the_numbers_of_its_box(algo):
    run, q = begin(WORLD, algo, n=N, lambda_=LAMBDA)
    for episode in episodes_of(run):
        BOXES[algo](q, episode)
    assert_same(run, q)


def test_double_q_gets_the_numbers_of_its_box():
    run, q = begin(WORLD, "double-q")
    tables, heads = {1: q, 2: q.copy()}, 0
    for _ in range(600):
        run.advance(run.position.step + 1)
        s, a, r, s2, *_ = run.taken.move
        coin = run.memory.own.last_updated[0]
        one, other = tables[coin], tables[3 - coin]
        one[s, a] += ALPHA * (r + GAMMA * other[s2, one[s2].argmax()] - one[s, a])
        heads += coin == 1
    assert_same(run, (tables[1] + tables[2]) / 2)
    assert 260 < heads < 340


@pytest.mark.parametrize(("algo", "kappa"), [("dyna-q", 0), ("dyna-q-plus", 0.05)])
def test_dyna_gets_the_numbers_of_its_box(algo, kappa):
    """Only which moves are replayed is taken from the learner."""
    run, q = begin(WORLD, algo, planning=5, kappa=kappa)
    model, replayed = {}, set()
    for step in range(1, 400):
        with listening("") as notes:
            run.advance(step)
        s, a, r, s2, *_ = run.taken.move
        q[s, a] += ALPHA * (r + GAMMA * q[s2].max() - q[s, a])
        model[s, a] = r, s2, step
        if kappa:
            model = {(s, untried): (0, s, 0) for untried in range(4)} | model

        assert len(notes.updates) == 1 + 5
        for s, a, *_ in notes.updates[1:]:
            r, s2, tried = model[s, a]
            r += kappa * math.sqrt(step - tried)
            q[s, a] += ALPHA * (r + GAMMA * q[s2].max() - q[s, a])
            replayed.add((s, a))
    assert_same(run, q)
    assert replayed == set(model)


@pytest.mark.parametrize("algo", ["sarsa", "n-step-sarsa", "sarsa-lambda"])
def test_the_next_move_that_an_update_counts_on_is_the_one_then_made(algo):
    for episode in episodes_of(begin(WORLD, algo)[0]):
        assert [move.next_action for move in episode[:-1]] == [move.action for move in episode[1:]]


@pytest.mark.parametrize("planning", [0, 1, 4])
def test_prioritized_sweeping_gets_the_numbers_of_its_box(planning):
    run, q = begin(CERTAIN, "prioritized-sweeping", planning=planning)
    model, queue = {}, defaultdict(float)

    def consider(pair):
        reward, after = model[pair]
        if (priority := abs(reward + GAMMA * q[after].max() - q[pair])) > 1e-4:
            queue[pair] = max(queue[pair], priority)

    for _ in range(300):
        run.advance(run.position.step + 1)
        s, a, r, s2, *_ = run.taken.move
        model[s, a] = r, s2
        consider((s, a))
        for _ in range(planning):
            if queue:
                del queue[(pair := max(queue, key=queue.get))]
                reward, after = model[pair]
                q[pair] += ALPHA * (reward + GAMMA * q[after].max() - q[pair])
                for earlier in [one for one in model if model[one][1] == pair[0]]:
                    consider(earlier)
    assert_same(run, q)


@pytest.mark.parametrize("options", [{}, {"gamma_t": False}], ids=["the book's", "without γ^t"])
def test_reinforce_with_baseline_gets_the_numbers_of_its_box(options):
    run = run_of(WORLD, "reinforce", alpha=0.05, **options)
    theta, w = np.zeros((12, 4)), np.zeros(12)
    for episode in episodes_of(run):
        for t, (s, a, *_) in enumerate(episode):
            g = math.fsum(GAMMA**k * move.reward for k, move in enumerate(episode[t:]))
            delta = g - w[s]
            w[s] += 0.1 * delta
            gradient = np.eye(4)[a] - np.exp(theta[s]) / np.exp(theta[s]).sum()
            theta[s] += 0.05 * (1 if options else GAMMA**t) * delta * gradient
    assert_same(run, theta)
    np.testing.assert_allclose(run.values, w, atol=1e-11)
