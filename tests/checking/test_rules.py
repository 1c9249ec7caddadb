"""The inference alone, on recordings of a loop that shares no code with it."""

import numpy as np
import pytest

from gridtui import catalog
from gridtui.checking.diagnosing import diagnose
from gridtui.checking.forms import WRONG_FORMS
from gridtui.checking.probe import check_learner
from gridtui.checking.recording import Recording, Variable, Venue, from_rows
from gridtui.engine.setup import load_algorithm
from gridtui.gym import GridEnv
from tests.support.runs import mine
from tests.support.scripts import codes_of

ALPHA, GAMMA = 0.3, 0.9


def toward(old, reward, future):
    return old + ALPHA * (reward + GAMMA * future - old)


def highest(q, state, action, after):
    return q[after].max()


def recorded(
    update=toward,
    future=highest,
    world="cliff",
    first=0.0,
    counts=lambda ended, cut: not ended,
    pay=lambda reward, ended, cut: reward,
    named=(("alpha", ALPHA), ("gamma", GAMMA)),
    epsilon=0.3,
    steps=1500,
):
    env, rng = GridEnv(world, max_steps=40), np.random.default_rng(0)
    q = np.full((env.observation_space.n, 4), first)
    variables = [Variable("table", q.ravel().copy(), 0, ("Q",), 4)]
    variables += [Variable(role, np.array([value])) for role, value in named]
    state, rows, changes = env.reset(seed=0)[0], [], []
    for _ in range(steps):
        best = np.flatnonzero(q[state] == q[state].max())
        action = rng.integers(4) if rng.random() < epsilon else rng.choice(best)
        after, reward, ended, cut, _ = env.step(action)
        ahead = future(q, state, action, after) * counts(ended, cut)
        old, q[state, action] = (
            q[state, action],
            update(q[state, action], pay(reward, ended, cut), ahead),
        )
        changes += [0, 4 * state + action, q[state, action]] * int(old != q[state, action])
        if rows and not rows[-1][5]:
            rows[-1][6] = action
        rows.append(
            [state, action, reward, after, ended, ended or cut, -1, old != q[state, action]]
        )
        state = env.reset()[0] if ended or cut else after
    rows[-1][5] = True
    venue = Venue(world, len(q), env.world, (0, 1, 2, 3))
    tape = from_rows(np.array(rows, float), np.array(changes, float))
    return diagnose(Recording(venue, *tape, variables)).diagnosis


@pytest.mark.parametrize("named", [(), (("alpha", ALPHA), ("gamma", GAMMA))])
def test_a_right_rule_is_read_off_the_numbers_whatever_its_variables_are_called(named):
    found = recorded(named=named)
    assert (found.verdict, found.rule, found.alpha, found.gamma) == ("ok", "q-learning", 0.3, 0.9)


@pytest.mark.parametrize("form", WRONG_FORMS, ids=lambda form: form.symbols)
def test_each_wrong_sum_is_named_as_it_is_written(form):
    def as_its_symbols_say(old, reward, future):
        python = form.working.replace("×", "*").replace("−", "-").replace("{", "").replace("}", "")
        return eval(python, {"alpha": ALPHA, "gamma": GAMMA}, locals())

    found = recorded(as_its_symbols_say, first=1.0, steps=400)
    assert [(one.code, one.message) for one in found.findings] == [("wrong-weights", form.fault)]


def test_the_first_wrong_update_is_given_with_both_sums():
    (finding,) = recorded(
        lambda old, r, future: old - ALPHA * (r + GAMMA * future - old), first=1.0
    ).findings
    assert finding.step == 1
    assert finding.expected.endswith("= 1 + 0.3×(−1 + 0.9×1 − 1) = 0.67")
    assert finding.got.endswith("= 1 − 0.3×(−1 + 0.9×1 − 1) = 1.33")


@pytest.mark.parametrize(("first", "codes"), [(0.0, []), (2.0, ["bootstraps-terminal"])])
def test_a_future_after_the_end_is_a_mistake_only_where_it_is_not_zero(first, codes):
    assert codes_of(recorded(world="four-by-three", first=first, counts=lambda *_: True)) == codes


@pytest.mark.parametrize(
    "pay",
    [
        lambda reward, ended, cut: reward / 10,
        lambda reward, ended, cut: reward - 0.25,
        lambda reward, ended, cut: max(reward, -5),
        lambda reward, ended, cut: reward - 3 * (ended or cut),
    ],
)
def test_a_shaped_reward_is_no_mistake_and_hides_none(pay):
    world = {"world": "four-by-three", "epsilon": 0.9, "first": 0.5, "pay": pay, "steps": 4000}
    assert recorded(**world).verdict == "ok"
    assert codes_of(recorded(**world, counts=lambda ended, cut: not (ended or cut))) == [
        "cut-as-ended"
    ]
    assert codes_of(recorded(**world, future=lambda q, s, a, after: q[s].max())) == ["wrong-future"]


def test_no_discount_is_a_mistake_only_in_a_program_that_has_a_gamma():
    def undiscounted(old, reward, future):
        return old + ALPHA * (reward + future - old)

    assert codes_of(recorded(undiscounted)) == ["wrong-weights"]
    assert recorded(undiscounted, named=()).gamma == 1
    assert recorded(undiscounted, named=(("gamma", 0.9), ("gamma", 1))).verdict == "ok"


def test_a_rule_that_nobody_knows_is_no_accusation():
    found = recorded(
        lambda old, reward, future: old + ALPHA * np.tanh(reward + GAMMA * future - old)
    )
    assert (found.verdict, found.rule, found.findings) == ("unrecognised", None, ())


def test_a_world_that_never_paid_is_given_as_the_reason():
    found = recorded(world="frozen-lake-8x8", steps=200)
    assert not found.findings and found.remarks[0].startswith("No reward was seen in")


def test_exploration_that_is_gone_too_early_is_given_as_the_reason():
    found = recorded(world="four-by-three", first=-3.0, epsilon=0, steps=3000)
    assert found.verdict == "ok" and found.remarks[0].startswith("Exploration was gone too early.")


def test_the_last_policy_is_set_beside_the_optimal_one():
    assert recorded(steps=12_000).outcome == "Its greedy policy is optimal: it takes 13 steps."
    assert "; an optimal one takes 13 steps." in recorded(steps=300).outcome


@pytest.mark.parametrize("name", catalog.LEARNERS)
def test_a_copy_of_a_built_in_is_that_rule_and_is_not_accused_without_its_name(folder, name):
    source = catalog.source_file(name).read_text("utf-8")
    found = check_learner(load_algorithm(mine(source)))
    assert (found.verdict, found.rule) == ("ok", name)
    nameless = check_learner(load_algorithm(mine(source.replace("NAME = ", "ONCE = "))))
    assert nameless.findings == ()
    if name in ("sarsa", "expected-sarsa", "double-q", "mc", "n-step-td", "q-lambda", "dyna-q"):
        assert nameless.rule == name


def test_a_learner_whose_rule_says_what_it_does_is_not_accused(folder):
    lowest = """
def learn(memory, settings, move, rng):
    q, future = memory.q, 0 if move.ended else memory.q[move.next_state].min()
    target = move.reward + settings.gamma * future
    q[move.state, move.action] += settings.alpha * (target - q[move.state, move.action])
"""
    assert codes_of(check_learner(load_algorithm(mine(lowest)))) == ["wrong-future"]
    declared = mine(lowest + "RULE = 'Q ← Q + α(R + γ min Q′ − Q)'")
    assert check_learner(load_algorithm(declared)).verdict == "unrecognised"
