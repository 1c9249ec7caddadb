"""A file's globals, and the global generators, are part of its run."""

import pickle
import random
import threading

import numpy as np
import pytest

import gridtui
from gridtui.engine.runs import start_run
from gridtui.timeline.timeline import finish
from tests.support.runs import cli, cli_json, mine, run_of, setup_of, timeline_of

# Each defines `count()`, which returns how often it has been called.
COUNTERS = {
    "a global": "n = 0\ndef count():\n    global n\n    n += 1\n    return n",
    "a global made later": "def count():\n    globals()['n'] = globals().get('n', 0) + 1\n"
    "    return n",
    "a class": "class C:\n    n = 0\ndef count():\n    C.n += 1\n    return C.n",
    "a default": "def count(seen=[]):\n    seen.append(1)\n    return len(seen)",
    "an attribute": "def count():\n    count.n += 1\n    return count.n\ncount.n = 0",
    "a closure": "def make(n=0):\n    def count():\n        nonlocal n\n        n += 1\n"
    "        return n\n    return count\ncount = make()",
    "a method": "seen = []\nadd = seen.append\ndef count():\n    add(1)\n    return len(seen)",
    "a view": "import numpy as np\nn = np.zeros((2, 2))\nrow = n[1]\n"
    "def count():\n    row[1] += 1\n    return n[1, 1]",
    "beside a file": "held = {'n': 0, 'log': open('log.txt', 'w')}\n"
    "def count():\n    held['n'] += 1\n    held['log'].write('.')\n    return held['n']",
    "a dataclass": "from dataclasses import dataclass\n@dataclass\nclass C:\n    n: 'int' = 0\n"
    "c = C()\ndef count():\n    c.n += 1\n    return c.n",
    "a helper": "import helper\nfrom helper import seen\n"
    "def count():\n    seen.append(1)\n    return len(helper.seen)",
    "a late helper": "def count():\n    import helper\n    helper.seen.append(1)\n"
    "    return len(helper.seen)",
}
NOTING = "\ndef learn(memory, settings, move, rng):\n    memory.q[0, 0] = count()\n"


@pytest.mark.parametrize("counter", COUNTERS)
def test_each_run_and_each_copy_has_its_own(folder, counter):
    mine("seen = []", "helper.py")
    setup = setup_of("windy", mine(COUNTERS[counter] + NOTING))
    first = start_run(setup, setup.algorithm, 0)
    early = first.copy()
    first.advance(5)
    second, twin = start_run(setup, setup.algorithm, 0), first.copy()
    for run, steps in ((second, 2), (first, 9), (twin, 7), (early, 4), (second, 3), (first, 10)):
        run.advance(steps)
        assert run.written[0, 0] == steps
    first.restart(1)
    first.advance(1)
    assert first.written[0, 0] == 1


AGENT = """
import numpy as np
from gridtui.learners import Memory

class Agent:
    def new_memory(self, offered, settings, rng):
        self.q = np.zeros(offered.shape)
        return Memory(self.q, offered, None)

    def learn(self, memory, settings, move, rng):
        self.q[0, 0] += 1

agent = Agent()
learn, new_memory = agent.learn, agent.new_memory
"""


def test_an_objects_methods_may_be_the_hooks_and_its_array_the_table(folder):
    run = run_of("windy", mine(AGENT))
    run.advance(3)
    twin = run.copy()
    twin.advance(8)
    run.advance(5)
    assert (run.written[0, 0], twin.written[0, 0]) == (5, 8)


def test_a_cache_never_serves_another_run(folder):
    source = "from functools import cache\n@cache\ndef seen(): return []\n"
    source += "def count():\n    seen().append(1)\n    return len(seen())"
    results = gridtui.train("windy", mine(source + NOTING), steps=4, runs=2)
    assert results.q[:, 0, 0, 0].tolist() == [4, 4]


def test_an_open_file_is_shared_by_all_runs(folder):
    source = "log = open('log.txt', 'w')\ndef learn(*_): print('.', end='', file=log, flush=True)"
    gridtui.train("windy", mine(source), steps=3, runs=2)
    assert (folder / "log.txt").read_text() == "......"


def test_what_cannot_be_copied_in_the_memory_does_not_stop_a_checkpoint(folder):
    run = run_of("windy", mine("def learn(memory, *_): memory.own = (n for n in [1])"))
    run.advance(1)
    twin = run.copy()
    assert twin.memory.own is run.memory.own and twin.memory.q is not run.memory.q


DRAWING = """
import random
from random import gauss
import numpy as np
from numpy.random import normal

first = random.random()

def learn(memory, settings, move, rng):
    memory.q[0] = random.random(), np.random.rand(), gauss(0, 1), normal()
    memory.q[1, 0] = first

def state_values(memory):
    return np.random.rand(len(memory.q))
"""


