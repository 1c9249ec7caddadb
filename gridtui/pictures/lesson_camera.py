"""A lesson as pictures: one scene, or a film of them all. They have no keys, as on a slide."""

import math
from collections.abc import Iterator

from gridtui.draw.canvas import Canvas
from gridtui.errors import InputError
from gridtui.experiment.training import Progress
from gridtui.pictures.camera import FRAME_SECONDS, FRAMES, Exposure, settled, surface_for
from gridtui.timeline.phrases import as_text
from gridtui.tui.request import Request
from gridtui.tui.screens.lesson import LessonScreen
from gridtui.tui.session import Session

LEAST_SECONDS = 2  # for a scene
CHARACTERS_A_SECOND = 25  # at which a caption is read
MOST_FRAMES_OF_A_PLAY = 16


class LessonCamera:
    def __init__(
        self, request: Request, size: tuple[int, int], progress: Progress, shows_answer: bool
    ) -> None:
        self._screen = LessonScreen(Session(request._replace(paused=False)))
        self._screen.takes_answers = False
        self._progress, self._shows_answer = progress, shows_answer
        self._surface = surface_for(request, size)

    def still(self) -> Canvas:
        lesson = self._screen.lesson
        if self._shows_answer and not lesson.is_asking:
            raise InputError(f"--answer needs a question, but scene {lesson.index + 1} asks none")
        if self._shows_answer:
            lesson.answer(None)
        lesson.arrive()
        return self._canvas()

    def film(self) -> Iterator[Exposure]:
        """From the scene asked for to the last. Each stays for as long as it takes to read."""
        lesson = self._screen.lesson
        scenes = lesson.lesson.scenes
        plays = sum(bool(scene.keys.play) for scene in scenes[lesson.index :])
        most_frames = min(FRAMES // max(plays, 1), MOST_FRAMES_OF_A_PLAY)
        while True:
            self._progress(lesson.index / len(scenes))
            yield from self._play(most_frames)
            words = "".join(map(as_text, lesson.view_state().slide.caption))
            yield Exposure(self._canvas(), LEAST_SECONDS + len(words) / CHARACTERS_A_SECOND)
            if not lesson.has_more:
                return
            lesson.forward()

    def _play(self, most_frames: int) -> Iterator[Exposure]:
        lesson = self._screen.lesson
        if player := lesson.player:
            first, steps = player.step, lesson.shot.step - player.step
            seconds = steps / player.speed
            frames = min(math.ceil(seconds / FRAME_SECONDS), steps, most_frames)
            for frame in range(frames):
                player.go_to_step(first + steps * frame // frames)
                player.finish_jumps()
                yield Exposure(self._canvas(), seconds / frames)
        lesson.arrive()

    def _canvas(self) -> Canvas:
        """The row of keys falls just below it."""
        canvas = self._surface.blank()
        taller = self._surface._replace(height=self._surface.height + 1)
        canvas.paste(0, 0, settled(self._screen, taller))
        return canvas
