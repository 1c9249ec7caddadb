"""`check`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from gridtui import catalog
from gridtui.cli.options import Given
from gridtui.cli.printing import page_for, print_json, progress_bar
from gridtui.errors import InputError, nearest
from gridtui.experiment.training import cores
from gridtui.files import check_writable, replacing
from gridtui.report.checks import checks_record, print_checks, write_marks
from gridtui.scripts.child import python_for
from gridtui.scripts.marking import Conditions, Marker, steps_for
from gridtui.scripts.source import programs_in
from gridtui.settings import flag
from gridtui.words import count

MOST_FILES = 10_000
SOME_FAILED = 1  # the exit status


def check(given: Given) -> None:
    names, typed = given["files"], click.get_current_context().meta["typed"]
    own = len(typed) - typed.index("--") - 1 if "--" in typed else 0
    names, arguments = (names[:-own], names[-own:]) if 0 < own < len(names) else (names, ())
    files, intended = list(_files_in(names)), _intended(given["intended"])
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
        arguments,
        as_flags=tuple(word for pair in flags for word in pair),
    )
    with progress_bar(f"Checking {count(len(files), 'file')}") as show:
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
            if not (found := [str(path) for path in programs_in(Path(name))]):
                raise InputError(f"{name}: there is no .py file in this folder; name another")
            yield from found
        elif Path(name).is_file():
            yield name
        else:
            raise InputError(f"{name}: there is no such file; check the path")
