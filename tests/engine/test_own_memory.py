"""Assigning to a memory's fields, and hooks that return the wrong thing."""

import numpy as np
import pytest

import gridtui
from gridtui.timeline.timeline import finish
from tests.support.runs import cli, mine, run_of, sum_of, timeline_of

TRACES = """
from gridtui.learners import new_traces as new_memory

def learn(memory, settings, move, rng):
    alpha, gamma, lam = settings.alpha, settings.gamma, settings.lambda_
    future = 0 if move.ended else memory.q[move.next_state].max()
    delta = move.reward + gamma * future - memory.q[move.state, move.action]
    z = memory.own.z
    z[move.state, move.action] = 1
    {}
    {}
"""


@pytest.mark.parametrize("world", ["windy", "maze"])
@pytest.mark.parametrize(
    "lines",
    [
        ("memory.q += alpha * delta * z", "memory.own.z *= gamma * lam"),
        ("memory.q = memory.q + alpha * delta * z", "memory.own.z = z * (gamma * lam)"),
        ("memory.q += alpha * delta * z", "memory.own = memory.own._replace(z=z * (gamma * lam))"),
    ],
)
def test_the_books_lines_do_what_writing_in_place_does(folder, world, lines):
    in_place = TRACES.format("memory.q[:] += alpha * delta * z", "z *= gamma * lam")
    expected, run = run_of(world, mine(in_place)), run_of(world, mine(TRACES.format(*lines)))
    expected.advance(200)
    run.advance(100)
    run = run.copy(trimmed=True).copy()
    run.advance(200)
    assert run.written.any() and np.array_equal(run.written, expected.written)


def test_moves_not_on_offer_stay_masked_whatever_is_assigned(folder):
    source = """
    def learn(memory, *_):
        assert memory.offered[range(len(memory.q)), memory.q.argmax(1)][memory.offered.any(1)].all()
        memory.q = 0 * memory.q - 1
    """
    run = run_of("maze", mine(source))
    run.advance(5)
    assert not run.stage.offered.all() and (run.written[run.stage.offered] == -1).all()


def test_an_earlier_table_keeps_its_values_and_the_update_is_explained(folder):
    source = """
    from gridtui.learners import explain
    WORKING = "{old} + {bonus}"

    def learn(memory, settings, move, rng):
        old, new = memory.q, memory.q.copy()
        explain(memory.q, move.state, move.action, bonus=2)
        new[move.state, move.action] += 2
        memory.q = new
        assert (memory.q - old).sum() == 2
    """
    timeline = timeline_of("windy", mine(source))
    finish(timeline.to_step(1))
    assert (timeline.fault, *sum_of(timeline.frame)[2:]) == ("", "0 + 2", "2")


@pytest.mark.parametrize(
    "made",
    ["new_values(offered, settings, rng)", "ValueMemory[int](*new_values(offered, settings, rng))"],
)
def test_v_and_a_count_can_be_added_to_and_are_rewound(folder, made):
    source = f"""
    from gridtui.learners import ValueMemory, new_values
    LEARNS = "V"

    def new_memory(offered, settings, rng):
        memory = {made}
        memory.own = 0
        return memory

    def learn(memory, settings, move, rng):
        memory.own += 1
        v, policy, offered, own = memory
        assert isinstance(memory, ValueMemory) and own == move.step
        memory.v += 1
    """
    timeline = timeline_of("windy", mine(source))
    for step in (60, 20, 61):
        finish(timeline.to_step(step))
        assert (timeline.fault, timeline.frame.known.written[0]) == ("", step)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("memory.q = 0", r"shaped \(70, 4\).*memory.q\[:\] = "),
        ("memory.q += float('nan')", "not finite"),
        ("memory.q = memory.q + 1; memory.q[0, 0] = float('inf')", "not finite"),
        ("memory.offered = None", "is given"),
        ("memory.visits = 1", "keep it in memory.own"),
        ("memory.own += 1", "first value in new_memory"),
        ("settings.epsilon *= 0.9", "keep what changes in memory.own"),
    ],
)
def test_an_assignment_that_cannot_work_is_named_with_its_fix(folder, line, says):
    with pytest.raises(gridtui.InputError, match=f"mine.py, line 2: .*{says}"):
        gridtui.train("windy", mine(f"def learn(memory, settings, *_):\n    {line}"), steps=2)


WRONG = [
    "np.ones((2, 3))",
    "[[1], [1, 2]]",
    "{'a': 1}",
    "object()",
    "(x for x in [1])",
    "('a', 'b')",
]
HOOKS = ["has_settled", "caveat", "choose", "policy", "state_values", "new_memory", "sweep"]


@pytest.mark.parametrize("hook", HOOKS)
def test_a_hook_that_returns_the_wrong_type_is_named_at_its_line(folder, hook):
    for value in WRONG:
        source = f"import numpy as np\ndef {hook}(*_): return {value}\n"
        if hook == "sweep":
            result = cli("solve", "corners", "--algo", mine(source))
        else:
            file = mine(source + "def learn(*_): pass")
            result = cli("train", "maze", "--episodes", 1, "--max-steps", 2, "--algo", file)
        assert result.exit_code == 2
        assert result.stderr.startswith("gridtui: mine.py, line 2: "), value


@pytest.mark.parametrize(
    "source",
    [
        "\ndef new_memory(offered, *_): return Memory(offered * 0.0, None, offered)",
        "\ndef new_memory(offered, *_): return Memory(offered * np.nan, offered, None)",
        "\ndef learn(*_): yield",
        "class Late:\n    def __call__(self, memory): return memory.q > 0\nhas_settled = Late()",
    ],
)
def test_so_is_one_that_is_wrong_within(folder, source):
    start = "from gridtui.learners import Memory\nimport numpy as np\ndef learn(*_): pass\n"
    with pytest.raises(gridtui.InputError, match=r"mine\.py, line 5: "):
        gridtui.train("maze", mine(start + source), episodes=1, max_steps=2)


@pytest.mark.parametrize(
    "line", ["plan.settled = plan.values > 0", "plan.policy = None", "plan.values = {}"]
)
def test_so_is_a_sweep_that_spoils_its_plan(folder, line):
    source = f"def sweep(plan, stage, gamma):\n    {line}\n    return 1.0 * stage.offered, None"
    assert "mine.py, line 1: " in cli("solve", "corners", "--algo", mine(source)).stderr


@pytest.mark.parametrize(
    "fields", ["glow={(0, 1): 1}", "tags={999: 1}", "subject='a'", "is_deferred=memory.q", "glow=3"]
)
def test_an_aside_with_a_wrong_field_is_told_on_the_screen(folder, fields):
    source = "from gridtui.learners import Aside\ndef learn(*_): pass\n"
    timeline = timeline_of(
        "windy", mine(f"{source}def aside(memory, *_): return Aside('', {fields})")
    )
    finish(timeline.to_step(1))
    assert "mine.py, line 3: " in timeline.frame.aside.text
