"""A script that runs a little ahead of a viewer, and what has been made of it so far."""

import threading

from gridtui.checking.diagnosing import Insight, diagnose
from gridtui.scripts import faults
from gridtui.scripts.child import Child, Script
from gridtui.scripts.tape import End, Tape

AHEAD = 20_000  # steps; then the pipe fills, and the script waits
TAPE_BYTES = 64 * 2**20
TELLING_STEPS = 3000  # from its first update on
IMPATIENCE_SECONDS = 1.5  # after which a slow script is looked at anyway
WAIT_SECONDS = 0.002
MOST_DIAGNOSED = 400_000  # steps


class Feed:
    def __init__(self, script: Script, first_step: int = 0, tape_bytes: int = TAPE_BYTES) -> None:
        """It is not ready before it has got to `first_step`."""
        self.script, self.tape, self.tape_bytes = script, Tape(), tape_bytes
        self.insight: Insight | None = None
        self.is_ready = threading.Event()  # there is an insight, or there never will be
        self.is_reading = True
        self._first_step = self._wanted = min(first_step, MOST_DIAGNOSED - AHEAD)
        self._diagnosed = 0  # steps
        self._changed, self.is_closed = threading.Condition(), False
        self._child = Child(script)
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._look_at_a_slow_one, daemon=True).start()

    @property
    def steps_ready(self) -> int:
        """To show a step, the next is needed too: it has the start of a new episode."""
        return self.tape.steps if self.tape.end else max(self.tape.steps - 1, 0)

    @property
    def refusal(self) -> str:
        """Why there is nothing to show."""
        tape, insight = self.tape, self.insight
        if insight and insight.shown:
            return ""
        if tape.end and tape.end.fault:
            return faults.crash_in_words(tape, self.script)
        return insight.diagnosis.summary if insight else faults.why_nothing_is_seen(tape)

    def keep_ahead_of(self, step: int) -> None:
        with self._changed:
            self._wanted = max(self._wanted, step)
            self._changed.notify_all()

    def wait_for(self, step: int) -> None:
        """Only for a moment, so that keys are still answered."""
        with self._changed:
            self._changed.wait_for(lambda: self.steps_ready >= step or self.tape.end, WAIT_SECONDS)

    def close(self) -> None:
        self.is_closed = True
        self._child.kill()
        self.keep_ahead_of(0)

    @property
    def _is_far_ahead(self) -> bool:
        tape = self.tape
        return tape.steps > self._wanted + (AHEAD if tape.size < 1.5 * self.tape_bytes else 16)

    def _read(self) -> None:
        tape = self.tape
        try:
            while tape.read(self._child.output):
                if tape.refusals > faults.REFUSALS_HEARD and not tape.steps:
                    return
                self._diagnose_if_due()
                with self._changed:
                    self._changed.notify_all()
                    self.is_reading = not self._is_far_ahead
                    self._changed.wait_for(lambda: self.is_closed or not self._is_far_ahead)
                    if not self.is_reading:
                        tape.expect_steps()
                    self.is_reading = True
            status = self._child.wait()
            if not self.is_closed:
                tape.end = tape.end or faults.sudden_end(status, tape, self.script)
                self._diagnose()
        except Exception as error:  # a traceback from this thread would land on the screen
            tape.end = End(faults.lost_track(error), is_ours=True)
        finally:
            self.is_reading = False
            self.is_ready.set()
            self._child.close()
            self.keep_ahead_of(0)

    def _diagnose_if_due(self) -> None:
        tape = self.tape
        telling = AHEAD if tape.first_update is None else tape.first_update + TELLING_STEPS
        if self._diagnosed:
            has_begun = tape.first_update is not None and tape.first_update >= self._diagnosed
            has_told = self._diagnosed <= telling < tape.steps
            is_stale = not self._diagnosed <= tape.steps <= 2 * self._diagnosed
            is_due = has_begun or has_told or is_stale
        else:
            is_due = tape.steps > max(telling, self._first_step) or self._is_far_ahead
        if is_due:
            self._diagnose()

    def _look_at_a_slow_one(self) -> None:
        """Or one that hangs after a few steps."""
        while not self.is_ready.wait(IMPATIENCE_SECONDS):
            steps = self.tape.steps
            if steps and not self.is_ready.wait(IMPATIENCE_SECONDS):
                is_on_its_way = steps < self.tape.steps <= self._first_step
                if not is_on_its_way:
                    self._diagnose()

    def _diagnose(self) -> None:
        tape, steps = self.tape, self.tape.steps
        is_known = self._diagnosed >= MOST_DIAGNOSED
        if steps and not is_known and (recording := tape.recording(MOST_DIAGNOSED)):
            found = diagnose(recording, self.script.table, judging=False)
            if found.shown or not (self.insight and self.insight.shown):
                self.insight = found
            self._diagnosed = steps
            self.is_ready.set()
