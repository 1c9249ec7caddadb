"""Runs the app in the real terminal, and ends the process."""

import gc
import os
import sys
from typing import NoReturn

from gridtui.engine import compiler
from gridtui.errors import LearnerError
from gridtui.tui.app import GridApp
from gridtui.tui.request import Request


def launch(request: Request) -> NoReturn:
    app = GridApp(request)
    if not request.limits.trusted:
        from gridtui.tui.lockdown import lock_down

        lock_down()
    gc.freeze()  # what is loaded stays, so no pause need ever be spent searching it
    gc.set_threshold(5000)
    sys.setswitchinterval(0.001)  # a busy thread must not keep a key waiting
    app.run()

    compiler.stop_children()
    if app.session.timeline.fault:
        raise LearnerError(app.session.timeline.fault)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(app.return_code or 0)  # without waiting for background work that nobody wants
