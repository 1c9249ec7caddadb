"""Reads a user's file, and the files beside it that it imports, without running any."""

import ast
import sys
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from gridtui.engine.source_kinds import parsed
from gridtui.files import read_text

# A stray random.py in the folder must not take the place of the real one.
_NEVER_BESIDE = {*sys.stdlib_module_names, "gridtui", "numpy"}
_WITHOUT_DICE = ("collections", "dataclasses", "gridtui.learners", "math", "numpy", "typing")
MAIN = "__main__"


class SourceFile(NamedTuple):
    path: str
    text: str
    package: str  # what its relative imports start from; empty in the learner's own folder


Sources = Mapping[str, SourceFile]  # by the name that imports it; the learner's file is MAIN


def read_sources(path: str, text: str) -> Sources:
    folder = Path(path).parent
    sources = {MAIN: SourceFile(path, text, "")}
    unread = [sources[MAIN]]
    while unread:
        for name in _imported_by(unread.pop()):
            parent = name.rpartition(".")[0]
            may_be_beside = parent in sources if parent else name not in _NEVER_BESIDE
            if may_be_beside and name not in sources and (found := _read(folder, name)):
                is_the_learner = Path(found.path) == Path(path)
                sources[name] = sources[MAIN] if is_the_learner else found
                unread.append(found)
    return sources


def absolute_name(name: str, package: str, level: int) -> str:
    """Of an import with `level` dots before its name."""
    if not level:
        return name
    parts = package.split(".") if package else []
    return ".".join(filter(None, [*parts[: max(len(parts) + 1 - level, 0)], name]))


def _imported_by(source: SourceFile) -> Iterator[str]:
    """All that may be a module, each after its packages. Imports inside functions count too."""
    for node in ast.walk(parsed(source.text)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = absolute_name(node.module or "", source.package, node.level)
            names = [f"{module}.{alias.name}".lstrip(".") for alias in node.names]
        for parts in (name.split(".") for name in names):
            yield from (".".join(parts[: end + 1]) for end in range(len(parts)))


def _read(folder: Path, name: str) -> SourceFile | None:
    place = folder.joinpath(*name.split("."))
    if (file := place / "__init__.py").is_file():
        return SourceFile(str(file), read_text(file), package=name)
    if (file := place.with_suffix(".py")).is_file():
        return SourceFile(str(file), read_text(file), package=name.rpartition(".")[0])
    if place.is_dir() and ("." in name or not _is_installed(name, place)):
        return SourceFile(str(place), "", package=name)
    return None


def _is_installed(name: str, folder: Path) -> bool:
    """As in Python, a bare folder gives way to a real package of its name."""
    try:
        spec = find_spec(name)
    except ValueError:
        return True
    if spec is None:
        return False
    return folder.resolve() not in map(Path, spec.submodule_search_locations or ())


def may_draw_from_globals(sources: Sources) -> bool:
    """Whether anything in them could reach `random` or `np.random`, as any other package might."""
    harmless = {*_WITHOUT_DICE, *sources}
    for source in sources.values():
        try:
            nodes = list(ast.walk(ast.parse(source.text)))
        except (SyntaxError, ValueError, RecursionError):  # which loading it will report
            return True
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        for node in nodes:
            match node:
                case ast.Import(names) if not harmless.issuperset(one.name for one in names):
                    return True
                case ast.ImportFrom(module) if module not in harmless:
                    return True
                case ast.alias("random" | "*") | ast.Name(
                    "getattr" | "eval" | "exec" | "__import__"
                ):
                    return True
                case ast.Attribute(attr="random") if node not in called:  # unlike rng.random()
                    return True
    return False
