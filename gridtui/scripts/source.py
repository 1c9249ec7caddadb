"""Finds and reads programs, and points at their updates. No verdict depends on their text."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path

from gridtui.checking.picking import last_word_of
from gridtui.engine.source_kinds import imported_by, parsed
from gridtui.errors import InputError
from gridtui.files import MAX_FILE_BYTES
from gridtui.scripts.scratch import is_clutter

MOST_LINES = 4


def source_of(path: Path) -> str:
    if path.suffix.lower() == ".ipynb":
        raise InputError(
            f"this is a notebook; make it a script: jupyter nbconvert --to script {path.name}"
        )
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError("the file is larger than the limit of 1 MiB")
        return decode_source(path.read_bytes())
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror}); check the path") from None
    except (SyntaxError, UnicodeError):
        raise InputError("this is not UTF-8 text; save it as UTF-8") from None


def programs_in(folder: Path) -> Iterator[Path]:
    """And in its folders. A file that another one beside it imports is only a part of that."""
    entries = sorted(entry for entry in folder.iterdir() if not is_clutter(entry))
    files = [one for one in entries if one.suffix.lower() in (".py", ".ipynb") and one.is_file()]
    imported = {"__init__"}
    for file in files:
        with suppress(InputError):
            names = {name.partition(".")[0] for name in imported_by(parsed(source_of(file)))}
            imported |= names - {file.stem}
    exported = {file.stem for file in files if file.suffix.lower() == ".py"}
    for entry in entries:
        if entry in files:
            covered = exported if entry.suffix.lower() == ".ipynb" else imported
            if entry.stem not in covered:
                yield entry
        elif entry.is_dir() and not entry.is_symlink() and entry.name not in imported:
            yield from programs_in(entry)


def lines_that_update(text: str, tables: Sequence[str]) -> tuple[tuple[int, str], ...]:
    """Those that assign a sum to an entry; of one of these tables, if there are any such."""
    nodes = list(ast.walk(parsed(text)))
    names = {last_word_of(name).lower() for name in tables}
    updates = [(node, written) for node in nodes if (written := _entry_written(node))]
    named = [node for node, written in updates if names & set(re.findall(r"\w+", written.lower()))]
    found = named or [node for node, _ in updates]
    if len(found) > 2:
        return ()
    lines = text.splitlines()
    spans = (range(node.lineno, (node.end_lineno or 0) + 1)[:MOST_LINES] for node in found)  # type: ignore[attr-defined]  # they are statements
    return tuple(sorted({(at, lines[at - 1].strip()) for span in spans for at in span}))


def _entry_written(node: ast.AST) -> str:
    match node:
        case ast.AugAssign(ast.Subscript(table), _, value) | ast.Assign(
            [ast.Subscript(table)], value
        ):
            is_a_sum = any(isinstance(part, ast.BinOp) for part in ast.walk(value))
            return ast.unparse(table) if is_a_sum else ""
    return ""
