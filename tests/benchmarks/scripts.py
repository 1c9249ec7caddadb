"""Users' scripts: what recording costs them, marking a class, and watching one."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir, closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from gridtui.scripts.child import Child, Script
from gridtui.scripts.tape import Tape
from tests.benchmarks.measure import latency, mebibytes, report, timed
from tests.support.scripts import PROGRAMS, RIGHT, script
from tests.support.terminal import GRIDTUI, Terminal

LAKE = '"FrozenLake-v1"'
ROUNDS = 5
TIMING = {
    "before": "import time\nsteps, began = 0, time.perf_counter()\n",
    "after": "print(1e6 * (time.perf_counter() - began) / steps)",
}
TABLES = {
    "an array": "Q += 0.5",
    "a dict of arrays": "import collections\nQ = collections.defaultdict(lambda: np.full(4, 0.5))",
}


def recorded(name):
    tape = Tape()
    with closing(Child(Script(name, sys.executable))) as child:
        while tape.read(child.output):
            pass
    return tape.printout.until(tape.steps)[-1]


def recording():
    for kind, table in TABLES.items():
        update = "steps += 1\n" + RIGHT.replace("[s, a]", "[s][a]")
        name = script(update, LAKE, 3000, TIMING["before"] + table, TIMING["after"])
        rounds = [
            (float(subprocess.check_output([sys.executable, name])), float(recorded(name)))
            for _ in range(ROUNDS)
        ]
        report(
            f"a step of the script by itself, with {kind}", median(one for one, _ in rounds), "µs"
        )
        report("  recording adds", median(both - one for one, both in rounds), "µs", most=50)


def marking(kind, files):
    def check():
        command = [GRIDTUI, "check", *files, "--json", "--python", sys.executable]
        return json.loads(subprocess.run(command, capture_output=True).stdout)

    seconds, rows = timed(check)
    assert len(rows) == 100 and not any(row["verdict"] == "failed" for row in rows)
    report(f"100 files on {len(os.sched_getaffinity(0))} cores: {kind}", seconds, "s", most=60)


def watching():
    name = script(world=LAKE, episodes=10**9, before="Q += 0.5")
    with Terminal("run", name, "--python", sys.executable, "--paused") as terminal:
        terminal.wait_for("Step 0")
        report("gridtui run: first frame", terminal.arrived_at - terminal.began, "s")
        terminal.run_for(2)
        keys = [latency(terminal, "n", f"Step {step} ") for step in range(1, 100)]
        report("  n, median", 1000 * median(keys), "ms", most=16)
        terminal.press(*"+" * 20, " ")
        for millions in (1.5, 3):
            terminal.wait_until(lambda m=millions: terminal.count("Step") > m * 1e6, timeout=600)
            report(f"  memory after {millions} million steps", mebibytes(terminal), "MiB")


def main():
    with TemporaryDirectory() as folder, chdir(folder):
        recording()
        programs = sorted(PROGRAMS.glob("*.py"))
        copies = [shutil.copy(programs[at % len(programs)], f"{at}.py") for at in range(100)]
        marking("the tests' programs", copies)
        plots = "import matplotlib.pyplot as plt"
        homework = script(world=LAKE, episodes=20_000, before=plots, after="plt.show()")
        text = Path(homework).read_text()
        for at in range(100):
            Path(f"{at}.py").write_text(text + f"# {at}\n")
        marking("20,000 episodes, and a plot", copies)
        watching()