def test_the_global_generators_follow_the_seed_however_the_run_is_sliced(folder):
    whole, sliced, other = (run_of("windy", mine(DRAWING), seed) for seed in (0, 0, 1))
    whole.advance(7)
    for step in range(1, 8):
        sliced = sliced.copy()
        sliced.advance(step)
        sliced.knowledge()
        other.advance(step)
    assert np.array_equal(whole.written, sliced.written)
    assert len({*whole.written[0], *other.written[0]}) == 8


@pytest.mark.parametrize(
    "made",
    [
        "np.random.default_rng()",
        "np.random.default_rng(0)",
        "np.random.RandomState()",
        "np.random.RandomState(np.random.PCG64())",
        "random.Random()",
    ],
)
def test_so_does_a_generator_that_the_file_makes(folder, made):
    mine(f"import random, numpy as np\ndice = {made}\ndef count(): return dice.random(){NOTING}")
    once, again = (gridtui.train("windy", "mine.py", steps=1, runs=3).q[:, 0, 0, 0] for _ in "12")
    assert once.tolist() == again.tolist() and len(set(once)) == 3


def test_the_callers_generators_are_left_as_they_were(folder):
    random.seed(1)
    np.random.seed(1)
    gridtui.train("windy", mine(DRAWING), steps=5)
    assert random.random() == random.Random(1).random()
    assert np.random.rand() == np.random.RandomState(1).rand()


def test_runs_on_threads_do_not_disturb_one_another(cases):
    setup = setup_of("dyna-maze", "own-dyna.py", planning=2)
    alone, *together = (start_run(setup, setup.algorithm, 0) for _ in range(3))
    alone.advance(200)

    def in_slices(run):
        for step in range(0, 201, 5):
            run.advance(step)

    threads = [threading.Thread(target=in_slices, args=(run,)) for run in together]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert all(np.array_equal(run.written, alone.written) for run in together)


def test_a_students_dyna_rewinds_and_trains_alike_on_any_number_of_cores(cases):
    timeline = timeline_of("dyna-maze", "own-dyna.py", planning=2)
    for episode in (3, 1, 3, 2, 3):
        finish(timeline.to_episode_start(episode))
        assert (timeline.frame.episode, timeline.replays_differ) == (episode, False)
    job = ("train", "dyna-maze", "--algo", "own-dyna.py", "--planning", 1, "--max-steps", 2)
    job += ("--initial-q", "0:1", "--runs", 16, "--episodes", 300, "--tables")
    assert cli_json(*job, "--threads", 1) == cli_json(*job, "--threads", 2)


IMPORTS = [
    "from helper import AMOUNT",
    "from helper import *",
    "from .helper import AMOUNT",
    "from . import helper\nAMOUNT = helper.AMOUNT",
    "import tools.deep\nAMOUNT = tools.deep.AMOUNT",
    "from tools import deep\nAMOUNT = deep.AMOUNT",
    "from package import AMOUNT",
]


@pytest.mark.parametrize("line", IMPORTS)
def test_files_of_one_name_beside_two_learners_are_not_confused(folder, line):
    for place, amount in (("a", 1), ("b", 2)):
        mine(f"AMOUNT = {amount}", f"{place}/helper.py")
        mine("from helper import AMOUNT", f"{place}/tools/deep.py")
        mine("from .inner import AMOUNT", f"{place}/package/__init__.py")
        mine("from helper import AMOUNT", f"{place}/package/inner.py")
        mine("raise SystemExit", f"{place}/random.py")
        mine(f"import random\n{line}\ndef count(): return AMOUNT{NOTING}", f"{place}/mine.py")
    both = gridtui.compare("windy", ["a/mine.py", "b/mine.py"], steps=1, runs=1, keep_runs=True)
    assert [results.q[0, 0, 0, 0] for results in both] == [1, 2]


@pytest.mark.parametrize(
    ("helper", "says"),
    [
        ("\ndef count(): return 1 / 0", "helper.py, line 2: ZeroDivisionError"),
        ("\n\ndef count(:", "helper.py, line 3: SyntaxError"),
        ("import nowhere", "helper.py, line 1: ModuleNotFoundError: No module named 'nowhere'"),
        ("", "mine.py, line 1: ImportError: cannot import name 'count' from 'helper'"),
    ],
)
def test_a_fault_in_a_file_beside_it_names_that_files_line(folder, helper, says):
    mine(helper, "a/helper.py")
    result = cli("train", "windy", "--algo", mine("from helper import count" + NOTING, "a/mine.py"))
    assert result.exit_code == 2 and says in result.stderr


def test_pickled_results_carry_the_files_beside_it(folder):
    mine("def count(): return 7", "helper.py")
    results = gridtui.train("windy", mine("from helper import count" + NOTING), episodes=1, steps=3)
    stored = pickle.dumps(results)
    (folder / "helper.py").unlink()
    setup = pickle.loads(stored).job.setup
    run = start_run(setup, setup.algorithm, 0)
    run.advance(1)
    assert run.written[0, 0] == 7
