"""Prediction and the knobs on screen."""

import re
from pathlib import Path

import pytest

import gridtui
from gridtui.draw.canvas import Surface
from gridtui.draw.dashboard import draw_dashboard
from gridtui.draw.palette import DARK
from gridtui.draw.race import draw_race
from gridtui.draw.state import Exact, ViewState
from gridtui.engine.variations import contenders
from gridtui.timeline.timeline import finish
from tests.support.runs import headline_of, remark_of, sum_of, timeline_of, views_and_charts
from tests.support.screen import in_event_loop, viewing


def after(world, algo, episodes, **options):
    timeline = timeline_of(world, algo, **options)
    finish(timeline.to_episode_end(episodes))
    return timeline.frame


def true_start(viewer):
    return viewer.session.exact(viewer.frame).answer.start_value


def test_an_update_of_v_is_worked_out():
    told = sum_of(after("random-walk", "td", 1))
    assert told.rule == "V ← V + α(R + γV(S′) − V)"
    assert (told.working, told.result) == ("0 + 1×0 = 0; 0.5 + 0.1×(0 − 0.5)", "0.45")


def test_the_importance_ratio_and_the_critics_error_are_told():
    frame = after("windy", "off-policy-mc", 400, epsilon=0.2, epsilon_decay=1)
    moves, ratio = re.search(
        r"of (\d+) later.* W = 1/0.85 .*= ([\d.]+)\.", remark_of(frame)
    ).groups()
    assert float(ratio) == pytest.approx(0.85 ** -int(moves), abs=0.01)
    assert f" + {ratio}/" in sum_of(frame).working

    timeline = timeline_of("windy", "actor-critic")
    finish(timeline.to_step(1))
    assert remark_of(timeline.frame).startswith("δ = target − V = −1. Bad news")
    assert sum_of(timeline.frame).result == "−0.15"


def test_an_episodes_last_step_shows_the_epsilon_that_it_was_made_with():
    assert after("maze", "off-policy-mc", 3).options["epsilon"] == pytest.approx(0.95**3)


@pytest.mark.parametrize("algo", ["n-step-td", "n-step-sarsa", "mc-prediction"])
def test_of_several_updates_to_one_entry_the_sum_shown_gives_the_value_on_screen(algo):
    for episodes in range(1, 12):
        frame = after("random-walk", algo, episodes, visits="every", epsilon=1)
        entry = frame.account.worked_update(frame, None).changed
        assert entry.value == frame.known.written[entry[: frame.known.written.ndim]]


