"""The errors that users see."""

import shlex
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

BAD_INPUT = 2  # the exit status


class InputError(ValueError):
    """Something the user can fix. The message names the place, the cause and the fix."""


class LearnerError(InputError):
    """A fault in the user's own learner, which stops its run."""

    printed: tuple[str, ...] = ()  # by a watched run, up to the fault


def nearest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """The fix for a misspelt name: the closest known one, or all of them."""
    names = list(known)
    close = get_close_matches(name.lower(), names, n=1)
    close = close or [other for other in names if name and other.startswith(name.lower())]
    if close:
        return f"did you mean {close[0]}?"
    return otherwise or f"choose from {', '.join(names)}"


def install_command(package: str) -> str:
    """What adds a package to the very environment that gridtui runs in."""
    python = shlex.quote(sys.executable) if sys.platform != "win32" else sys.executable
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f"pipx inject gridtui {package}"
    if Path(sys.prefix, "uv-receipt.toml").exists():
        return f"uv pip install --python {python} {package}"
    return f"{python} -m pip install {package}"
