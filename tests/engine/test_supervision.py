import pytest

from gridtui.engine import supervision
from gridtui.engine.supervision import supervised
from gridtui.timeline.timeline import finish
from tests.support.runs import mine, timeline_of

LEARNER = """\
def learn(memory, settings, move, rng):
    if move.step == 3:
        try:
            {}
        except Exception:
            pass
"""


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("input('go on?')", "it asks for input"),
        ("import sys; sys.stdin.readline()", "it asks for input"),
        ("breakpoint()", "a debugger cannot"),
        ("import pdb; pdb.Pdb(readrc=False).set_trace()", "a debugger cannot"),
        ("while True: pass", "look for an endless loop"),
        ("import threading; threading.Event().wait()", "look for an endless loop"),
    ],
)
def test_what_would_freeze_the_screen_stops_the_run_at_its_line(folder, line, says):
    timeline = timeline_of("windy", mine(LEARNER.format(line)))
    with supervised(seconds=0.3):
        finish(timeline.to_step(5))
    assert timeline.fault.startswith("mine.py, line 4: ") and says in timeline.fault
    assert timeline.frame.step == 2


def test_the_limit_is_on_one_call_and_not_on_many(monkeypatch):
    class Looks:
        """In place of the clock: each call is seen for one look short of the limit."""

        made = 0

        def wait(self, seconds):
            if self.made % supervision.LOOKS_PER_CALL == 0:
                supervision.calls.present = supervision.Call(0, patience=1)
            self.made += 1
            return self.made > 100

    stopped = []
    monkeypatch.setattr(supervision.calls, "present", None)
    monkeypatch.setattr(supervision.calls, "stop", stopped.append)
    supervision.watch_calls(3, Looks())
    assert stopped == []
