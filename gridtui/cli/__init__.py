"""The command line: it parses, calls and prints. Heavy imports wait until a command runs."""

import gc
import os
import signal
import sys

_heard: list[int] = []  # the signals that asked for an end


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    try:
        _run()
    finally:
        # The interruption may have turned into any other error on its way here.
        if _heard:
            _end_as_interrupted()


def _run() -> None:
    # The tables are small. BLAS's own threads would only cost memory and start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Starting up makes many objects and no garbage.
    gc.set_threshold(100_000)
    report = sys.unraisablehook  # of an error in a finaliser, which Python cannot raise
    sys.unraisablehook = lambda error: _end_as_interrupted() if _heard else report(error)

    if sys.stderr is None:  # closed, as by 2>&-
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115, PTH123 (it stays open)

    from gridtui.cli.commands import gridtui

    try:
        gridtui(prog_name="gridtui")
    finally:
        gc.freeze()  # nor is there any need to look for garbage on the way out


def _interrupt(number: int, frame: object) -> None:
    _heard.append(number)
    raise SystemExit(128 + number)


def _end_as_interrupted() -> None:
    try:
        os.write(2, b"gridtui: interrupted\n")
    finally:
        os._exit(128 + _heard[0])  # without waiting for a thread that is still compiling
