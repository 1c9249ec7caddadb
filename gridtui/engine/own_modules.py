"""Runs a user's files as modules that no other learner can import, whatever their names."""

import builtins
import os
import sys
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType

from gridtui.engine.blame import MODULE_PREFIX
from gridtui.engine.own_memory import learners_for_users
from gridtui.engine.own_sources import SourceFile, Sources, absolute_name


class Importer:
    """Their `import` statements come here first. `sys.path` and cached bytecode play no part."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self.modules: dict[str, ModuleType] = {}  # by path
        self.borrowed: dict[int, object] = {}  # by id: what they took from installed packages
        self._builtins = {**vars(builtins), "__import__": self._import}

    def module(self, name: str) -> ModuleType:
        parent_name, _, last = name.rpartition(".")
        parent = self.module(parent_name) if parent_name else None
        if name not in self._sources:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        source = self._sources[name]
        if source.path in self.modules:
            return self.modules[source.path]
        module = self._run(source)
        if parent:
            setattr(parent, last, module)
        return module

    def _run(self, source: SourceFile) -> ModuleType:
        path = Path(source.path)
        place = zlib.crc32(os.fsencode(path.absolute()))
        module = ModuleType(f"{MODULE_PREFIX}{place:08x}_{path.stem.replace('.', '_')}")
        module.__file__, module.__package__ = source.path, source.package
        vars(module)["__builtins__"] = self._builtins
        sys.modules[module.__name__] = module  # dataclasses look their module up
        self.modules[source.path] = module
        try:
            exec(compile(source.text, source.path, "exec"), vars(module))
        except BaseException:
            del self.modules[source.path]
            raise
        return module

    def _import(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """The parameters are those of `__import__`."""
        name = absolute_name(name, str((globals or {}).get("__package__") or ""), level)
        top = name.partition(".")[0]
        if not level and (top not in self._sources or top == "__main__"):
            return self._borrow(name, fromlist or ())

        module = self.module(name) if name else ModuleType("this folder")
        for item in fromlist or ():
            inner = f"{name}.{item}".lstrip(".")
            if inner in self._sources and not hasattr(module, item):
                setattr(module, item, self.module(inner))
        return module if fromlist else self.module(top)

    def _borrow(self, name: str, items: Sequence[str]) -> ModuleType:
        module = builtins.__import__(name, fromlist=items)
        if name == "gridtui.learners" and items:
            module = learners_for_users()
        found = vars(module)
        for item in found if "*" in items else items:
            if item in found:
                self.borrowed[id(found[item])] = found[item]
        return module
