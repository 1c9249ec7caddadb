"""Sarsa in windy through the command line, beside the same job in specialised C."""

import json
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.measure import command, report, timed
from tests.support.terminal import GRIDTUI


def job(cores, runs):
    """The seconds and the steps of a whole command."""
    pinned = {"preexec_fn": lambda: os.sched_setaffinity(0, cores)}
    seconds, printed = command("train", "windy", "--json", "--runs", runs, **pinned)
    return seconds, json.loads(printed)["total_steps"]


def rates(limit, cores):
    """C's steps a second, and ours on one core and on two, from five interleaved rounds."""
    jobs = [(cores[:count], runs) for count in (1, 2) for runs in (200, 8200)]
    in_c, rounds = [], []
    for _ in range(5):
        in_c.append(1 / float(subprocess.check_output([limit, "8000"]).split()[1]))
        rounds.append([job(*one) for one in jobs])
    for name, chosen in (("fastest", min), ("median", median)):
        times = [chosen(samples) for samples in zip(*rounds, strict=True)]
        # Start-up is subtracted by taking the difference between a short job and a long one.
        pairs = zip(times[::2], times[1::2], strict=True)
        ours = [(many - few) / (long - short) for (short, few), (long, many) in pairs]
        yield name, 1 / chosen(in_c), *ours


def main():
    cores = sorted(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as folder:
        cold, _ = command(
            "train", "windy", "--runs", 1000, env={**os.environ, "NUMBA_CACHE_DIR": folder}
        )
        limit = Path(folder, "limit")
        subprocess.run(
            ["cc", "-O3", Path(__file__).with_name("sarsa_limit.c"), "-o", limit], check=True
        )
        command("train", "windy", "--runs", 1000)
        # Neighbours on a shared host only ever slow a run, so the fastest says most of the code.
        for name, in_c, on_one, on_two in rates(limit, cores):
            report(f"{name} round: C, one core", in_c / 1e6, "M steps/s")
            report(f"{name} round: gridtui, one core", on_one / 1e6, "M steps/s")
            report(f"{name} round: against C", on_one / in_c, "×", least=0.4)
            report(f"{name} round: two cores against one", on_two / on_one, "×", least=1.7)

    def typical(*arguments, **options):
        return median(command(*arguments, **options)[0] for _ in range(5))

    report(
        "train windy --runs 1000, warm", typical("train", "windy", "--runs", 1000), "s", most=1.5
    )
    report("train windy --runs 1000, cold", cold, "s", most=5)
    report("train windy", typical("train", "windy"), "s")
    interpreting = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    report(
        "train windy, with compiling ruled out", typical("train", "windy", env=interpreting), "s"
    )
    command("compare", "cliff")
    report("compare cliff", typical("compare", "cliff"), "s")
    report("--help", typical("--help"), "s")

    long_job = [GRIDTUI, "train", "dyna-maze", "--algo", "dyna-q", "--runs", "100000"]
    for wait in (1, 6):
        with subprocess.Popen(long_job, stderr=subprocess.DEVNULL) as job:
            time.sleep(wait)
            job.send_signal(signal.SIGINT)
            report(f"Ctrl+C after {wait} s", timed(job.wait)[0], "s", most=0.5)
