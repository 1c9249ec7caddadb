"""A user's own learner in windy, as whole commands on one core, beside specialised C."""

import json
import os
import subprocess
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from gridtui import catalog
from tests.benchmarks.measure import command, report

RUNS = 40_000
ORDINARY = """\
import numpy as np


def choose(memory, settings, state, rng):
    if rng.random() < settings.epsilon:
        return rng.integers(4)
    values = memory.q[state]
    return rng.choice(np.flatnonzero(values == values.max()))


def learn(memory, settings, move, rng):
    q, s, a = memory.q, move.state, move.action
    future = 0 if move.ended else np.max(q[move.next_state])
    q[s, a] += settings.alpha * (move.reward + settings.gamma * future - q[s, a])
"""
WITH_A_DICT = """\
visits = {}


def learn(memory, settings, move, rng):
    q, s, a = memory.q, move.state, move.action
    visits[s, a] = visits.get((s, a), 0) + 1
    future = 0 if move.ended else q[move.next_state].max()
    q[s, a] += settings.alpha * (move.reward + settings.gamma * future - q[s, a])
"""


def steps_a_second(source, runs):
    Path("mine.py").write_text(source, "utf-8")
    core = min(os.sched_getaffinity(0))
    arguments = "train", "windy", "--algo", "mine.py", "--json", "--runs", runs
    seconds, printed = command(*arguments, preexec_fn=lambda: os.sched_setaffinity(0, [core]))
    return json.loads(printed)["total_steps"] / seconds


def main():
    sarsa = catalog.source_file("sarsa").read_text("utf-8")
    edited = sarsa.replace("target = reward +", "target = 1.001 * reward +")
    assert edited != sarsa
    with TemporaryDirectory() as folder, chdir(folder):
        source = Path(__file__).with_name("sarsa_limit.c")
        subprocess.run(["cc", "-O3", source, "-o", "limit"], check=True)
        for name, text, least in (
            ("an edited copy of Sarsa", edited, 0.3),
            ("NumPy", ORDINARY, 0.1),
        ):
            in_c = float(subprocess.check_output(["./limit", "8000"]).split()[1])
            report(f"{name}: {RUNS:,} runs", steps_a_second(text, RUNS) / in_c, "× C", least=least)
            report("  4,000 runs", steps_a_second(text, 4000) / in_c, "× C")
        report("with a dict, so interpreted", steps_a_second(WITH_A_DICT, 50), "steps/s")
