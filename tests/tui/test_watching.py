import re
from pathlib import Path

import pytest

from gridtui import catalog
from gridtui.draw.views import VIEWS
from gridtui.tui.allowance import KIOSK
from gridtui.worlds import load_world
from tests.support.runs import drawn
from tests.support.screen import in_event_loop, viewing


@in_event_loop
async def test_the_main_screen_has_its_words():
    async with viewing(seed=3) as viewer:
        await viewer.pilot.press("n")
        for words in (
            "Windy gridworld",
            "Sarsa",
            "paused",
            "Episode 1",
            "Step 1",
            "seed 3",
            "α 0.5",
        ):
            assert words in viewer.text
        assert re.search(r" G [\s\S]* wind ", viewer.text)
        assert re.search(r"Best possible +15 steps", viewer.text)
        assert re.search(r"target = R \+ γQ\(S′,A′\) += −1 \+ 1×0 = −1\n", viewer.text)
        assert "new Q  = Q + α(target − Q) = 0 + 0.5×(−1 − 0) = −0.5\n" in viewer.text
        assert "Windy" in viewer.app.export_screenshot()


@in_event_loop
async def test_each_learner_keeps_its_own_run_and_its_own_defaults():
    async with viewing(options={"alpha": 0.3, "gamma": 0.9}) as viewer:
        await viewer.press("n", "n", "3", "n")
        assert (viewer.frame.step, viewer.frame.options["alpha"], viewer.frame.setup.gamma) == (
            1,
            0.1,
            0.9,
        )
        await viewer.press("1")
        assert (viewer.frame.step, viewer.frame.options["alpha"]) == (2, 0.3)


@in_event_loop
async def test_restarting_repeats_the_run_and_a_new_seed_does_not():
    async with viewing() as viewer:
        await viewer.press("e")
        first = viewer.picture
        await viewer.press("r", "e")
        assert viewer.picture == first
        await viewer.press("R", "e")
        assert "seed 1" in viewer.text
        assert viewer.picture != first


@pytest.mark.parametrize("algo", ["sarsa", "mc", "dyna-q", "policy-iteration"])
@in_event_loop
async def test_going_back_shows_exactly_what_was_shown(algo):
    async with viewing("four-by-three", algo, episode=20) as viewer:
        seen = []
        for _ in range(25):
            seen.append(viewer.picture)
            await viewer.press("n")
        for picture in reversed(seen):
            await viewer.press("b")
            assert viewer.picture == picture


@in_event_loop
async def test_the_page_keys_go_between_the_starts_of_episodes():
    async with viewing(episode=5) as viewer:
        start = viewer.picture
        await viewer.press("n", "pageup")
        assert viewer.picture == start
        await viewer.press("pageup")
        assert "Episode 4 " in viewer.text
        await viewer.press("pagedown")
        assert viewer.picture == start


@pytest.mark.parametrize(
    ("typed", "says"), [("0", "from 1 to"), ("x", "not x"), ("5000", "There is no episode 5,000")]
)
@in_event_loop
async def test_an_impossible_episode_is_refused_and_the_run_is_kept(typed, says):
    async with viewing("maze", "mc-softmax") as viewer:
        await viewer.press("n", "n", "g")
        await viewer.type(typed)
        assert says in viewer.text
        assert viewer.frame.step == 2


@in_event_loop
async def test_a_long_jump_shows_progress_and_can_be_stopped():
    async with viewing(allowance=KIOSK._replace(last_episode=10**9)) as viewer:
        player = viewer.session.player
        player.go_to_episode(10**9)
        while not player.long_jump:
            player.tick(0)
        assert "of 1,000,000,000; space stops" in viewer.text
        await viewer.press("space")
        assert not player.playing
        assert 1 < viewer.frame.episode < 10**9


@in_event_loop
async def test_the_automatic_pace_is_slow_then_fast_then_slow():
    async with viewing() as viewer:
        player, history = viewer.session.player, []
        player.play()
        while viewer.frame.episode <= 230:  # on a clock of our own, at 30 frames a second
            history.append((viewer.frame.episode, player.speed))
            is_behind = player.tick(1 / 30)
            while is_behind:
                is_behind = player.tick(0)
        early = [speed for episode, speed in history if episode < 170]
        assert len(early) / 30 < 20
        assert early[0] < 10 and early[-1] > 1000
        assert min(speed for _, speed in history[len(early) :]) < 10


