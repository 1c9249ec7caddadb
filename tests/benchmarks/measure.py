"""What the benchmarks share."""

import subprocess
import time

import psutil

from tests.support.terminal import GRIDTUI


def report(name, value, unit="", most=None, least=None):
    verdict = ""
    if most is not None or least is not None:
        met = value <= most if least is None else value >= least
        target = f"at most {most:,}" if least is None else f"at least {least:,}"
        verdict = f"{'met' if met else 'MISSED'}: {target}"
    digits = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2
    print(f"  {name:<62}{value:>11,.{digits}f} {unit:<9}{verdict}", flush=True)


def timed(work):
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def command(*arguments, **options):
    """The seconds that a whole command takes, and what it prints."""
    words = [GRIDTUI, *map(str, arguments)]
    return timed(lambda: subprocess.run(words, capture_output=True, check=True, **options).stdout)


def latency(terminal, keys, pattern):
    """Seconds from sending keys to the arrival of the bytes that show their effect."""
    sent = time.perf_counter()
    terminal.press(*keys)
    terminal.wait_for(pattern, timeout=300)
    return terminal.arrived_at - sent


def mebibytes(terminal):
    return psutil.Process(terminal.process.pid).memory_info().rss / 2**20


def cpu_share(terminal, seconds):
    process = psutil.Process(terminal.process.pid)
    process.cpu_percent()
    terminal.run_for(seconds)
    return process.cpu_percent()


def wait_for_numba(terminal):
    """Play at top speed until the compiled loop has taken over, then pause and restart."""
    terminal.wait_until(lambda: terminal.count("Step") > 5_000_000, timeout=120)
    terminal.press("space", "r")
    terminal.wait_for(r"paused[\s\S]*Step 0")
