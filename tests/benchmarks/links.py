"""Slow links, simulated between the pseudo-terminal and its screen, and a class of 30."""

import os
import random
import select
import time
from contextlib import ExitStack
from statistics import mean, quantiles

import psutil

from tests.benchmarks.measure import latency, mebibytes, report
from tests.support.terminal import Terminal

QUESTION = b"\x1b[6n"


def slow_links():
    for round_trip in (0.0, 0.2):
        with Terminal("windy", "--speed", "max", bytes_per_second=7000, round_trip=round_trip) as t:
            t.run_for(10)
            seconds = latency(t, ["space"], "paused")
            report(
                f"pause at 56 kbit/s, {round_trip * 1e3:.0f} ms round trip", seconds, "s", most=1.5
            )
    with Terminal("windy", "--speed", 100, round_trip=0.2) as terminal:
        terminal.run_for(3)
        before = terminal.output.count(QUESTION)
        terminal.run_for(5)
        rate = (terminal.output.count(QUESTION) - before) / 5
        report("frames a second with 200 ms round trip", rate, least=15)


def classroom(*arguments):
    """Emulating 30 screens would take the cores being measured, so this reads the bytes alone."""
    rng, delays, waiting = random.Random(0), [], {}
    with ExitStack() as stack:
        viewers = [
            stack.enter_context(Terminal("windy", "--seed", seed, *arguments)) for seed in range(30)
        ]
        by_master, ready, measuring_from = (
            {viewer.master: viewer for viewer in viewers},
            set(),
            None,
        )
        next_key = 0.0
        while len(delays) < 400:
            for master in select.select(list(by_master), [], [], 0.005)[0]:
                data = os.read(master, 65536)
                os.write(master, b"\x1b[1;1R" * data.count(QUESTION))
                if b"playing" in data:
                    ready.add(master)
                if master in waiting and waiting[master][0] in data:
                    word, sent = waiting.pop(master)
                    delays.append(time.perf_counter() - sent)
                    if word == b"paused":  # and straight back to playing
                        os.write(master, b" ")
                        waiting[master] = b"playing", time.perf_counter()
            if len(ready) == len(viewers):
                measuring_from = measuring_from or time.perf_counter() + 5
                master = rng.choice(list(by_master))
                if time.perf_counter() > max(measuring_from, next_key) and master not in waiting:
                    os.write(master, b" ")
                    waiting[master] = b"paused", time.perf_counter()
                    next_key = time.perf_counter() + 0.1
        label = f"30 viewers, {' '.join(arguments)}"
        report(f"{label}: key, 95th percentile", 1e3 * quantiles(delays, n=20)[-1], "ms", most=250)
        report(f"{label}: resident memory each", mean(map(mebibytes, viewers)), "MiB")
        shares = [psutil.Process(viewer.process.pid).memory_full_info().pss for viewer in viewers]
        report(f"{label}: its share of what is shared", mean(shares) / 2**20, "MiB")


def main():
    slow_links()
    classroom("--speed", "auto")
    classroom("--kiosk")
    classroom("--kiosk", "--speed", "max")
