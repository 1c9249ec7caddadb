"""Where a student is in a lesson: the scene, any try at its question, and what is playing."""

from collections.abc import Sequence

from msgspec.structs import replace

from gridtui.draw.slide import Slide
from gridtui.draw.state import Transport, ViewState
from gridtui.errors import InputError
from gridtui.lessons.facts import FactValue
from gridtui.lessons.rehearsal import Rehearsal, Shot
from gridtui.lessons.spec import SceneKeys
from gridtui.timeline import Frame, Timeline
from gridtui.timeline.phrases import Part, Phrase, phrase
from gridtui.tui.allowance import Allowance
from gridtui.tui.player import Player

SLOWEST = 2.5  # steps a second
USUAL_SECONDS = 6  # for a stretch of many steps
DIFFERS = "This replay differs from the run that was kept."


class LessonPlayer:
    def __init__(
        self, rehearsal: Rehearsal, allowance: Allowance, index: int = 0, may_play: bool = True
    ) -> None:
        self.lesson, self.rehearsal = rehearsal.lesson, rehearsal
        self._allowance, self._may_play = allowance, may_play
        self.open(index, is_played=True)

    def open(self, index: int, is_played: bool = False) -> None:
        self.shot: Shot = self.rehearsal.shot(index)
        self.index, self.is_asking, self.typed = index, self.shot.quiz is not None, ""
        self._guess: FactValue | None = None
        self._player: Player | None = None
        if is_played and not self.is_asking:
            self._play()

    def _play(self) -> None:
        shot = self.shot
        if self._may_play and (steps := shot.step - shot.start):
            wish = self.keys.play
            seconds = min(steps / SLOWEST, USUAL_SECONDS) if wish is True else wish
            lanes = self._branches(shot.frames)
            self._player = Player(lanes, self._allowance, steps / seconds, playing=False)
            self._player.play_between(shot.start, shot.step)

    def _branches(self, frames: Sequence[Frame]) -> list[Timeline]:
        return [lane.branch(frame) for lane, frame in zip(self.shot.timelines, frames, strict=True)]

    @property
    def player(self) -> Player | None:
        """Until it has arrived at the scene's own moment."""
        return self._player if self._player and not self._player.has_arrived else None

    @property
    def keys(self) -> SceneKeys:
        return self.lesson.scenes[self.index].keys

    @property
    def is_last(self) -> bool:
        return self.index == len(self.lesson.scenes) - 1

    @property
    def has_more(self) -> bool:
        """An answer to show, or another scene."""
        return self._is_answer_to_come or not self.is_last

    @property
    def _is_answer_to_come(self) -> bool:
        return self.is_asking or bool(self.player and self.shot.quiz)

    def forward(self) -> None:
        if self.is_asking:
            self.answer(None)
        elif self._is_answer_to_come:
            self.arrive()
        elif self.is_last:
            raise InputError("That was the last scene.")
        else:
            self.open(self.index + 1, is_played=True)

    def arrive(self) -> None:
        """Without playing the rest of the way."""
        self._player = None

    def back(self) -> None:
        self.open(max(self.index - 1, 0))

    def answer(self, guess: FactValue | None) -> None:
        self.is_asking, self._guess = False, guess
        self._play()

    @property
    def frames(self) -> Sequence[Frame]:
        if self.is_asking and self.shot.quiz:
            return self.shot.quiz.frames
        return self.player.frames if self.player else self.shot.frames

    def view_state(self, prompt: Phrase = ()) -> ViewState:
        """`prompt` says how to answer a question."""
        shot, quiz, player = self.shot, self.shot.quiz, self.player
        shown, caption = shot.shown, list(shot.shown.slide.caption)
        if quiz and self.is_asking:
            shown, caption = quiz.shown, [*quiz.shown.slide.caption, prompt]
        elif quiz and player:
            caption = [*quiz.shown.slide.caption, phrase(Part("Let us see.", "accent"))]
        elif quiz and self.keys.answer:
            caption = [sum(caption, quiz.verdict(self._guess))]
        elif quiz:  # the question stays
            caption.append(quiz.verdict(self._guess))
        if shot.differs:
            caption.insert(0, phrase(Part(DIFFERS, "alarm")))
        slide = replace(shown.slide, caption=tuple(filter(None, caption)))
        return replace(shown, slide=slide, transport=player.transport if player else Transport())

    @property
    def slide_to_take_over(self) -> Slide:
        """The whole screen is shown. Only something to try keeps its caption, and stays simple."""
        slide = self.shot.shown.slide
        if self.keys.is_to_try and not self.is_asking:
            return Slide(slide.place, slide.heading, caption=slide.caption, parts=slide.parts)
        return Slide(slide.place, slide.heading)

    def hand_over(self) -> Sequence[Timeline]:
        """Runs for the user to do anything with, at the moment that is shown."""
        lanes = self._branches(
            self.shot.quiz.moment if self.is_asking and self.shot.quiz else self.frames
        )
        self.arrive()
        return lanes
