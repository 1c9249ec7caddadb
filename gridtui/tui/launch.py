"""Runs the app in the real terminal, and ends the process."""

import gc
import os
import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import NoReturn

from gridtui.engine import compiler
from gridtui.engine.supervision import supervised
from gridtui.errors import BAD_INPUT
from gridtui.tui.app import GridApp
from gridtui.tui.request import Request


def launch(request: Request, tell: Callable[[str], None]) -> NoReturn:
    has_own_code = not all(algorithm.is_built_in for algorithm in request.algorithms)
    with supervised() if has_own_code else nullcontext():
        _run(request, tell)


def _run(request: Request, tell: Callable[[str], None]) -> NoReturn:
    for name in ("COLUMNS", "LINES"):  # if stale, they would size the first frame
        os.environ.pop(name, None)
    app = GridApp(request)
    if not request.allowance.trusted:
        from gridtui.tui.lockdown import lock_down

        lock_down()
    gc.freeze()  # what is loaded stays, so no pause need ever be spent searching it
    gc.set_threshold(5000)
    sys.setswitchinterval(0.001)  # a busy thread must not keep a key waiting
    try:
        app.run()
    finally:
        compiler.stop_children()
        for words in app.last_words().splitlines():
            tell(words)

    if fault := app.session.fault:
        tell(fault)
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    # Without waiting for background work that nobody wants.
    os._exit(BAD_INPUT if fault else app.return_code or 0)
