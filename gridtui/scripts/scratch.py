"""A copy of a file's folder to run it in, so that nothing it writes there touches the real one."""

import shutil
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

MOST_ENTRIES = 1000
MOST_BYTES = 20 * 2**20  # of the files that it does not name
LARGEST_NAMED = 200 * 2**20


@contextmanager
def scratch_for(path: Path, text: str) -> Iterator[Path]:
    """It lies inside another of its own, for a script that writes to `..`."""
    with TemporaryDirectory(prefix="gridtui-", ignore_cleanup_errors=True) as outer:
        scratch, room = Path(outer, "work"), MOST_BYTES
        scratch.mkdir()
        shutil.copyfile(path, scratch / path.name)
        for entry in islice(_nearest_first(path.parent, text), MOST_ENTRIES):
            copy = scratch / entry.relative_to(path.parent)
            with suppress(OSError):
                if entry.is_dir():
                    copy.mkdir()
                elif entry.is_file() and not copy.exists():
                    size, is_named = entry.stat().st_size, entry.stem in text
                    if size < (LARGEST_NAMED if is_named else min(room, MOST_BYTES / 20)):
                        shutil.copyfile(entry, copy)
                        room -= size
        yield scratch


def _nearest_first(top: Path, text: str) -> Iterator[Path]:
    """Those that the text names come first, in each folder."""
    folders = deque([top])
    while folders:
        with suppress(OSError):
            for entry in sorted(folders.popleft().iterdir(), key=lambda one: one.stem not in text):
                if not is_clutter(entry):
                    yield entry
                    if entry.is_dir() and not entry.is_symlink():
                        folders.append(entry)


def is_clutter(entry: Path) -> bool:
    """Hidden files, caches, and virtual environments."""
    is_hidden = entry.name.startswith((".", "__pycache__", "__MACOSX"))
    return is_hidden or (entry / "pyvenv.cfg").exists()
