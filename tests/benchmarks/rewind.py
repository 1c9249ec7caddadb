"""Going back and jumping ahead in windy, through the keys."""

import random
from statistics import median

from tests.benchmarks.measure import latency, mebibytes, report, wait_for_numba
from tests.support.terminal import Terminal


def jump(terminal, episode):
    terminal.press("g", *str(episode))
    terminal.wait_for(f"Go to episode: {episode} ")
    return latency(terminal, ["enter"], f"Episode {episode:,} ")


def look_back(terminal, label):
    rng, last = random.Random(0), terminal.count("Episode")
    jumps, backs = [], []
    for episode in rng.sample(range(2, last), 30):
        jumps.append(jump(terminal, episode))
        terminal.run_for(0.05)
        for step in range(terminal.count("Step") - 1, terminal.count("Step") - 6, -1):
            backs.append(latency(terminal, "b", f"Step {step:,} "))
            terminal.run_for(0.02)
    report(f"{label}: b, median", 1e3 * median(backs), "ms")
    report(f"{label}: b, slowest of 150", 1e3 * max(backs), "ms", most=30)
    report(f"{label}: a visited episode, slowest of 30", 1e3 * max(jumps), "ms", most=100)


def main():
    with Terminal("windy", "--paused", env={"NUMBA_DISABLE_JIT": "1"}) as terminal:
        jump(terminal, 50_000)
        look_back(terminal, "a million steps in, interpreted")

    with Terminal("windy", "--speed", "max") as terminal:
        wait_for_numba(terminal)
        before = mebibytes(terminal)
        report("a jump ahead to episode 100,000", jump(terminal, 100_000), "s", most=1)
        look_back(terminal, "two million steps in")
        jump(terminal, 5_200_000)
        steps = terminal.count("Step") / 1e6
        report(
            f"growth over {steps:.0f} million steps", mebibytes(terminal) - before, "MiB", most=100
        )
        look_back(terminal, "100 million steps in")
