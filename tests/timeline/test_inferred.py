"""For a user's learner, the screen prints the rule that the numbers bear out."""

from gridtui import catalog
from gridtui.timeline.timeline import finish
from tests.support.runs import headline_of, mine, sum_of, timeline_of


def frame_at(step, world, algo, **options):
    timeline = timeline_of(world, algo, **options)
    finish(timeline.to_step(step))
    return timeline.frame


def edited(name, old, new):
    source = catalog.source_file(name).read_text("utf-8")
    assert old in source
    return mine(source.replace(old, new))


def test_a_wrong_sign_is_printed_as_it_is_and_flagged(cases):
    assert frame_at(0, "cliff", "wrong-sign.py").rule == ""
    frame = frame_at(2, "cliff", "wrong-sign.py")
    rule, working = "Q ← Q − α(R + γ max Q(S′,a) − Q)", "−1 + 1×0.5 = −0.5; 0.5 − 0.5×(−0.5 − 0.5)"
    assert sum_of(frame) == ("", rule, working, "1")
    assert frame.mistake == "Mistake: its sum is Q − α(R + γQ′ − Q). Expected 0."


def test_a_right_learner_is_worked_out_with_the_settings_in_force_and_never_flagged(cases):
    timeline = timeline_of("maze", "plain-q.py", alpha=0.25, gamma=0.5, initial_q=2)
    for step in range(1, 60):
        finish(timeline.to_step(step))
        assert "0.25×(" in sum_of(timeline.frame).working and not timeline.frame.mistake


def test_a_copy_turned_into_another_rule_is_not_printed_under_its_old_one(folder):
    copy = edited("sarsa", "q[move.next_state, move.next_action]", "q[move.next_state].max()")
    assert sum_of(frame_at(3, "cliff", copy)).rule == "Q ← Q + α(R + γ max Q(S′,a) − Q)"
    copy = edited("sarsa", "q[move.next_state, move.next_action]", "q[move.next_state].std()")
    assert sum_of(frame_at(3, "cliff", copy)).rule == "Q ← Q + α(R + γ×future − Q)"


def test_a_mistake_is_flagged_only_on_a_step_where_it_does_harm(folder):
    copy = edited("q-learning", "0.0 if move.ended else ", "")
    for first, is_flagged in ((0, False), (1, True)):
        timeline = timeline_of("frozen-lake", copy, initial_q=first)
        finish(timeline.to_episode_end(1))
        assert ("after the end" in timeline.frame.mistake) == is_flagged
        finish(timeline.to_step(timeline.frame.step - 1))
        assert not timeline.frame.mistake


def test_a_learner_that_is_stuck_on_a_tie_is_not_said_to_be_searching(cases):
    stuck = frame_at(100, "flat-lake.toml", "first-of-ties.py")
    assert headline_of(stuck).startswith("It is stuck on a tie: it keeps picking ↑.")
    assert "stuck" not in headline_of(frame_at(3000, "frozen-lake-8x8", "sarsa", initial_q=0))
