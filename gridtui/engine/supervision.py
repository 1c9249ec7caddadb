"""While a screen is up, stops a user's code that would freeze it: by waiting, or by looping."""

import io
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple, NoReturn

from gridtui.engine.blame import Halt, is_own_frame
from gridtui.words import plain

LONGEST_CALL_SECONDS = 3.0
LOOKS_PER_CALL = 15
# Ignored by default, and of no other use here. It wakes the main thread from a sleep or a read.
_WAKE = getattr(signal, "SIGURG", None)


class _Stuck(Halt):
    def __str__(self) -> str:
        return (
            f"it was still running here after over {LONGEST_CALL_SECONDS:g} s, so it was stopped; "
            "look for an endless loop, or use gridtui train, which has no limit"
        )


class Call(NamedTuple):
    thread: int
    patience: int  # how many times the usual limit it may take


class Calls:
    """The call into a user's code that is under way. Runs take turns, so there is at most one."""

    def __init__(self) -> None:
        self.present: Call | None = None
        self.are_watched = False
        self._stopped: Call | None = None
        self._stopping = threading.Lock()

    def end(self, outer: Call | None) -> None:
        """If the call is just being stopped, that happens here, and not later in our own code."""
        ended, self.present = self.present, outer
        if self._stopped is ended:
            with self._stopping:
                pass

    def stop(self, call: Call) -> None:
        import ctypes

        with self._stopping:
            self._stopped = call
            if self.present is call:
                thread, error = ctypes.c_ulong(call.thread), ctypes.py_object(_Stuck)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
                if _WAKE and call.thread == threading.main_thread().ident:
                    signal.pthread_kill(call.thread, _WAKE)


calls = Calls()


def watch_calls(seconds: float, is_over: threading.Event) -> None:
    """It counts its looks, and not the time, so that Ctrl+Z does not make a call seem long."""
    seen, looks = None, 0
    while not is_over.wait(seconds / LOOKS_PER_CALL):
        call = calls.present
        if call is None or call is not seen:
            seen, looks = call, 0
        elif not _is_importing(call.thread):
            looks += 1
            if looks >= LOOKS_PER_CALL * call.patience:
                calls.stop(call)  # at each look, in case the code catches it


def _is_importing(thread: int) -> bool:
    """A large package may take its time."""
    for frame, _ in traceback.walk_stack(sys._current_frames().get(thread)):
        if is_own_frame(frame):
            break
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
    return False


def line_being_run() -> str:
    """Where in a user's learner the main thread is now, if it is in one."""
    top = sys._current_frames()[threading.main_thread().ident or 0]
    for frame, line in traceback.walk_stack(top):
        if is_own_frame(frame):
            return plain(f"{frame.f_code.co_filename}, line {line}")
    return ""


class _NoKeyboard(io.TextIOBase):
    def read(self, size: int | None = -1) -> NoReturn:
        raise Halt(
            "it asks for input, but the screen has the keyboard; "
            "take that out, or use a setting in DEFAULTS"
        )

    readline = read


def _no_debugger(*arguments: object, **named: object) -> NoReturn:
    raise Halt(
        "a debugger cannot share the screen; use print and the key o, or debug under gridtui train"
    )


@contextmanager
def supervised(seconds: float = LONGEST_CALL_SECONDS) -> Iterator[None]:
    """For the main thread to enter, around all the time that the screen is up."""
    import bdb

    with ExitStack() as stack:
        for owner, name, stand_in in (
            (calls, "are_watched", True),
            (sys, "stdin", _NoKeyboard()),
            (sys, "breakpointhook", _no_debugger),
            (bdb.Bdb, "set_trace", _no_debugger),
        ):
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, stand_in)
        if _WAKE:
            stack.callback(signal.signal, _WAKE, signal.signal(_WAKE, lambda *_: None))
        is_over = threading.Event()
        stack.callback(is_over.set)
        threading.Thread(target=watch_calls, args=(seconds, is_over), daemon=True).start()
        yield
