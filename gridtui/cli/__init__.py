"""The command line: it parses, calls and prints. Heavy imports wait until a command runs."""

import gc
import os


def main() -> None:
    # The tables are small. BLAS's own threads would only cost memory and start-up time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Starting up makes many objects and no garbage.
    gc.set_threshold(100_000)

    from gridtui.cli.commands import gridtui

    try:
        gridtui(prog_name="gridtui")
    finally:
        gc.freeze()  # nor is there any need to look for garbage on the way out
