"""The scenes that the user has kept. They outlast any one world."""

from pathlib import Path
from typing import TYPE_CHECKING

from gridtui.errors import InputError
from gridtui.files import replacing
from gridtui.worlds.names import lesson_name

if TYPE_CHECKING:
    from gridtui.lessons.keeping import KeptScene

NONE_KEPT = "No scene is kept yet. k keeps the moment on screen."


class SceneReel:
    def __init__(self) -> None:
        self.scenes: tuple[KeptScene, ...] = ()
        self._safe: tuple[KeptScene, ...] = ()  # as in a file, or as the user has given them up
        self._undo: list[tuple[KeptScene, ...]] = []
        self.saved_as = ""

    @property
    def is_unsaved(self) -> bool:
        return bool(self.scenes) and self.scenes != self._safe

    @property
    def world_name(self) -> str:
        return self.scenes[0].lanes[0].setup.world.name

    @property
    def file_name(self) -> str:
        """To propose."""
        return self.saved_as or lesson_name(self.world_name)

    @property
    def text(self) -> str:
        from gridtui.lessons.keeping import lesson_text

        return lesson_text(self.scenes)

    def add(self, scene: "KeptScene") -> None:
        self._become(*self.scenes, scene)

    def remove(self, index: int) -> None:
        self._become(*self.scenes[:index], *self.scenes[index + 1 :])

    def recaption(self, index: int, caption: str) -> None:
        scene = self.scenes[index]._replace(caption=caption)
        self._become(*self.scenes[:index], scene, *self.scenes[index + 1 :])

    def _become(self, *scenes: "KeptScene") -> None:
        self._undo.append(self.scenes)
        self.scenes = scenes

    def undo(self) -> None:
        if not self._undo:
            raise InputError("There is nothing to undo.")
        self.scenes = self._undo.pop()

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(self.text, encoding="utf-8")
        self._safe, self.saved_as = self.scenes, str(path)

    def give_up(self) -> None:
        self._safe = self.scenes
