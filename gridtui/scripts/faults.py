"""Why a script cannot be watched or checked, in words."""

import re
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

from gridtui.scripts.child import Script
from gridtui.scripts.tape import End, SourceLine, Tape

NO_ENVIRONMENT = (
    "It never steps a Gym or Gymnasium environment. Make one with gymnasium.make, or derive your "
    "own from gymnasium.Env, and call its reset and step. Other processes are not watched."
)
ONLY_DISCRETE = (
    "gridtui follows tables, so states and actions must be Discrete. For another space, wrap the "
    "environment in an ObservationWrapper that numbers its states."
)
REFUSALS_HEARD = 3000  # steps in such an environment, before it is taken to be the only one
_HINTS = {
    r"only integers, slices|unhashable type: 'dict'|indices must be integers.* not tuple": (
        "If the state is from reset(), that returns two things: state, info = env.reset()"
    ),
    r"too many values to unpack \(expected 4": (
        "step() returns five things: next_state, reward, terminated, truncated, info"
    ),
    r"invalid literal for int.*''|could not convert string to float: ''": (
        "Nobody is there to type, so input() gets an empty line"
    ),
    "^EOFError": "It kept asking for input, and nobody is there to type",
    "^SystemExit.*arguments": "Give them after --",
    "MemoryError": "It went over the limit of memory",
}


def place_of(line: SourceLine | None, script: Script) -> str:
    if line is None:
        return ""
    file = Path(line[0]).name
    return f"line {line[1]}" if file == Path(script.path).name else f"line {line[1]} of {file}"


def crash_in_words(tape: Tape, script: Script) -> str:
    assert tape.end
    end = tape.end
    if end.is_ours:
        return end.fault
    if re.fullmatch(r"SystemExit: \d+", end.fault):  # as argparse does, having said why
        last = "".join(tape.printout.until(tape.steps)[-1:])
        end = end._replace(fault=f"{end.fault}, after printing: {last}" if last else end.fault)
    where = f" at {place_of(end.line, script)}" if end.line else ""
    hint = next((hint for words, hint in _HINTS.items() if re.search(words, end.fault)), "")
    if missing := re.match(r"ModuleNotFoundError: No module named '(\w+)'", end.fault):
        hint = f"{script.python} lacks it; name the Python that has your packages with --python"
        if script.python != sys.executable and find_spec(missing[1]):
            hint += f", such as {sys.executable}"
    return f"It crashed{where}: {end.fault.rstrip('.')}." + (f" {hint}." if hint else "")


def sudden_end(status: int, tape: Tape, script: Script) -> End:
    """For a process that went without a word."""
    if not (tape.line or tape.steps or tape.printout.until(0)) and status > 0:
        return End(f"{script.python} did not start it; --python must be Python 3.8 or later")
    if status < 0:
        return End(f"its process was ended ({signal.strsignal(-status)})", tape.line)
    return End(f"its process left with status {status}" if status else "", tape.line)


def lost_track(error: Exception) -> str:
    cause = f"{type(error).__name__}: {error}".rstrip(".")
    return f"gridtui could not follow it ({cause}). That need not be a fault of this file."


def why_nothing_is_seen(tape: Tape) -> str:
    if tape.refusal:
        return f"{tape.refusal[0].upper()}{tape.refusal[1:]}. {ONLY_DISCRETE}"
    return NO_ENVIRONMENT
