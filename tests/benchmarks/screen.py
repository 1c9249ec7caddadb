"""The real command in a pseudo-terminal, at 80×24 and 256 colours."""

import sys
import tempfile
from statistics import median, quantiles

from tests.benchmarks.measure import cpu_share, latency, mebibytes, report
from tests.support.terminal import Terminal

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("Step 0")
Empty().run()
"""


DIALOGS = [
    ("a prompt", "g", "Go to", "enter"),
    ("a list", "w", "First worlds", "w"),
    ("the glossary", "h", "Shades", "?"),
]


def first_frame(*arguments, **options):
    with Terminal(*arguments, **options) as terminal:
        terminal.wait_for("Step")
        return terminal.arrived_at - terminal.began


def stepping(label, *arguments, size=(80, 24), most=None):
    with Terminal(*arguments, "--paused", size=size) as terminal:
        terminal.run_for(3)
        first, sizes, delays = terminal.count("Step"), [], []
        for step in range(first + 1, first + 301):
            before = len(terminal.output)
            delays.append(latency(terminal, "n", f"Step {step:,} "))
            terminal.run_for(0.02)
            sizes.append(len(terminal.output) - before)
        report(f"{label}: median bytes per n", median(sizes), "bytes", most=most and 1000)
        report(f"{label}: key to screen, median", 1e3 * median(delays), "ms", most=most and 16)
        report(f"{label}: key to screen, 95th percentile", 1e3 * quantiles(delays, n=20)[-1], "ms")


def main():
    empty, warm, cold = [], [], []
    for _ in range(21):
        empty.append(first_frame(program=(sys.executable, "-c", EMPTY_APP)))
        warm.append(first_frame("windy"))
        with tempfile.TemporaryDirectory() as no_cache:
            cold.append(first_frame("windy", env={"NUMBA_CACHE_DIR": no_cache}))
    report("first frame of an empty Textual app", 1e3 * median(empty), "ms")
    report("first frame, against that", median(warm) / median(empty), "×", most=1.6)
    report("the same with no Numba cache", median(cold) / median(empty), "×", most=1.6)

    stepping("windy, from the start", "windy", most=True)
    stepping("windy, episode 185", "windy", "--episode", 185, most=True)
    stepping("windy at 160×48", "windy", "--episode", 185, size=(160, 48))
    stepping("four-rooms, Sarsa(λ)", "four-rooms", "--algo", "sarsa-lambda", "--episode", 30)
    stepping("a race", "race", "windy", "--episode", 100)

    with Terminal("windy", "--paused") as terminal:
        terminal.run_for(1)
        for name, key, shows, back in DIALOGS:
            delays = []
            for _ in range(7):
                delays.append(latency(terminal, key, shows))
                terminal.run_for(0.2)
                latency(terminal, [back], "n/b step")
            report(f"{name} opens, median", 1e3 * median(delays), "ms", most=16)

    with Terminal("windy", "--speed", 30, "--episode", 185) as terminal:
        terminal.run_for(2)
        report("CPU at 30 steps a second", cpu_share(terminal, 8), "%", most=15)
        report("memory before Numba loads", mebibytes(terminal), "MiB", most=80)
        latency(terminal, ["space"], "paused")
        terminal.run_for(0.5)
        before = len(terminal.output)
        report("CPU while paused", cpu_share(terminal, 3), "%")
        report("bytes while paused", len(terminal.output) - before, "bytes", most=0)
        goal = f"Step {terminal.count('Step') + 1000:,} "
        report("1,000 held keys", 1e3 * latency(terminal, "n" * 1000, goal), "ms")

    with Terminal("windy") as terminal:
        terminal.wait_until(lambda: terminal.count("Episode") >= 170)
        report(
            "episode 170, with no key pressed", terminal.arrived_at - terminal.began, "s", most=25
        )