@in_event_loop
async def test_inspecting_shows_learned_and_exact_values_visits_and_landings():
    async with viewing("frozen-lake") as viewer:
        await viewer.press("up", "down")
        assert re.search(r"\(1,0\) +now +aim +optimal +visits", viewer.text)
        assert re.search(r"← +0\.500 +0\.527 +0\.558 +0", viewer.text)
        await viewer.press("tab")
        assert "(1,0)→  tried 0×, lands on (1,1) 33%, (2,0) 33%, (0,0) 33%" in viewer.text
        assert viewer.text.count("33%") == 6  # each is on the map too
        await viewer.press("i")
        assert "visits" not in viewer.text


@in_event_loop
async def test_each_view_and_chart_differs_and_the_keys_come_round():
    async with viewing(episode=60) as viewer:
        kind = viewer.frame.kind
        for key, amount in (
            ("v", len(kind.views)),
            ("c", len(kind.charts)),
            ("p", 2),
            ("f", 2),
            ("l", 2),
        ):
            seen = []
            for _ in range(amount):
                assert viewer.picture not in seen
                seen.append(viewer.picture)
                await viewer.press(key)
            assert viewer.picture == seen[0]


@in_event_loop
async def test_ties_show_as_ties_and_equally_good_moves_are_no_mistake():
    async with viewing(drawn("S. .G"), "value-iteration") as viewer:
        await viewer.press(*"nnn")
        assert VIEWS["policy"](viewer.frame, None).arrows[0].tolist() == [False, True, True, False]
        await viewer.press(*"vvvvv")
        assert "worse move, in 0 cells" in viewer.text


@in_event_loop
async def test_a_setting_changes_live_and_a_bad_one_is_refused():
    async with viewing(episode=30) as viewer:
        step = viewer.frame.step
        await viewer.press("s", "down", "7", "enter")
        assert "alpha must be a number from 0 to 1, not 7" in viewer.text
        await viewer.press("0", "full_stop", "2", "enter", "right", "s")
        assert (viewer.frame.step, viewer.frame.options["alpha"]) == (step, 0.3)
        assert re.search("α 0.3┊|┊α 0.3", viewer.text)


@in_event_loop
async def test_the_user_can_drive_diagonally_and_the_learner_learns():
    async with viewing("windy-king", "q-learning") as viewer:
        await viewer.press("d", "9", "right", "5")
        assert (viewer.frame.step, viewer.frame.agent, viewer.frame.known.written[30, 4]) == (
            2,
            22,
            -0.5,
        )
        assert "no such move" in viewer.text


@in_event_loop
async def test_a_race_shares_one_clock_and_rewinds():
    async with viewing() as viewer:
        await viewer.press("t", "e", "e")
        before, frames = viewer.picture, viewer.app.top.player.frames
        assert len({frame.step for frame in frames}) == 1
        assert [frame.setup.algorithm.name for frame in frames] == ["sarsa", "q-learning"]
        assert len(re.findall(r"G(?!reedy)", viewer.text)) == 2
        await viewer.press("n", "n", "b", "b")
        assert viewer.picture == before


@in_event_loop
async def test_the_pickers_open_a_world_and_a_learner():
    async with viewing(first_screen="gallery") as viewer:
        await viewer.press(*["down"] * (len(catalog.LESSONS) + 1))
        assert load_world("maze").spec.teaches[:30] in viewer.text
        await viewer.press("enter", "a", "up", "enter", "n")
        assert "Small maze" in viewer.text
        assert "Sweep 1" in viewer.text


@in_event_loop
async def test_many_seeds_draw_a_band():
    async with viewing("maze", episode=50) as viewer:
        await viewer.press("m")
        viewer.session.band.worker.join()
        assert "80% of 200 seeds" in viewer.text
        await viewer.press("2")
        assert "200 seeds" not in viewer.text


@in_event_loop
async def test_help_has_every_key_of_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "usage.md").read_text("utf-8")
    table = manual.split("| Key | Does |")[1].split("\n\n")[0]
    async with viewing() as viewer:
        await viewer.press("question_mark")
        canvas = viewer.app.paint()
    keys = zip(canvas.chars[1:-1], canvas.inks[1:-1], strict=True)
    accent = viewer.app.palette.accent.fg
    shown = (
        "".join(char if ink.fg == accent else " " for char, ink in zip(*row, strict=True))
        for row in keys
    )
    listed = {key for row in shown for key in re.split("  +", row.strip())}
    assert listed - {"", "?", "q"} == set(re.findall("`(.+?)`", table))


