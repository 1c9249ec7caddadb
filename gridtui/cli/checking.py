"""`check`."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from gridtui import catalog
from gridtui.cli.options import Given
from gridtui.cli.printing import page_for, print_json, progress_bar
from gridtui.errors import InputError, nearest
from gridtui.experiment.training import cores
from gridtui.files import check_writable, replacing
from gridtui.report.checks import checks_record, print_checks, write_marks
from gridtui.scripts.child import python_for
from gridtui.scripts.marking import Conditions, Marker, steps_for
from gridtui.settings import flag

MOST_FILES = 10_000
SOME_FAILED = 1  # the exit status


def check(given: Given) -> None:
    files, intended = list(_files_in(given["files"])), _intended(given["intended"])
    if len(files) > MOST_FILES:
        raise InputError(
            f"that is {len(files):,} files but the limit is {MOST_FILES:,}; name fewer"
        )
    if out := given["out"] and Path(given["out"]):
        if out.suffix.lower() != ".csv":
            raise InputError(f"--out {out} must end in .csv")
        check_writable(out)
    flags = [(flag(name), str(given[name])) for name in ("python", "table", "seed") if given[name]]
    conditions = Conditions(
        python_for(given["python"]),
        given["timeout"],
        given["steps"] or steps_for(len(files)),
        given["table"],
        intended,
        given["seed"],
        as_flags=tuple(word for pair in flags for word in pair),
    )
    with progress_bar("Checking") as show:
        checked = list(zip(files, Marker(conditions).check_all(files, cores(), show), strict=True))
    if out:
        with replacing(out) as draft:
            write_marks(draft, checked)
    if given["json"]:
        print_json(checks_record(checked), ())
    else:
        print_checks(page_for(given), checked)
    if any(found.verdict in ("mistaken", "failed") for _, found in checked):
        sys.exit(SOME_FAILED)


def _intended(name: str | None) -> str | None:
    if name is not None and name.lower() not in catalog.LEARNERS:
        raise InputError(
            f"--as {name} is not a built-in learner; {nearest(name, catalog.LEARNERS)}"
        )
    return name and name.lower()


def _files_in(names: Sequence[str]) -> Iterator[str]:
    """A folder stands for the Python files in it, and in its folders."""
    for name in names:
        if Path(name).is_dir():
            if not (found := sorted(_python_files(name))):
                raise InputError(f"{name}: there is no .py file in this folder; name another")
            yield from found
        elif Path(name).is_file():
            yield name
        else:
            raise InputError(f"{name}: there is no such file; check the path")


def _python_files(top: str) -> Iterator[str]:
    for folder, inner, names in os.walk(top):
        is_packages = "pyvenv.cfg" in names
        inner[:] = [one for one in inner if not (is_packages or one.startswith((".", "__")))]
        is_wanted = (name for name in names if name.lower().endswith(".py") and name[0] != ".")
        yield from (str(Path(folder, name)) for name in is_wanted)
