"""Replays a lesson's runs, scene by scene, and keeps what each scene shows."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from gridtui.draw.slide import TERMS
from gridtui.draw.state import ViewState
from gridtui.engine import compiler
from gridtui.engine.speedup import Compiling
from gridtui.errors import InputError
from gridtui.lessons.captions import Template, filled, length_of
from gridtui.lessons.checks import check_value
from gridtui.lessons.finding import FactFinder
from gridtui.lessons.questions import Quiz, pose, step_of_asking, with_its_working
from gridtui.lessons.reading import Lesson
from gridtui.lessons.replay import go_together, make_change
from gridtui.lessons.runs import NamedRun, blaming, lane_titles
from gridtui.lessons.scenes import PlannedScene
from gridtui.timeline import Frame, Timeline
from gridtui.timeline.timeline import CHECKPOINT_BYTES, Journey

ROOM_FOR_A_TRY = 70  # characters, for the line that takes it or the verdict on it


class Shot(NamedTuple):
    """A scene, as it came out."""

    timelines: Sequence[Timeline]  # to branch from
    titles: Sequence[str]
    frames: Sequence[Frame]
    shown: ViewState
    start: int  # the step from which it plays; its own, if it does not
    quiz: Quiz | None
    differs: bool  # from the run in which it was kept

    @property
    def step(self) -> int:
        return max(frame.step for frame in self.frames)


class Rehearsal:
    """A run stays where the last scene left it, so the scenes are replayed in order."""

    def __init__(
        self,
        lesson: Lesson,
        compiling: Compiling = "never",
        checkpoint_bytes: int = CHECKPOINT_BYTES,
    ) -> None:
        self.lesson, self._compiling = lesson, compiling
        names = {run.name for scene in lesson.scenes for run in scene.runs}
        self._checkpoint_bytes = checkpoint_bytes // len(names)
        self._longest_caption = max(map(_room_for, lesson.scenes))
        self._timelines: dict[str, Timeline] = {}
        self._shots: list[Shot] = []
        self._journey = self._through_all_scenes()

    @property
    def is_done(self) -> bool:
        return len(self._shots) == len(self.lesson.scenes)

    def shot(self, index: int, progress: Callable[[float], None] = lambda share: None) -> Shot:
        while len(self._shots) <= index:
            next(self._journey)
            compiler.give_way()
            progress((len(self._shots) + self._share_of_the_next) / (index + 1))
        return self._shots[index]

    @property
    def _share_of_the_next(self) -> float:
        """How much of that scene's way has been gone."""
        if self.is_done:
            return 0
        scene = self.lesson.scenes[len(self._shots)]
        reached, keys = self._timeline(scene.runs[0]).reached, scene.keys
        if episodes := keys.episode or keys.episode_end:
            return min(reached.episodes / episodes, 1)
        return min(reached.step / (keys.step or 1), 1)

    def work_ahead(self, seconds: float) -> None:
        until = time.perf_counter() + seconds
        while not self.is_done and time.perf_counter() < until:
            next(self._journey)

    def _through_all_scenes(self) -> Journey:
        for number, scene in enumerate(self.lesson.scenes, 1):
            with blaming(f"{self.lesson.name}: scene {number}"):
                yield from self._rehearse(scene)
            yield

    def _timeline(self, run: NamedRun) -> Timeline:
        if run.name not in self._timelines:
            made = Timeline(run.setup, run.seed, self._checkpoint_bytes, self._compiling)
            self._timelines[run.name] = made
        return self._timelines[run.name]

    def _rehearse(self, scene: PlannedScene) -> Journey:
        keys, lanes = scene.keys, list(map(self._timeline, scene.runs))
        start = min(lane.frame.step for lane in lanes)
        for lane, changes in zip(lanes, scene.changes, strict=True):
            for number, change in enumerate(changes, 1):
                with blaming(f"change {number}"):
                    yield from make_change(lane, change)
        yield from go_together(lanes, keys.step, keys.episode, keys.episode_end)
        frames = [lane.frame for lane in lanes]
        step = max(frame.step for frame in frames)
        start = start if start <= step else 0

        finder = FactFinder(scene, {name: one.frame for name, one in self._timelines.items()})
        shown, quiz = _captioned(self._view_state(scene, finder), scene.caption, finder), None
        if scene.question:
            shown, start = (
                with_its_working(scene.question, shown),
                step_of_asking(scene.question, start, step),
            )
            earlier = []
            for lane, frame in zip(lanes, frames, strict=True):
                yield from lane.to_moment(start, is_opening=start < step or frame.is_opening)
                earlier.append(lane.frame)
                yield from lane.to_moment_of(frame)
            quiz = pose(scene.question, finder, shown, earlier, frames)
            shown = _captioned(shown, scene.answer, finder) if scene.answer else shown

        differs = bool(keys.check) and keys.check.lower() != check_value(frames)
        start = start if keys.play else step
        self._shots.append(
            Shot(lanes, lane_titles(scene.runs), frames, shown, start, quiz, differs)
        )

    def _view_state(self, scene: PlannedScene, finder: FactFinder) -> ViewState:
        shown, place = scene.shown, f"Scene {len(self._shots) + 1} of {len(self.lesson.scenes)}"
        for term in shown.slide.terms:
            if not any(part.term in TERMS[term] for part in finder.source.working):
                raise InputError(f"this learner's update has no {term} to point at")
        slide = replace(
            shown.slide,
            place=place,
            heading=self.lesson.title,
            longest_caption=self._longest_caption,
        )
        return replace(shown, slide=slide)


def _captioned(shown: ViewState, template: Template, finder: FactFinder) -> ViewState:
    caption = (filled(template, finder.find),) if template else ()
    return replace(shown, slide=replace(shown.slide, caption=caption))


def _room_for(scene: PlannedScene) -> int:
    longest = max(map(length_of, (scene.caption, scene.answer)))
    return longest + ROOM_FOR_A_TRY * bool(scene.question)