def test_the_narrator_tells_the_error_and_when_it_stops_falling():
    errors = gridtui.train("random-walk", "td", episodes=20).errors[0]
    assert headline_of(after("random-walk", "td", 20)).endswith(
        f"0.24 at first, and now by {errors[-1]:.2g}."
    )
    assert "with a fixed α" in headline_of(after("random-walk", "td", 250))
    assert "with a fixed α" not in headline_of(after("bridge", "td", 300))  # far cells lag
    assert "learned the true" in headline_of(after("cliff", "td", 300, policy="optimal"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("algo", ["td-lambda", "sarsa-lambda", "q-lambda"])
def test_values_that_diverge_are_drawn_and_explained(algo):
    world = gridtui.load_world("noisy-grid", slip=0.5)
    options = {"alpha": 1, "lambda_": 1, "gamma": 0.999, "trace": "accumulating"}
    timeline, has_diverged = timeline_of(world, algo, max_steps=300, **options), False
    for episode in range(5, 400, 35):
        finish(timeline.to_episode_end(episode))
        frame, exact = timeline.frame, Exact.of(timeline.frame)
        for view, chart in views_and_charts(frame):
            text = str(draw_dashboard(frame, exact, ViewState(view, chart), Surface(150, 40, DARK)))
            has_diverged |= "The values have diverged" in text
        draw_race([frame] * 2, [exact] * 2, ViewState(), Surface(80, 24, DARK))
    assert has_diverged or algo == "q-lambda"  # exploring may cut its traces in time


@in_event_loop
async def test_a_corridor_has_its_line_and_the_true_one():
    async with viewing("random-walk", episode=30) as viewer:
        assert re.search("━ true  ━ learned.*A .*B .*C .*D .*E ", viewer.text, re.DOTALL)
        await viewer.press("v")
        assert re.search(".*".join(["0.167", "0.333", "0.500", "0.667", "0.833"]), viewer.text)


@in_event_loop
async def test_turning_an_arrow_changes_the_true_values_and_the_moves_and_can_be_rewound(folder):
    async with viewing("random-walk") as viewer:
        await viewer.press("n", "n", "e", "n", "n")
        turned_at = viewer.frame.step
        await viewer.press("u", "right", "right", "right", "right", "right", "left", "left", "left")
        await viewer.press("enter")  # C points right
        assert true_start(viewer) == pytest.approx(1) and "1.000" in viewer.text
        await viewer.press("w", "enter", "u", "e", "e", "e")
        assert Path("random-walk-policy.txt").read_text() == "L**>**G\n"
        assert viewer.frame.agent == 6

        picture = viewer.text
        await viewer.press("2")
        assert true_start(viewer) == pytest.approx(1)  # the other learners follow it too
        await viewer.press("1")
        end = viewer.frame.step
        await viewer.press(*"b" * (end - turned_at + 1))
        assert true_start(viewer) == pytest.approx(0.5)
        await viewer.press(*"n" * (end - turned_at + 1))
        assert viewer.text == picture


@in_event_loop
async def test_a_loop_is_allowed_and_named_and_one_greedy_step_solves_the_corners():
    async with viewing("corners", "policy-evaluation") as viewer:
        await viewer.press("u", "i", "u")
        assert "its values have no limit" in viewer.text
        await viewer.press("u", "full_stop", "g")
        assert true_start(viewer) == -2
        await viewer.press("g")
        assert "so this policy is optimal" in viewer.text


@in_event_loop
async def test_a_drawn_policy_is_as_safe_as_an_edit(folder):
    async with viewing("random-walk") as viewer:
        await viewer.press("u", "enter", "q")
        assert "lose your unsaved policy?" in viewer.text
        await viewer.press("n", "w", "enter")
        assert not viewer.session.has_unsaved_edits
        await viewer.press("enter")
        assert "random-walk-policy-recovered.txt" in viewer.app.last_words()
    assert [file.read_text() for file in sorted(folder.iterdir())] == ["L**<**G\n", "L**>**G\n"]


@pytest.mark.parametrize("keys", ["b u enter u", "b r", "b s down right s", "b R", "b 4 a enter"])
@in_event_loop
async def test_going_back_and_doing_something_else_keeps_the_turned_arrows(keys):
    async with viewing("corners", "td") as viewer:
        await viewer.press("n", "n", "n", "u", "g", "u", *keys.split())
        assert viewer.session.policies.present.arrows.count("*") <= 3
        assert viewer.frame.setup.policy in (viewer.session.policies.present, None)


@in_event_loop
async def test_a_second_drawing_leaves_the_first_and_one_that_changes_nothing_is_no_loss():
    async with viewing("random-walk") as viewer:
        await viewer.press("u", "l", "full_stop")
        assert not viewer.session.has_unsaved_edits
        await viewer.press("l", "u", "s", "right", "s", "u", "j", "u", "s", "left")
        assert [one.arrows for one in viewer.session.policies.unsaved] == ["***→***", "***←***"]
        assert viewer.frame.options["policy"] == "yours"


@in_event_loop
async def test_a_policy_saved_after_the_map_has_changed_opens_again(folder):
    async with viewing("blocking-maze", "td", options={"policy": "optimal"}, episode=110) as viewer:
        assert "at first" not in viewer.text
        await viewer.press("u", "w", "enter")
    assert (
        gridtui.solve("blocking-maze", policy="blocking-maze-policy.txt", step=1000).expected_steps
        == 16
    )


@in_event_loop
async def test_a_discount_set_on_screen_is_saved_with_the_world(folder):
    async with viewing("discount") as viewer:
        await viewer.press("s")
        await viewer.type("0.3")
        await viewer.press("s", "x", "w", "enter")
    assert gridtui.load_world("my-discount.toml").gamma == 0.3


@in_event_loop
async def test_control_has_no_policy_to_turn():
    async with viewing("windy") as viewer:
        await viewer.press("u")
        assert "finds its own policy" in viewer.text


@in_event_loop
async def test_the_policy_is_switched_under_settings():
    async with viewing("windy", "td") as viewer:
        await viewer.press("s", "right")
        assert (viewer.frame.options["policy"], true_start(viewer)) == ("optimal", -15)


@in_event_loop
async def test_the_optimal_path_follows_the_slip_which_is_saved_but_is_no_edit(folder):
    async with viewing("bridge") as viewer:
        await viewer.press("s", "down")
        assert "The map shows the optimal moves" in viewer.text and "━G" not in viewer.text
        await viewer.press("left", "left", "left", "left")
        assert "━G" in viewer.text and true_start(viewer) == pytest.approx(1.995, abs=1e-3)
        await viewer.press("down")
        await viewer.type("-2")
        await viewer.press("s", "1")
        assert viewer.frame.setup.world.rules == {"slip": 0.01, "step_reward": -2}
        assert not viewer.session.has_unsaved_edits

        await viewer.press("x", "right", "number_sign", "x", "s", "up", "right", "s")
        await viewer.press("x", "u", "w", "enter")  # undoing the wall leaves the knobs alone
        assert gridtui.load_world("my-bridge.toml").rules == {"slip": 0.01, "step_reward": -1}


@in_event_loop
async def test_a_planner_that_had_finished_goes_on_when_a_rule_changes():
    async with viewing("bridge", paused=False) as viewer:
        player = viewer.session.player
        while player.playing:
            player.tick(1)
        await viewer.press("s", "down", "left")
        assert player.playing


@in_event_loop
async def test_the_editor_sets_a_reward_and_undoes_it():
    async with viewing("cliff") as viewer:
        await viewer.press("x", "right", "r")
        assert "Reward of each C:" in viewer.text
        await viewer.type("lots")
        assert "A reward must be a number" in viewer.text
        await viewer.type("-7")
        assert viewer.frame.stage.tiles["C"].reward == -7 and viewer.session.has_unsaved_edits
        await viewer.press("u")
        assert viewer.frame.stage.tiles["C"].reward == -100
        assert not viewer.session.has_unsaved_edits


@in_event_loop
async def test_one_learner_races_at_several_settings():
    racers = contenders(["td"], {"alpha": [0.01, 0.2]})
    async with viewing(
        "random-walk", "td", first_screen="race", racers=racers, episode=21
    ) as viewer:
        errors = [
            gridtui.train("random-walk", "td", alpha=a, episodes=20).errors[0, -1]
            for a in (0.2, 0.01)
        ]
        assert (
            "TD(0) α 0.2 now has less error: {:.3g}, against {:.3g}".format(*errors) in viewer.text
        )


@in_event_loop
async def test_a_race_from_the_screen_keeps_to_the_task():
    async with viewing("windy", "n-step-td") as viewer:
        await viewer.press("t")
        await viewer.press("pagedown", "pagedown")
        assert viewer.text.count("Episode 3 ") == 2  # the very same walks
        assert "TD(0)" in viewer.text and "n-step TD" in viewer.text and "Sarsa" not in viewer.text


@in_event_loop
async def test_in_the_smallest_window_every_setting_can_be_seen():
    async with viewing("windy", "dyna-q-plus", size=(60, 20), episode=200) as viewer:
        await viewer.press("s", "up")
        assert "step reward" in viewer.text