@in_event_loop
async def test_a_viewport_follows_the_agent_through_a_large_world():
    world = drawn("S" + "." * 79 + (" " + "." * 80) * 58 + " " + "." * 79 + "G")
    async with viewing(world, "q-learning") as viewer:
        await viewer.press("d")
        for key in ["right", "down"] * 55:
            await viewer.press(key)
            assert "@" in viewer.text
        assert "showing (0," not in viewer.text


@in_event_loop
async def test_where_luck_can_end_an_episode_a_policy_is_judged_by_its_value():
    async with viewing("frozen-lake", "value-iteration", episode=200) as viewer:
        assert re.search(r"Greedy path +return 0.542[\s\S]*Best average +return 0.542", viewer.text)


@in_event_loop
async def test_wind_is_labelled_even_when_it_blows_everywhere():
    async with viewing(drawn("S.G ...", "wind = [1, 1, 1]")) as viewer:
        assert viewer.text.count("⇡") == 7 and "⇡ wind lifts" in viewer.text


@in_event_loop
async def test_a_race_goes_on_when_its_first_learner_has_stopped_by_itself():
    async with viewing("maze", "mc-softmax", "sarsa", first_screen="race") as viewer:
        player = viewer.app.top.player
        player.play()
        while player.step < 20_000:
            player.tick(1)
        step = player.step
        assert player.frames[0].position.settled
        await viewer.press("n")
        assert player.step == step + 1

        player.allowance = KIOSK  # which never compiles
        player.go_to_episode(10**9)
        while not player.long_jump:
            player.tick(0)
        await viewer.press("space")
        assert player.step > step + 1


@in_event_loop
async def test_with_two_goals_the_panel_and_the_race_judge_by_discounted_return(cases):
    async with viewing("two-goals.toml", "q-learning", episode=30) as viewer:
        assert re.search(r"Greedy path .*return 0.95\n.*Best possible .*return 7.738", viewer.text)
        assert "Discounted return" in viewer.text
        await viewer.press("t", *"eeeee")
        assert "return 0.95" in viewer.text and "Discounted return per episode" in viewer.text


@in_event_loop
async def test_a_planner_is_spoken_of_in_sweeps():
    async with viewing("corners", "policy-iteration") as viewer:
        await viewer.press("g")
        assert "Go to sweep:" in viewer.text
        await viewer.type("5")
        assert "Sweep 5 changed" in viewer.text
        await viewer.press("pageup", "g")
        await viewer.type("999")
        assert "There is no sweep 999: it stops after 178." in viewer.text
        assert viewer.frame.step == 4
        await viewer.press("g")
        await viewer.type("178")
        assert "Done: the values settled after 178 sweeps" in viewer.text
        assert "The policy is stable, after 1 improvement." in viewer.text


@in_event_loop
async def test_a_cell_that_is_walled_up_is_not_counted_among_a_sweeps_changes():
    async with viewing("corners", "policy-iteration") as viewer:
        await viewer.press(*"nnnx", "down", "number_sign", "escape", "n")
        assert "changed 13 values" in viewer.text and "= Σπ Σp(R + γV′) =" in viewer.text


@in_event_loop
async def test_a_learner_that_has_stopped_by_itself_cannot_be_driven():
    async with viewing("maze", "mc-softmax") as viewer:
        viewer.session.player.step_by(10**6)
        await viewer.press("d", "down")
        assert "It has stopped by itself. Go back or restart" in viewer.text
        assert viewer.session.timeline.script == ()


@in_event_loop
async def test_the_band_brings_up_the_worlds_own_chart_and_leaves_the_chart_alone_as_it_goes():
    async with viewing("cliff", episode=5) as viewer:
        await viewer.press(*"cccm")
        assert "Return per episode" in viewer.text
        await viewer.press(*"cccm")
        assert "Distance from the" in viewer.text


@in_event_loop
async def test_a_fault_in_a_learners_caveat_is_shown_in_the_list_of_learners(folder):
    source = "def learn(*_): pass\ndef caveat(stage, settings): 1 / (settings.alpha - 0.5)"
    (folder / "mine.py").write_text(source)
    async with viewing("windy", "mine.py", options={"alpha": 1.0}) as viewer:
        await viewer.press("a")
        assert "mine.py, line 2: ZeroDivisionError" in viewer.text


@in_event_loop
async def test_switching_learners_is_no_way_round_a_visitors_limit_on_changes():
    async with viewing(allowance=KIOSK._replace(most_interventions=2)) as viewer:
        for _ in range(4):
            await viewer.press("2", "r", "x", "up", "number_sign", "x", "1", "n")
            assert len(viewer.session.timeline.script) <= 2
