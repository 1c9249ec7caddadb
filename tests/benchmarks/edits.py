"""Two hundred edits of the heaviest world there can be, and a vast episode, through the keys."""

import random
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.measure import latency, mebibytes, report
from tests.benchmarks.scale import corner_to_corner
from tests.support.terminal import Terminal


def heaviest():
    """200×200, with nine moves, a slip to any other, and gusts."""
    rng = random.Random(0)
    rows = corner_to_corner(200, lambda: rng.choices(".#", (95, 5))[0])
    rules = 'moves = "king-stay"\nslip = 0.2\nslip_to = "any"\ngusty = true\ngamma = 0.99\n'
    return f"{rules}wind = {[column % 3 for column in range(200)]}\nmap = {list(rows)}\n"


def settled_memory(terminal):
    """Once the exact answer is in, so that the solver's own peak is not counted."""
    terminal.wait_for(r"Best average +(return|[−\d])", timeout=300)
    terminal.run_for(1)
    return mebibytes(terminal)


def main():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "heaviest.toml").write_text(heaviest())
        with Terminal("heaviest.toml", "--paused", cwd=folder) as terminal:
            terminal.wait_for("Step 0")
            terminal.press("x", *["down"] * 50)
            delays, memory = [], {}
            for edit in range(1, 201):
                # A step after each, so that the run has to remember them all.
                move = "right" if edit % 100 else "down"
                delays.append(latency(terminal, [move, "#", "n"], f"Step {edit}\\b"))
                if edit in (10, 200):
                    memory[edit] = settled_memory(terminal)
            report("an edit and a step, median", 1e3 * median(delays), "ms")
            report("memory after the tenth edit", memory[10], "MiB")
            report("growth by the 200th", memory[200] - memory[10], "MiB", most=100)

    vast = ("windy", "--algo", "mc", "--max-steps", 10_000_000, "--speed", "max")
    with Terminal(*vast) as terminal:
        peak = 0
        for _ in range(200):
            terminal.run_for(0.1)
            peak = max(peak, mebibytes(terminal))
        report("Monte Carlo with episodes of up to 10 million steps: peak in 20 s", peak, "MiB")
