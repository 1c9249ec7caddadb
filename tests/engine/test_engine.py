import numpy as np
import pytest

from gridtui import catalog
from gridtui.engine import compiler
from gridtui.engine.run import NEVER
from gridtui.worlds import editing
from tests.support.runs import RIGHT, UP, drawn, drive, run_of, setup_of


@pytest.mark.parametrize("algo", catalog.LEARNERS)
@pytest.mark.parametrize("world", ["windy-stochastic", "maze", "teleport", "blocking-maze"])
def test_compiled_and_interpreted_runs_are_identical(world, algo):
    options = {"max_steps": 200, "planning": 3}
    interpreted, compiled = run_of(world, algo, 7, **options), run_of(world, algo, 7, **options)
    interpreted.advance(1500)
    compiled.advance(700, compiled=compiler.load(compiled.learner))
    compiled.advance(710)  # and a run may change between the two at any step
    compiled.advance(1500, compiled=compiler.load(compiled.learner))
    assert compiled.position == interpreted.position
    assert compiled.written.tobytes() == interpreted.written.tobytes()
    assert np.array_equal(compiled.record.visits, interpreted.record.visits)
    assert compiled.rng.random() == interpreted.rng.random()


def test_an_option_beats_the_pair_then_the_world_then_the_learner():
    keys = "[learning]\nalpha = 0.3\nepsilon = 0.3\nlambda = 0.3\n"
    keys += "[learning.sarsa-lambda]\nalpha = 0.2\nepsilon = 0.2"
    values = setup_of(drawn("SG", keys), "sarsa-lambda", alpha=0.1).options
    assert [values[name] for name in ("alpha", "epsilon", "lambda", "initial_q")] == [
        0.1,
        0.2,
        0.3,
        0,
    ]


def test_epsilon_stops_at_its_floor_and_is_never_raised_to_it():
    decaying = run_of(drawn("SG"), "sarsa", epsilon=0.8, epsilon_decay=0.5, epsilon_min=0.15)
    decaying.advance(NEVER, 9)
    assert decaying.settings.epsilon == 0.15
    assert run_of(drawn("SG"), "sarsa", epsilon=0, epsilon_min=0.15).settings.epsilon == 0


def test_the_step_limit_suits_the_world():
    large = drawn("S" + "." * 99 + (" " + "." * 100) * 8 + " " + "." * 99 + "G")
    limits = [
        setup_of(world, "sarsa").options["max_steps"] for world in ("windy", "teleport", large)
    ]
    assert limits == [10_000, 100, 49_950]


def test_a_world_changes_at_its_step_and_frees_a_walled_in_agent():
    world = drawn("S.G ...", '[[changes]]\nstep = 2\nmap = """\nS#G\n...\n"""')
    run = drive(run_of(world, "q-learning"), RIGHT)
    assert (run.stage.since, run.position.state) == (0, 1)
    drive(run, UP)
    assert (run.stage.since, run.position.state) == (2, 0)


def test_a_driven_sarsa_update_waits_and_is_made_when_the_learner_takes_over():
    run = drive(run_of("windy", "sarsa"), RIGHT)
    assert run.written[30, RIGHT] == 0
    run.advance(2)
    assert run.written[30, RIGHT] == -0.5


def test_a_change_elsewhere_leaves_sarsa_the_move_that_it_has_chosen():
    room = "S... .... ...G"
    changing = drawn(
        room + " ####", '[[changes]]\nstep = 5\nmap = ["S...", "....", "...G", "####"]'
    )
    one, other = run_of(changing, "sarsa"), run_of(drawn(room + " ####"), "sarsa")
    one.advance(300)
    other.advance(300)
    assert np.array_equal(one.written, other.written)


@pytest.mark.parametrize(("limit", "ended", "cut"), [(2, False, True), (3, True, False)])
def test_a_goal_reached_on_the_last_allowed_step_is_no_cut(limit, ended, cut):
    run = drive(run_of(drawn("S..G"), "q-learning", max_steps=limit), *[RIGHT] * limit)
    assert (run.taken.move.ended, run.taken.move.cut) == (ended, cut)
    assert (run.position.episodes, run.position.cuts) == (1, cut)


def test_an_edit_changes_the_moves_on_offer_and_a_move_keeps_its_value_meanwhile():
    open_world = drawn("S.. ..G", 'blocked = "forbid"')
    run = run_of(open_world, "q-learning", initial_q=5)
    run.change_world(editing.paint(open_world, 0, (0, 1), "#"))
    run.advance(200)
    assert run.record.visits[0].tolist() == [0, 0, run.record.visits[0].sum(), 0]

    run.change_world(open_world)
    assert run.memory.q[0, RIGHT] == 5
    run.advance(400)
    assert run.record.visits[0, RIGHT] > 0


def test_a_changed_setting_is_kept_and_only_a_discount_changes_the_task():
    setup = setup_of("windy", "sarsa")
    changed = setup.with_option("alpha", 0.25)
    assert (changed.options["alpha"], changed.task_gamma) == (0.25, 1)
    assert setup.with_option("gamma", 0.5).task_gamma == 0.5


def test_an_agent_waiting_at_the_start_follows_it_when_it_is_moved():
    run = run_of(drawn("S..G"), "q-learning")
    run.change_world(drawn(".S.G"))
    assert run.position.state == 1


def test_a_learner_that_has_stopped_goes_on_after_a_change():
    for change in (
        lambda run: run.change_setting("alpha", 0.2),
        lambda run: run.change_world(run.setup.world),
    ):
        run = run_of("maze", "mc-softmax")
        run.advance(10**6)
        assert run.position.settled
        change(run)
        assert not run.position.settled
