"""A user's learner is compiled where that changes nothing but the speed."""

import tracemalloc

import numpy as np
import pytest

import gridtui
from gridtui import catalog
from gridtui.engine import compiler
from gridtui.engine.own_code import rewritten_functions
from gridtui.engine.own_loop import plain_memory
from gridtui.engine.runs import start_run
from gridtui.engine.setup import configure, load_algorithm
from gridtui.errors import LearnerError
from gridtui.timeline import Timeline, Tune
from gridtui.timeline.timeline import finish
from gridtui.worlds import load_world
from tests.support.runs import cli, mine

# One file with all that needs care, since each takes seconds to compile.
EVERYTHING = """\
import math, random
from typing import NamedTuple

import numpy as np

from gridtui.learners import Memory, best_value, first_values

DEFAULTS = {"fault": 0, "epsilon": 0.3, "epsilon_decay": 0.99}
POWER = 0.6


class Own(NamedTuple):
    visits: np.ndarray


def new_memory(offered, settings, rng):
    return Memory(first_values(offered, settings, rng), offered, Own(np.zeros(offered.shape)))


def choose(memory, settings, state, rng):
    values = memory.q[state]
    if rng.random() < settings.epsilon:
        return rng.integers(len(values))
    if np.random.rand() < 0.2:
        weights = np.arange(1, len(values) + 1)
        return rng.choice(len(values), p=weights / weights.sum())
    return rng.choice(np.flatnonzero(values == values.max()))


def step_size(visits, least=0.01):
    return max(1 / visits**POWER, least)


def learn(memory, settings, move, rng):
    q, (s, a) = memory.q, (move.state, move.action)
    memory.own.visits[s, a] += 1
    noise = rng.uniform(-1, 1) ** 2 * random.random() + rng.integers(2, 7) + random.randint(0, 2)
    future = 0 if move.ended else q[move.next_state].mean()
    q[s, a] += step_size(memory.own.visits[s, a]) * (move.reward - noise + future - q[s, a])
    fault = settings.fault if move.step == 2500 else 0
    if fault == 1:
        q[s, 4] = 0
    if fault == 2:
        best_value(memory, 7000)
    if fault == 3:
        q[s, a] = np.inf
    if fault != 5:
        turns = 0
    while turns < 20_000 and fault == 4:
        turns += 1
    q[s, a] += 0 * max(0.0, math.sqrt(5.5 - fault))
"""


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    learner = load_algorithm(mine(EVERYTHING, tmp_path_factory.mktemp("own") / "mine.py"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gridtui.engine.own_code.MOST_TURNS", 10_000)
        assert compiler.load(learner), compiler.why_interpreted(learner)
    return learner


@pytest.fixture
def loop(everything):
    compiled = compiler.loaded(everything)
    compiled.why_not = ""
    return compiled


def run_of(learner, world="windy-stochastic", **options):
    return start_run(configure(load_world(world), learner, options), learner, seed=3)


def assert_alike(one, other):
    assert one.position == other.position and one.settings == other.settings
    assert one.memory.q.tobytes() == other.memory.q.tobytes()
    assert np.array_equal(one.memory.own.visits, other.memory.own.visits)


def test_it_can_change_between_compiled_and_interpreted_at_any_step(everything, loop):
    interpreted, mixed = run_of(everything, "cliff"), run_of(everything, "cliff")
    interpreted.advance(3000)
    for step, way in ((701, loop), (900, None), (2999, loop), (3000, None)):
        mixed.advance(step, compiled=way)
    assert_alike(interpreted, mixed)
    assert not loop.why_not


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        (1, "line 42: IndexError"),
        (2, "line 44: IndexError"),
        (3, "line 46: ArithmeticError"),
        (5, "line 49: UnboundLocalError"),
        (6, "line 51: ValueError"),
    ],
)
def test_a_late_fault_is_an_error_at_the_users_line(everything, loop, fault, says):
    with pytest.raises(LearnerError, match=f"mine.py, {says}"):
        run_of(everything, "cliff", fault=fault).advance(3000, compiled=loop)


