"""Sarsa in windy through the command line, beside the same job in specialised C."""

import json
import os
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from tests.benchmarks.measure import command, report, timed
from tests.support.terminal import GRIDTUI


def steps_per_second(cores):
    """Start-up is subtracted by taking the difference between a short job and a long one."""
    pinned = {"preexec_fn": lambda: os.sched_setaffinity(0, cores)}
    (short, few), (long, many) = (
        command("train", "windy", "--json", "--runs", runs, **pinned) for runs in (200, 8200)
    )
    return (json.loads(many)["total_steps"] - json.loads(few)["total_steps"]) / (long - short)


def two_separate_jobs(cores):
    """What the machine itself gives for a second core: on a shared host, it can be little."""
    with ThreadPoolExecutor() as pool:
        return sum(pool.map(steps_per_second, [cores[:1], cores[1:2]]))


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
        rounds = [
            (
                float(subprocess.check_output([limit, "8000"]).split()[1]),
                steps_per_second(cores[:1]),
                steps_per_second(cores[:2]),
                two_separate_jobs(cores),
            )
            for _ in range(5)
        ]
    in_c, on_one, on_two, apart = map(median, zip(*rounds, strict=True))
    report("C, one core", in_c / 1e6, "M steps/s")
    report("gridtui, one core", on_one / 1e6, "M steps/s")
    report("against C", on_one / in_c, "×", least=0.4)
    report("two cores against one", on_two / on_one, "×", least=1.7)
    report("two separate one-core jobs at once, against one", apart / on_one, "×")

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
