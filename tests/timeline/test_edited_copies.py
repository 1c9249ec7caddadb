"""Whatever a student does to a copy of a built-in, what the screen says of it is true."""

from pathlib import Path

import pytest

from gridtui import catalog
from gridtui.timeline.timeline import finish
from tests.support.runs import cli, drawn, event_of, remark_of, sum_of, timeline_of

EXPLAIN = "    explain(q, state, action, alpha=alpha, reward=reward, gamma=gamma, future=future)\n"
UPDATE = "    q[state, action] += alpha * (target - q[state, action])\n"


def copy_of(algo, *changes):
    text = catalog.source_file(algo).read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    Path("mine.py").write_text(text, "utf-8")
    return "mine.py"


def after(steps, world, algo, **options):
    timeline = timeline_of(world, algo, **options)
    finish(timeline.to_step(steps))
    assert timeline.fault == ""
    return timeline.frame


def first_step(*changes):
    frame = after(1, "windy", copy_of("sarsa", *changes), initial_q=4)
    return sum_of(frame), remark_of(frame)


def test_a_changed_term_is_shown_in_the_working(folder):
    shown, remark = first_step(("    target = ", "    future /= 2\n    target = "))
    assert shown == ("", "Q ← Q + α(R + γ×future − Q)", "−1 + 1×2 = 1; 4 + 0.5×(1 − 4)", "2.5")
    assert "WORKING" not in remark


@pytest.mark.parametrize(
    ("change", "new", "says"),
    [
        (("target = reward", "target = 3 * reward"), 2.5, "WORKING gives 3.5, not 2.5"),
        (("{future}", "{futur}"), 3.5, "WORKING uses 'futur', which explain was not given"),
        (("{future}", "{future"), 3.5, "WORKING is missing or is not arithmetic"),
        (("WORKING =", "OTHER ="), 3.5, "WORKING is missing"),
        (("future=future", "future='far'"), 3.5, "one of its terms is not a number"),
    ],
)
def test_a_working_that_does_not_give_the_result_gives_way_and_says_why(folder, change, new, says):
    shown, remark = first_step(change)
    assert shown == ("", "Q ← Q + ΔQ", f"4 + (−{4 - new})", str(new))
    assert says in remark


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ((EXPLAIN, ""), ""),
        (("explain(q, state, action,", "explain(q.T, 3, 69,"), ""),
        ((EXPLAIN + UPDATE, UPDATE + EXPLAIN), "Call explain just before the update"),
        (("explain(q, state,", "explain(q, 0,"), "with the state and action that change"),
    ],
)
def test_an_update_that_is_not_explained_is_worked_out_by_the_rule_it_follows(folder, change, says):
    shown, remark = first_step(change)
    assert shown == ("", "Q ← Q + α(R + γQ(S′,A′) − Q)", "−1 + 1×4 = 3; 4 + 0.5×(3 − 4)", "3.5")
    assert says in remark


def test_an_update_that_follows_no_rule_is_shown_plainly(folder):
    shown, _ = first_step(
        (EXPLAIN + UPDATE, "    q[state, action] -= abs(target) ** 0.5 / 3**0.5\n")
    )
    assert shown == ("", "Q ← Q + ΔQ", "4 + (−1)", "3")


def test_a_second_update_that_is_not_explained_is_shown_when_its_cell_is_inspected(folder):
    frame = after(1, "windy", copy_of("sarsa", (UPDATE, UPDATE + "    q[0, 1] = 7\n")))
    assert sum_of(frame).working == "−1 + 1×0 = −1; 0 + 0.5×(−1 − 0)"
    assert sum_of(frame, inspected=0) == ("(0,0)→", "Q ← Q + ΔQ", "0 + 7", "7")


def test_a_table_of_preferences_is_not_called_q(folder):
    timeline = timeline_of("maze", copy_of("reinforce", ("delta = g - v", "delta = 2 * g")))
    finish(timeline.to_episode_end(1))
    assert sum_of(timeline.frame).rule == "θ ← θ + Δθ"


def test_a_trace_is_followed_whatever_its_term_is_called(folder):
    copy = copy_of("sarsa-lambda", ("z=z[", "e=z["), ("{z}", "{e}"))
    assert "reached 3 moves" in remark_of(after(3, "windy", copy, initial_q="0:1"))


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (("flowing_back(updates)", "updates[0].terms['h']"), "KeyError: 'h'"),
        (("return flowing_back(updates)", "return 'words'"), "return an Aside"),
    ],
)
def test_a_fault_in_an_aside_is_told_and_does_not_stop_the_run(folder, change, says):
    timeline = timeline_of(drawn("S.G"), copy_of("mc", change))
    finish(timeline.to_episode_end(3))
    remark = remark_of(timeline.frame)
    assert (timeline.frame.episode, timeline.fault) == (3, "")
    assert remark.startswith("Change or remove aside. mine.py, line ") and says in remark


SWEEP = "    delta = write_sweep(plan, stage, best_values(q, stage.offered))\n"
IN_PLACE = """\
    for s in stage.active.nonzero()[0]:
        q[s] = stage.mean_reward[s] + gamma * plan.values[stage.dynamics.next_state[s]]
        plan.values[s] = q[s].max()
    delta = write_sweep(plan, stage, plan.values)
"""


def test_a_planner_may_sweep_in_place(folder):
    world = drawn("G..S", "step_reward = 0\ngamma = 0.5\n[tiles.G]\nreward = 8")
    timeline = timeline_of(world, copy_of("value-iteration", (SWEEP, IN_PLACE)))
    start = timeline.frame
    finish(timeline.to_step(1))
    assert timeline.frame.known.values.tolist() == [0, 8, 4, 2]
    assert event_of(timeline.frame) == "Sweep 1 changed 3 values."
    assert not timeline.frame.position.settled

    finish(timeline.to_step(0))
    assert not start.known.values.any() and not timeline.frame.known.values.any()
    assert not timeline.replays_differ


def test_a_planner_that_goes_wrong_is_not_shown_as_right(folder):
    copy = copy_of("value-iteration", ("best_values(q, stage.offered)", "0 * q[:, 0] - 2"))
    assert sum_of(after(1, "corners", copy))[1:] == ("V ← V + ΔV", "0 + (−2)", "−2")
    assert cli("solve", "corners", "--algo", copy).stdout.endswith(
        "after 2 sweeps.\nIts own values then differ from the optimal ones by up to 1.\n"
    )
    assert cli("solve", "corners", "--algo", "value-iteration").stdout.endswith(
        "settles after 4 two-array sweeps.\nIts own values then are optimal.\n"
    )


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (("return q, None", "pass"), "sweep must end with return q, None"),
        (("return q, None", "return q[0], None"), "q is by state and action"),
        (("    return q", "    plan.values = plan.values / 0\n    return q"), "a finite number"),
    ],
)
def test_a_planner_of_the_wrong_shape_is_told_so(folder, change, says):
    result = cli("solve", "corners", "--algo", copy_of("value-iteration", change))
    assert result.exit_code == 2
    assert "mine.py, line " in result.stderr and says in result.stderr
