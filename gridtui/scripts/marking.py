"""Checks files, each in a process and a scratch folder of its own, under limits."""

import re
import shutil
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from gridtui.checking.diagnosing import diagnose
from gridtui.checking.diagnosis import Diagnosis, failure
from gridtui.engine.source_kinds import is_learner
from gridtui.errors import InputError
from gridtui.scripts import faults
from gridtui.scripts.child import Child, Script
from gridtui.scripts.source import lines_that_update, source_of
from gridtui.scripts.tape import Tape
from gridtui.words import count, number

MEMORY = 2 * 2**30
LARGEST_TAPE = 200 * 2**20
LARGEST_COPY = 50 * 2**20
SHARED_STEPS, FEWEST_STEPS = 1_000_000, 10_000
SEARCHING = 10  # times its steps, for a script whose table has yet to change
SILENT_SECONDS = 2  # without a step, for a script that is out of time to count as hung
LEARNER_CHECK = Path(__file__).with_name("learner_check.py")
ANSWER = "diagnosis.json"


class Conditions(NamedTuple):
    """Under which files are checked."""

    python: str
    timeout: float
    steps: int  # to watch, from a script's first update on
    table: str | None = None
    intended: str | None = None
    seed: int = 0
    as_flags: tuple[str, ...] = ()  # those of them that `run` needs, to show the same run


def steps_for(files: int) -> int:
    return max(SHARED_STEPS // files, FEWEST_STEPS)


class Marker:
    def __init__(self, terms: Conditions) -> None:
        self._terms = terms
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
        with TemporaryDirectory(prefix="gridtui-", ignore_cleanup_errors=True) as folder:
            if not is_learner(text):
                _copy_with_its_data(Path(file), text, Path(folder))
                found = self._check_script(file, Path(folder))
            else:
                found = self._check_learner(file, Path(folder))
        return (
            replace(found, lines=lines_that_update(text, found.tables)) if found.findings else found
        )

    def _record(self, script: Script, scratch: Path, is_enough: Callable[[Tape], bool]) -> Tape:
        tape = Tape()
        with closing(Child(script, scratch, MEMORY)) as child:
            self._children.add(child)
            deadline = time.monotonic() + self._terms.timeout
            timer = threading.Timer(0 if self._is_cancelled else self._terms.timeout, child.kill)
            timer.start()
            while not is_enough(tape) and tape.read(child.output):
                pass
            timer.cancel()
            if time.monotonic() >= deadline and not tape.end:
                silence = min(SILENT_SECONDS, self._terms.timeout / 4)
                tape.is_hung = not tape.steps or tape.silence > silence
                tape.is_late = True
            elif not (tape.end or is_enough(tape)):
                tape.end = faults.sudden_end(child.wait(), tape, script)
            self._children.discard(child)
        return tape

    def _last_step(self, tape: Tape) -> int:
        steps = self._terms.steps
        return SEARCHING * steps if tape.first_update is None else tape.first_update + steps

    def _check_script(self, file: str, scratch: Path) -> Diagnosis:
        def is_enough(tape: Tape) -> bool:
            is_refused = tape.refusals > faults.REFUSALS_HEARD and not tape.steps
            return is_refused or tape.steps > self._last_step(tape) or tape.size > LARGEST_TAPE

        terms = self._terms
        script = Script(file, terms.python, seed=terms.seed)
        tape = self._record(script, scratch, is_enough)
        is_cut_short = tape.steps > self._last_step(tape)
        fault = "" if is_cut_short else self._fault_of(tape, script)
        if not tape.steps:
            return failure(fault or faults.why_nothing_is_seen(tape))

        recording = tape.recording(self._last_step(tape))
        assert recording
        found = diagnose(recording, terms.table, terms.intended).diagnosis
        found = replace(found, opening=("run", file, *terms.as_flags))
        last_episode = int(np.append(recording.moves.is_last[::-1], True).argmax())
        if tape.is_late and not found.findings and last_episode > recording.moves.steps / 2:
            fault = fault or (
                f"It was stopped after {number(terms.timeout)} s, {count(last_episode, 'step')} "
                "into one episode. Does its loop end when the episode does?"
            )
        if fault:
            before = () if found.verdict == "failed" else (f"Until then: {found.summary}",)
            return replace(
                found, verdict="failed", summary=fault, remarks=(*before, *found.remarks)
            )
        if not recording.is_whole and found.verdict != "failed":
            more = "--timeout" if tape.is_late else "--steps"
            remark = f"It was stopped after {count(found.steps, 'step')}; {more} allows it more."
            found = replace(found, remarks=(*found.remarks, remark))
        if tape.has_left:
            remark = "It goes on to learn in another world, which was not watched."
            found = replace(found, remarks=(*found.remarks, remark))
        return found

    def _fault_of(self, tape: Tape, script: Script) -> str:
        if tape.end and tape.end.fault:
            return faults.crash_in_words(tape.end, script)
        if not tape.is_hung or tape.refusal:
            return ""
        where = f" at {faults.place_of(tape.line, script)}" if tape.line else ""
        return (
            f"It hung{where}, and was stopped after {number(self._terms.timeout)} s. "
            "Look for an endless loop there, or allow it longer with --timeout."
        )

    def _check_learner(self, file: str, scratch: Path) -> Diagnosis:
        """It imports gridtui, so it runs in our own Python."""
        shutil.copy(LEARNER_CHECK, scratch)
        arguments = str(Path(file).resolve()), file, self._terms.intended or "", ANSWER
        script = Script(str(Path(file).with_name(LEARNER_CHECK.name)), sys.executable, arguments)
        tape = self._record(script, scratch, lambda tape: False)
        if fault := self._fault_of(tape, script._replace(path=file)):
            return failure(fault)
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode((scratch / ANSWER).read_bytes(), type=Diagnosis)
        return failure("It ended its own process.")


def _copy_with_its_data(path: Path, text: str, scratch: Path) -> None:
    """Any file beside it that it names, such as a map, is there too."""
    names = set(re.findall(r"""["']([\w./ -]{1,100}\.\w{1,5})["']""", text))
    for name in {path.name, *names}:
        if not Path(name).is_absolute() and ".." not in Path(name).parts:
            with suppress(OSError):
                if (
                    source := path.parent / name
                ).is_file() and source.stat().st_size < LARGEST_COPY:
                    (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(source, scratch / name)
