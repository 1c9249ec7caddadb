"""Runs the script as `python SCRIPT` would, and tells how it ends."""

from __future__ import annotations

import io
import os
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import FrameType, ModuleType
from typing import Callable, Iterable, NoReturn

from .outbox import Outbox, Printer, end_everything
from .patches import (
    after_import,
    hear_environments,
    put_off_plotting,
    seed_the_unseeded,
    skip_pauses,
)
from .steps import Recorder

SENDING_SECONDS = 0.04
ENTERS = 1000  # for `input()`, as in "press Enter to go on"
LARGEST_FILE = 2**28


def main() -> None:
    seed, memory, folder, script, *arguments = sys.argv[1:]
    outbox, lifeline = Outbox(os.dup(1)), os.dup(0)
    _take_the_terminals_place(outbox)
    if int(memory):
        _limit(int(memory))
    sys.argv = [script, *arguments]
    sys.path.insert(0, folder)

    def is_own(file: str) -> bool:
        is_beside = file.startswith(folder + os.sep) and "-packages" not in file
        return file == script or (is_beside and not file.startswith(sys.base_prefix + "/lib"))

    def own_line(frames: Iterable[tuple[FrameType, int]]) -> tuple[str, int] | None:
        """The innermost. `frames` begin with that."""
        places = ((frame.f_code.co_filename, line) for frame, line in frames)
        return next((place for place in places if is_own(place[0])), None)

    def keep_in_touch() -> None:
        last = None
        while not idle.wait(SENDING_SECONDS):
            top = sys._current_frames().get(threading.main_thread().ident or 0)
            if top and (place := own_line(traceback.walk_stack(top))) != last:
                outbox.tell("place", place=(last := place))
            outbox.send()

    recorder, idle = Recorder(outbox, is_own), threading.Event()
    seed_the_unseeded(int(seed))
    skip_pauses()
    put_off_plotting()
    for library in ("gym", "gymnasium"):
        after_import(f"{library}.core", lambda core: hear_environments(core.Env, recorder))
    threading.Thread(target=keep_in_touch, daemon=True).start()
    threading.Thread(target=_end_with_gridtui, args=(lifeline,), daemon=True).start()

    def finish(fault: str = "", place: tuple[str, int] | None = None) -> None:
        idle.set()
        recorder.finish()
        outbox.tell("end", fault=fault, place=place)
        outbox.send()

    def leave(status: int, at_once: Callable[[int], NoReturn] = os._exit) -> NoReturn:
        finish(f"SystemExit: {status}" if status else "")
        at_once(status)

    os._exit = leave
    fault, place = "", None
    try:
        _execute(script)
    except BaseException as error:
        if not (isinstance(error, SystemExit) and not error.code):
            fault = _in_words(error)
            place = own_line(reversed(list(traceback.walk_tb(error.__traceback__))))
        if isinstance(error, SyntaxError) and error.filename and is_own(error.filename):
            fault, place = (
                f"{type(error).__name__}: {error.msg}",
                (error.filename, error.lineno or 1),
            )
    finish(fault, place)


def _execute(script: str) -> None:
    module = ModuleType("__main__")
    module.__file__ = os.path.abspath(script)  # noqa: PTH100 (as Python has it: links are kept)
    sys.modules["gridtui_recorder.start"] = sys.modules["__main__"]
    sys.modules["__main__"] = module
    source = Path(script).read_bytes()
    if b"get_ipython()" in source:  # a notebook's export, whose magics can be done without
        vars(module)["get_ipython"] = import_module("unittest.mock").MagicMock()
    exec(compile(source, script, "exec", dont_inherit=True), vars(module))
    for thread in threading.enumerate():
        # A pool's threads themselves wait for Python's end.
        is_a_pools = "Pool" in thread.name or type(thread).__module__.startswith("concurrent")
        if not (thread.daemon or is_a_pools or thread is threading.current_thread()):
            thread.join()


def _in_words(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error)[:500]}".rstrip(": ")


def _take_the_terminals_place(outbox: Outbox) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for number in (0, 1, 2):
        os.dup2(nowhere, number)
    sys.stdin = io.StringIO("\n" * ENTERS)
    sys.stdout, sys.stderr = (
        io.TextIOWrapper(Printer(outbox, number), "utf-8", "replace", write_through=True)  # type: ignore[type-var]  # it has no name, and needs none
        for number in (1, 2)
    )


def _limit(memory: int) -> None:
    with suppress(ImportError):  # Windows has no such limits
        import resource

        limits = {resource.RLIMIT_DATA: memory, resource.RLIMIT_FSIZE: LARGEST_FILE}
        for kind, most in {**limits, resource.RLIMIT_CORE: 0}.items():
            with suppress(ValueError, OSError):  # it is lower already
                resource.setrlimit(kind, (most, most))


def _end_with_gridtui(lifeline: int) -> None:
    """The pipe closes however gridtui ends, even by kill -9."""
    os.read(lifeline, 1)
    end_everything()