@pytest.mark.parametrize(("world", "fault"), [("cliff", 4), ("windy-king", 0)])
def test_a_long_loop_or_a_sum_of_eight_is_left_to_the_interpreter(everything, loop, world, fault):
    interpreted, compiled = (run_of(everything, world, fault=fault) for _ in range(2))
    interpreted.advance(2600)
    compiled.advance(2600, compiled=loop)
    assert_alike(interpreted, compiled)
    assert "could not make one of its steps" in compiler.why_interpreted(everything)


def test_a_slice_saves_only_the_part_of_a_long_record_that_it_can_reach(everything, loop):
    run = start_run(run_of(everything, "cliff").setup, everything, 3, episodes_kept=5_000_000)
    run.advance(400, compiled=loop)
    tracemalloc.start()
    run.advance(2000, compiled=loop)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000


def test_a_watched_run_goes_back_and_on_through_compiled_steps(everything, loop):
    timeline = Timeline(run_of(everything, "cliff").setup, seed=3)
    finish(timeline.to_step(1000))
    timeline.intervene(Tune("epsilon", 0.5))
    for step in (3000, 20, 2000):
        finish(timeline.to_step(step))
    plain = run_of(everything, "cliff")
    plain.advance(1000)
    plain.change_setting("epsilon", 0.5)
    plain.advance(2000)
    assert np.array_equal(timeline.frame.known.written, plain.written)
    assert not (timeline.replays_differ or loop.why_not)


def test_a_long_job_is_compiled_unasked_and_a_copy_gives_the_built_ins_results(folder):
    name = mine(catalog.source_file("n-step-sarsa").read_text("utf-8"))
    copied, built_in = (
        gridtui.train("maze", one, runs=600, threads=1) for one in (name, "n-step-sarsa")
    )
    assert compiler.loaded(copied.job.setup.algorithm)
    assert np.array_equal(copied.q, built_in.q) and np.array_equal(copied.steps, built_in.steps)
    assert not compiler.loaded(gridtui.train("maze", name).job.setup.algorithm)


@pytest.mark.parametrize("algo", catalog.LEARNERS)
def test_a_copy_of_any_built_in_may_be_compiled(folder, algo):
    learner = load_algorithm(mine(catalog.source_file(algo).read_text("utf-8")))
    assert learner.as_written[0].learn in rewritten_functions(*learner.as_written)
    assert type(plain_memory(run_of(learner, "maze").memory)).__name__.endswith("Memory")


@pytest.mark.parametrize(
    ("top", "line", "why"),
    [
        ("seen = {}", "seen[move.state] = 1", "line 4 uses seen, a global that can change"),
        ("steps = 0", "global steps; steps += 1", "line 4 changes a global"),
        ("", "print(end='')", "line 4 uses print"),
        ("", "memory.q *= 1", "for an array, write memory.q[:]"),
        ("", "memory.q[0] @ memory.q[0]", "line 4 has @"),
        ("", "np.argsort(memory.q[0])", "line 4 uses np.argsort"),
        ("", "np.zeros(2, np.float32)", "line 4 uses np.float32"),
        ("", "rng.normal()", "line 4 calls rng.normal"),
    ],
)
def test_what_could_differ_is_interpreted_and_the_reason_is_told(
    folder, monkeypatch, top, line, why
):
    monkeypatch.setattr("gridtui.engine.speedup.COMPILING_OWN_SECONDS", 0)
    mine(f"import numpy as np\n{top}\ndef learn(memory, settings, move, rng):\n    {line}\n")
    result = cli("train", "maze", "--algo", "mine.py", "--episodes", 2, "--json")
    assert result.exit_code == 0 and result.stderr.count("\n") == 1
    assert result.stderr.startswith("gridtui: mine.py was interpreted") and why in result.stderr


def test_code_that_gives_other_numbers_compiled_is_not_trusted(folder):
    source = """\
    def learn(memory, settings, move, rng):
        row = memory.offered[move.state]
        memory.q[move.state, move.action] += row[0] + row[1]  # to NumPy, True + True is True
    """
    learner = load_algorithm(mine(source))
    assert compiler.load(learner) is None and "other numbers" in compiler.why_interpreted(learner)
