"""Checks files, each in a process and a scratch folder of its own, under limits."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from gridtui.checking.diagnosing import diagnose
from gridtui.checking.diagnosis import Diagnosis, failure
from gridtui.checking.recording import Recording
from gridtui.engine.source_kinds import is_learner
from gridtui.errors import InputError
from gridtui.scripts import faults
from gridtui.scripts.child import Child, Script
from gridtui.scripts.scratch import scratch_for
from gridtui.scripts.source import lines_that_update, source_of
from gridtui.scripts.tape import Tape
from gridtui.words import count, number

MEMORY = 2 * 2**30
LARGEST_TAPE = 200 * 2**20
ENDLESS_STEPS = 5000  # of one episode
SHARED_STEPS, FEWEST_STEPS = 1_000_000, 10_000
SEARCHING = 10  # times its steps, for a script whose table has yet to change
SILENT_SECONDS = 2  # without a step, for a script that is out of time to count as hung
LEARNER_CHECK = Path(__file__).with_name("learner_check.py")
LEARNER_CHECK_COPY, ANSWER = "gridtui-check.py", "gridtui-diagnosis.json"


class Conditions(NamedTuple):
    """Under which files are checked."""

    python: str
    timeout: float
    steps: int  # to watch, from a script's first update on
    table: str | None = None
    intended: str | None = None
    seed: int = 0
    arguments: tuple[str, ...] = ()  # for each script
    as_flags: tuple[str, ...] = ()  # those of them that `run` needs, to show the same run


def steps_for(files: int) -> int:
    return max(SHARED_STEPS // files, FEWEST_STEPS)


class Marker:
    def __init__(self, conditions: Conditions) -> None:
        self._conditions = conditions
        self._children: set[Child] = set()
        self._is_cancelled = False

    def check_all(
        self, files: Sequence[str], workers: int, progress: Callable[[float], None]
    ) -> list[Diagnosis]:
        with ThreadPoolExecutor(workers) as pool:
            try:
                futures = [pool.submit(self.check, file) for file in files]
                for done, _ in enumerate(as_completed(futures), 1):
                    progress(done / len(files))
            finally:  # as after Ctrl+C
                self._is_cancelled = True
                for child in list(self._children):
                    child.kill()
        return [future.result() for future in futures]

    def check(self, file: str) -> Diagnosis:
        if self._is_cancelled:
            return failure("It was not checked.")
        try:
            text = source_of(Path(file))
        except InputError as error:
            cause = str(error)
            return failure(f"{cause[0].upper()}{cause[1:]}.")
        if not text.strip():
            return failure("It is empty.")
        check = self._check_learner if is_learner(text) else self._check_script
        try:
            with scratch_for(Path(file), text) as scratch:
                found = check(file, scratch)
        except Exception as error:  # whatever a file does, it costs only its own row
            return failure(faults.lost_track(error))
        if found.findings:
            return replace(found, lines=lines_that_update(text, found.tables))
        return found

    def _record(self, script: Script, scratch: Path, is_enough: Callable[[Tape], bool]) -> Tape:
        tape, timeout = Tape(), self._conditions.timeout
        with closing(Child(script, scratch, MEMORY)) as child:
            self._children.add(child)
            deadline = time.monotonic() + timeout
            timer = threading.Timer(0 if self._is_cancelled else timeout, child.kill)
            timer.start()
            try:
                while not is_enough(tape) and tape.read(child.output):
                    pass
            finally:
                timer.cancel()
                self._children.discard(child)
            if time.monotonic() >= deadline and not tape.end:
                silence = min(SILENT_SECONDS, timeout / 4)
                tape.is_hung = not tape.steps or tape.silence > silence
                tape.is_late = True
            elif not (tape.end or is_enough(tape)):
                tape.end = faults.sudden_end(child.wait(), tape, script)
        return tape

    def _last_step(self, tape: Tape) -> int:
        steps = self._conditions.steps
        return SEARCHING * steps if tape.first_update is None else tape.first_update + steps

    def _check_script(self, file: str, scratch: Path) -> Diagnosis:
        def is_enough(tape: Tape) -> bool:
            is_refused = tape.refusals > faults.REFUSALS_HEARD and not tape.steps
            return is_refused or tape.steps > self._last_step(tape) or tape.size > LARGEST_TAPE

        given = self._conditions
        script = Script(file, given.python, given.arguments, given.seed)
        tape = self._record(script, scratch, is_enough)
        is_cut_short = tape.steps > self._last_step(tape)
        fault = "" if is_cut_short else self._fault_of(tape, script)
        if not tape.steps:
            return failure(fault or faults.why_nothing_is_seen(tape))

        recording = tape.recording(self._last_step(tape))
        assert recording
        found = diagnose(recording, given.table, given.intended).diagnosis
        found = replace(found, opening=("run", file, *given.as_flags), arguments=given.arguments)
        if not (fault or recording.is_whole or found.findings):
            fault = _endless_episode(recording, tape.is_late or found.verdict == "unrecognised")
        if fault:
            before = () if found.verdict == "failed" else (f"Until then: {found.summary}",)
            return replace(found, verdict="failed", summary=fault, remarks=before, outcome="")
        if not recording.is_whole and found.verdict != "failed":
            more = "--timeout" if tape.is_late else "--steps"
            watched = count(recording.moves.steps, "step")
            remark = f"It was stopped after {watched}; {more} allows it more."
            found = replace(found, remarks=(*found.remarks, remark), is_cut_short=True)
        if tape.has_left:
            remark = "It goes on to learn in another world, which was not watched."
            found = replace(found, remarks=(*found.remarks, remark))
        return found

    def _fault_of(self, tape: Tape, script: Script) -> str:
        if tape.end and tape.end.fault:
            return faults.crash_in_words(tape, script)
        if not tape.is_hung or tape.refusal:
            return ""
        where = f" at {faults.place_of(tape.line, script)}" if tape.line else ""
        return (
            f"It hung{where}, and was stopped after {number(self._conditions.timeout)} s. "
            "Look for an endless loop there, or allow it longer with --timeout."
        )

    def _check_learner(self, file: str, scratch: Path) -> Diagnosis:
        """It imports gridtui, so it runs in our own Python."""
        shutil.copy(LEARNER_CHECK, scratch / LEARNER_CHECK_COPY)
        arguments = Path(file).name, file, self._conditions.intended or "", ANSWER
        script = Script(LEARNER_CHECK_COPY, sys.executable, arguments)
        tape = self._record(script, scratch, lambda tape: False)
        if fault := self._fault_of(tape, script._replace(path=file)):
            return failure(fault)
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode((scratch / ANSWER).read_bytes(), type=Diagnosis)
        return failure("It ended its own process.")


def _endless_episode(recording: Recording, is_suspect: bool) -> str:
    """A first episode may well be long. One in which nothing is learned, after others, is stuck."""
    steps, changes = recording.moves.steps, recording.changes
    ends = np.flatnonzero(recording.moves.is_last) + 1
    *earlier, length = np.diff([0, *ends, steps]).tolist()
    is_idle = 0 < changes.step.searchsorted(steps - length) == len(changes.step)
    # Monte Carlo learns nothing in any episode, so this one must also be far the longest.
    is_stuck = is_idle and length > 10 * max(earlier, default=0)
    stage = recording.venue.world.stages[0]
    should_end = is_suspect and length > steps / 2 and (stage.ends.any() or not stage.has_rules)
    if length < ENDLESS_STEPS or not (is_stuck or should_end):
        return ""
    return (
        f"It was stopped {count(length, 'step')} into one episode. "
        "Does its loop end when the episode does, and has the episode a step limit?"
    )
