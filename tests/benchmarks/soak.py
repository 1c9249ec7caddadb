"""One viewer at top speed for ten minutes."""

from tests.benchmarks.measure import mebibytes, report
from tests.support.terminal import Terminal


def main():
    with Terminal("windy", "--speed", "max") as terminal:
        for minute in range(1, 11):
            terminal.run_for(60)
            terminal.output.clear()
            steps = terminal.count("Step") / 1e9
            report(f"minute {minute}, {steps:.1f} billion steps", mebibytes(terminal), "MiB")
