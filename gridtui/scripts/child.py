"""A process that runs a user's code, and that never outlives us."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gridtui.errors import InputError

RECORDER = Path(__file__).with_name("recorder") / "start.py"
ENDING_SECONDS = 1.0  # for a script that has finished to close its files
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # or the order of a set would differ from run to run
    "PYTHONBREAKPOINT": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",  # so that plt.show() opens no window, and does not wait
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


class Script(NamedTuple):
    """What is to be run, and how."""

    path: str
    python: str
    arguments: Sequence[str] = ()
    seed: int = 0
    table: str | None = None


def python_for(given: str | None) -> str:
    """By default the shell's, since that is where the user's packages are."""
    if given is None:
        return shutil.which("python3") or shutil.which("python") or sys.executable
    found = shutil.which(given) or shutil.which("python", path=Path(given, "bin"))
    if found is None:
        raise InputError(f"--python {given} is not a program; name one, such as .venv/bin/python")
    return os.path.abspath(found)  # noqa: PTH100 (a virtual environment's is a link, and must stay one)


class Child:
    def __init__(self, script: Script, scratch: Path | None = None, memory: int = 0) -> None:
        """With a `scratch` folder, the copy there runs. `memory` is a limit, in bytes."""
        beside = scratch.resolve() if scratch else Path(script.path).resolve().parent
        path = Path(script.path).name if scratch else script.path
        settings = script.seed, memory, beside, path
        environment = {**os.environ, **_ENVIRONMENT}
        if scratch:
            environment["TMPDIR"] = str(scratch.parent)
        try:
            self._process = subprocess.Popen(
                [script.python, RECORDER, *map(str, settings), *script.arguments],
                stdin=subprocess.PIPE,  # it ends when this closes
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=scratch,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            raise InputError(
                f"{script.python} cannot be run ({error.strerror}); give another with --python"
            ) from None
        assert self._process.stdout
        self.output = self._process.stdout

    def wait(self) -> int:
        """Let it end by itself, for a moment. Returns its status."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(ENDING_SECONDS)
        self.kill()
        return self._process.wait()

    def kill(self) -> None:
        """With whatever it has started. Any thread may call this, at any time."""
        stdin = self._process.stdin
        if stdin and not stdin.closed:
            with suppress(OSError):
                if hasattr(os, "killpg"):
                    os.killpg(self._process.pid, signal.SIGKILL)
                self._process.kill()
                stdin.close()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self.output.close()
