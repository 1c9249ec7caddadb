"""What each learner says of itself, on a walk short enough to work out by hand."""

import pytest

from gridtui.learners import note_update
from gridtui.learners.parts.notes import MOST_UPDATES, listening
from gridtui.timeline import Steer
from tests.support.runs import RIGHT, drawn, setup_of, timeline_of

CORRIDOR = drawn("S....G", "step_reward = 0\ntiles.G.reward = 1\ngamma = 0.5")


def aside_after(steps, algo, **options):
    timeline = timeline_of(CORRIDOR, algo, **options)
    for _ in range(steps):
        timeline.intervene(Steer(RIGHT))
    return timeline.frame.aside


def test_monte_carlo_writes_each_return_into_its_cell():
    aside = aside_after(5, "mc")
    assert aside.text == "The return flows back along the path: G = 1, 0.5, 0.25 … 0.0625."
    assert aside.tags == {4: 1, 3: 0.5, 2: 0.25, 1: 0.125, 0: 0.0625}
    assert aside.glow == pytest.approx({4: 1, 3: 0.8, 2: 0.6, 1: 0.4, 0: 0.2})


def test_reinforce_tells_the_return_from_the_start_or_that_it_leaves_out_the_discount():
    aside = aside_after(5, "reinforce", gamma_t=True, gamma=0.5)
    assert aside.text.endswith("From the start, G = 0.0625.")
    assert aside.tags == {4: 1, 3: 0.5, 2: 0.25, 1: 0.125, 0: 0.0625}
    assert aside_after(5, "reinforce", gamma_t=False).text.endswith("γ^t is taken as 1.")


def test_n_step_sarsa_shows_its_window():
    aside = aside_after(3, "n-step-sarsa", n=3)
    assert aside.text == "Each move waits for 3 rewards; the window now holds 2."
    assert aside.glow == {0: 0.5, 1: 1}
    assert "all 3 moves in the window" in aside_after(5, "n-step-sarsa", n=3).text


def test_a_trace_glows_as_it_fades():
    aside = aside_after(4, "sarsa-lambda", lambda_=0.8)
    assert aside.text == "The error δ reached 3 moves along the trace z, which fades by γλ = 0.4."
    assert aside.glow == pytest.approx({0: 0.16, 1: 0.4, 2: 1})


def test_dyna_counts_its_replays_and_lights_those_that_changed_a_value():
    before = aside_after(2, "dyna-q", planning=20)
    assert before.text == "Then it replayed 20 past moves; 0 changed a value."
    assert before.glow == {0: 0, 1: 0}
    assert aside_after(5, "dyna-q", planning=20).glow[4] == 0.5


def test_prioritized_sweeping_shows_what_is_queued():
    # Two updates leave Q(3,→) at 0.5, so the move into that cell is queued with γ × 0.5.
    aside = aside_after(5, "prioritized-sweeping", planning=2, alpha=1)
    assert aside.text.startswith("It made 2 updates from its queue")
    assert (aside.tags, aside.glow) == ({2: 0.25}, {2: 1})


def test_double_q_names_the_table_that_learned():
    said = set()
    for seed in range(8):
        timeline = timeline_of(drawn("SG", "tiles.G.reward = 1"), "double-q", seed, alpha=0.5)
        timeline.intervene(Steer(RIGHT))
        said.add(timeline.frame.aside.text)
    assert said == {
        "That was table 1, with Q″ from table 2. It acts on their mean, 0.25.",
        "That was table 2, with Q″ from table 1. It acts on their mean, 0.25.",
    }


@pytest.mark.parametrize(
    ("world", "algo", "options", "says"),
    [
        ("windy", "reinforce", {"gamma": 1, "alpha": 0.01}, "swamp"),
        ("windy", "reinforce", {"gamma": 1, "alpha": 0.001}, ""),
        ("windy", "reinforce", {"gamma": 0.95, "gamma_t": True}, "γ^t leaves little"),
        ("windy", "reinforce", {"gamma": 0.99, "gamma_t": True}, ""),
        ("windy", "reinforce", {"gamma": 0.95, "gamma_t": False}, ""),
        ("windy", "mc-softmax", {}, "ignores rewards"),
        ("maze", "mc-softmax", {}, ""),
        ("windy", "prioritized-sweeping", {"planning": 0}, "learns nothing"),
        ("windy", "prioritized-sweeping", {"planning": 1}, ""),
        (drawn("S.G", "step_reward = 0\ntiles.G.reward = 1e-6"), "prioritized-sweeping", {}, "θ"),
        ("frozen-lake", "prioritized-sweeping", {}, "last outcome"),
    ],
)
def test_a_learner_warns_only_where_it_will_not_learn(world, algo, options, says):
    caveat = setup_of(world, algo, **options).caveat
    assert says in caveat if says else not caveat


def test_the_notes_of_a_vast_step_keep_its_first_and_last_updates_and_say_so():
    with listening("") as notes:
        for state in range(MOST_UPDATES + 1):
            assert notes.is_whole
            note_update(state, 0, 5, "{0} + {1}", (2, 3))
    assert not notes.is_whole
    assert len(notes.updates) == MOST_UPDATES // 2
    assert (notes.updates[0].state, notes.updates[-1].state) == (0, MOST_UPDATES)
    assert notes.updates[0].operands == (2, 3)
