"""A script's environment has the same rules, and the same exact answer, as one of our worlds."""

import gymnasium
import msgspec
import numpy as np
import pytest

import gridtui.gym  # noqa: F401 (it registers the worlds)
from gridtui.exact import answer_or_reason
from gridtui.scripts.recorder.spaces import Spaces
from gridtui.scripts.venues import Description, venue_of

TAXI = next(name for name in gymnasium.registry if name.startswith("Taxi"))


def venue_for(env):
    return venue_of(msgspec.convert({"start": 0, **Spaces(env).describe()}, Description))


def optimal_q(transitions, gamma):
    """Value iteration on the environment's own list."""
    q = np.zeros((len(transitions), len(transitions[0])))
    rows = [(s, a, *one) for s in transitions for a in transitions[s] for one in transitions[s][a]]
    states, actions, chance, after, reward, ends = map(np.array, zip(*rows, strict=True))
    for _ in range(400):
        worth, q = chance * (reward + gamma * ~ends * q[after].max(axis=1)), np.zeros_like(q)
        np.add.at(q, (states, actions), worth)
    return q


@pytest.mark.parametrize(
    ("name", "options", "arrows"),
    [
        ("FrozenLake-v1", {}, "←↓→↑"),
        ("FrozenLake8x8-v1", {"is_slippery": False}, "←↓→↑"),
        ("FrozenLake-v1", {"desc": ["SFH", "FFF", "SHG", "FFF"], "success_rate": 0.8}, "←↓→↑"),
        ("FrozenLake-v1", {"reward_schedule": (10, -5, -1)}, "←↓→↑"),
        ("CliffWalking-v1", {}, "↑→↓←"),
        ("CliffWalking-v1", {"is_slippery": True}, "↑→↓←"),
        ("gridtui/book-grid-v0", {"slip": 0.4}, "↑→↓←"),
        (TAXI, {}, "012345"),
        (TAXI, {"is_rainy": True}, "012345"),
    ],
)
def test_its_moves_and_values_are_the_environments_own(name, options, arrows):
    env = gymnasium.make(name, **options)
    venue = venue_for(env)
    stage = venue.world.stages[0]
    assert "".join(stage.directions[ours].arrow for ours in venue.actions) == arrows
    answer, expected = answer_or_reason(stage, 0.9), optimal_q(env.unwrapped.P, 0.9)
    cells = np.flatnonzero(answer.cells)
    assert answer.q[cells][:, venue.actions] == pytest.approx(expected[cells], abs=1e-6)


def test_a_lake_whose_rules_have_been_changed_is_not_drawn_as_the_usual_one():
    env = gymnasium.make("FrozenLake-v1", is_slippery=False)
    env.unwrapped.P[0][2] = [(1.0, 14, 0, False)]
    stage = venue_for(env).world.stages[0]
    assert not stage.has_map and answer_or_reason(stage, 0.9).start_value == pytest.approx(0.9)


def test_states_of_several_parts_are_named_as_the_script_sees_them():
    env = gymnasium.make("Blackjack-v1")
    stage = venue_for(env).world.stages[0]
    assert stage.name(Spaces(env).number((14, 10, False))) == "state (14,10,0)"
    assert "no exact answer" in answer_or_reason(stage, 1)
