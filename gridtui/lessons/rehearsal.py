"""Replays a lesson's runs, scene by scene, and keeps what each scene shows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from gridtui.draw.slide import TERMS
from gridtui.draw.standing import Lane, ranked
from gridtui.draw.state import Exact, ViewState
from gridtui.engine.speedup import Compiling
from gridtui.errors import InputError
from gridtui.learners import NONE
from gridtui.lessons.captions import Quote, filled, in_words, length_of
from gridtui.lessons.checks import check_value
from gridtui.lessons.facts import LEADER, QUANTITIES, Finding, Source
from gridtui.lessons.questions import (
    LEVEL_WITH,
    Quiz,
    before_the_answer,
    timing_of,
    with_its_working,
)
from gridtui.lessons.reading import Lesson
from gridtui.lessons.replay import go_to, go_together, make_change
from gridtui.lessons.runs import NamedRun, blaming, lane_titles
from gridtui.lessons.scenes import PlannedScene
from gridtui.timeline import Frame, Timeline
from gridtui.timeline.phrases import Phrase
from gridtui.timeline.timeline import CHECKPOINT_BYTES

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

    def shot(self, index: int, progress: Callable[[float], None] = lambda share: None) -> Shot:
        while (done := len(self._shots)) <= index:
            with blaming(f"{self.lesson.name}: scene {done + 1}"):
                shot = self._rehearse(
                    self.lesson.scenes[done], lambda: progress(len(self._shots) / (index + 1))
                )
            self._shots.append(shot)
        return self._shots[index]

    def _timeline(self, run: NamedRun) -> Timeline:
        if run.name not in self._timelines:
            made = Timeline(run.setup, run.seed, self._checkpoint_bytes, self._compiling)
            self._timelines[run.name] = made
        return self._timelines[run.name]

    def _rehearse(self, scene: PlannedScene, busy: Callable[[], None]) -> Shot:
        keys, lanes = scene.keys, list(map(self._timeline, scene.runs))
        start = min(lane.frame.step for lane in lanes)
        for lane, changes in zip(lanes, scene.changes, strict=True):
            for number, change in enumerate(changes, 1):
                with blaming(f"change {number}"):
                    make_change(lane, change, busy)
        frames = go_together(lanes, busy, keys.step, keys.episode, keys.episode_end)
        step = max(frame.step for frame in frames)
        start = start if start <= step else 0

        shown, quiz = self._view_state(scene, frames), None
        if scene.question:
            shown = with_its_working(scene.question, shown)
            start = _step_of_asking(scene.question, start, step)
            earlier = go_together(lanes, busy, start, is_opening=True) if start < step else frames
            for lane, frame in zip(lanes, frames, strict=True):
                go_to(lane, lane.to_moment_of(frame), busy)
            quiz = self._quiz(scene, scene.question, shown, earlier, frames)
            if scene.answer:
                shown = _captioned(shown, filled(scene.answer, lambda one: self._find(one, scene)))
        return Shot(
            timelines=lanes,
            titles=lane_titles(scene.runs),
            frames=_about(frames, shown),
            shown=shown,
            start=start if keys.play else step,
            quiz=quiz,
            differs=bool(keys.check) and keys.check.lower() != check_value(frames),
        )

    def _view_state(self, scene: PlannedScene, frames: Sequence[Frame]) -> ViewState:
        shown, place = scene.shown, f"Scene {len(self._shots) + 1} of {len(self.lesson.scenes)}"
        for term in shown.slide.terms:
            sums = _source(frames[0], scene).worked.sums
            if not any(
                part.term in TERMS[term] for one in sums for part in (*one.numbers, one.result)
            ):
                raise InputError(f"this learner's update has no {term} to point at")
        slide = replace(shown.slide, place=place, longest_caption=self._longest_caption)
        caption = filled(scene.caption, lambda quote: self._find(quote, scene))
        return _captioned(replace(shown, slide=slide), caption)

    def _quiz(
        self,
        scene: PlannedScene,
        question: Quote,
        shown: ViewState,
        earlier: Sequence[Frame],
        frames: Sequence[Frame],
    ) -> Quiz:
        posed, shown = before_the_answer(question, shown, earlier, frames)
        quiz = Quiz(earlier, _about(posed, shown), shown, self._find(question, scene))
        if question.name == LEADER:
            return quiz._replace(choices=lane_titles(scene.runs))
        if question.name == "new":
            state, action, _ = _source(frames[0], scene).worked.changed
            known = earlier[0].known.written
            return quiz._replace(
                former=float(known[state] if known.ndim == 1 else known[state, action])
            )
        return quiz

    def _find(self, quote: Quote, scene: PlannedScene) -> Finding:
        with blaming(f"{{{quote.text}}}"):
            if quote.name == LEADER:
                return self._leader(scene)
            frame = self._timelines[quote.run.name].frame
            source = Source(frame, quote.state, quote.action)
            finding = QUANTITIES[quote.name].read(
                _source(frame, scene) if quote.state == NONE else source
            )
            in_words(finding, frame.stage)  # which refuses what has no value yet
            return finding

    def _leader(self, scene: PlannedScene) -> str:
        titles, frames = (
            lane_titles(scene.runs),
            [self._timelines[run.name].frame for run in scene.runs],
        )
        _, scores = ranked(list(map(Lane, titles, frames, map(Exact.of, frames))))
        if len(scene.runs) < 2 or not scores:
            raise InputError("only a race has a leader, once an episode has ended")
        best = next(iter(scores.values()))
        return LEVEL_WITH.join(titles[lane] for lane, score in scores.items() if score == best)


def _source(frame: Frame, scene: PlannedScene) -> Source:
    subject = scene.shown.subject
    return Source(frame, NONE if subject is None or subject >= frame.stage.size else subject, NONE)


def _step_of_asking(question: Quote, start: int, step: int) -> int:
    """Before its answer can be seen."""
    timing = timing_of(question)
    if timing == "later" and start < step:
        return start
    if timing == "exact" or question.name == "best":
        return step
    if not step:
        raise InputError(f"{question.name} is known from the start; ask for it at a later step")
    return step - 1


def _about(frames: Sequence[Frame], shown: ViewState) -> Sequence[Frame]:
    """The table is of the first cell that is pointed at."""
    cells = shown.slide.cells
    return [replace(frame, subject=cells[0]) for frame in frames] if cells else frames


def _captioned(shown: ViewState, caption: Phrase) -> ViewState:
    return replace(shown, slide=replace(shown.slide, caption=(caption,) if caption else ()))


def _room_for(scene: PlannedScene) -> int:
    return max(map(length_of, (scene.caption, scene.answer))) + ROOM_FOR_A_TRY * bool(
        scene.question
    )
