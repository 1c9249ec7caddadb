"""A lesson's scene. Any key of the usual screens hands the run over to the user."""

from collections.abc import Iterator

from textual import events

from gridtui import catalog
from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.dashboard import draw_dashboard, state_at
from gridtui.draw.panels.bars import Key, draw_key_line
from gridtui.draw.race import draw_race
from gridtui.draw.state import ViewState
from gridtui.errors import InputError
from gridtui.lessons.facts import Actions, Whereabouts
from gridtui.lessons.places import action_named
from gridtui.lessons.questions import Quiz
from gridtui.timeline.phrases import Part, Phrase, phrase
from gridtui.tui.lesson_player import LessonPlayer
from gridtui.tui.player import Player
from gridtui.tui.screens.base import HELP, QUIT, WORDS, CanvasScreen, key, typed_text
from gridtui.tui.screens.race import RaceScreen, SceneRaceScreen
from gridtui.tui.screens.watch import WatchScreen
from gridtui.tui.session import Session
from gridtui.worlds import World

LONGEST_TRY = 12  # characters
ARROW_KEYS = ("up", "right", "down", "left")


class LessonScreen(CanvasScreen):
    BINDINGS = [
        key("pagedown", "forward", "next scene, or the answer", "next", "PgDn"),
        key("pageup", "back", "scene before (or Backspace)", "back", "PgUp"),
        key("enter", "accept", "give your answer; go on", shown_as="Enter"),
        key("backspace", "erase"),
        key("home", "open_scene(0)", "first scene, last scene", shown_as="Home/End"),
        key("end", "open_scene(-1)"),
        key("space", "toggle_play", "take over, with any usual key", "take over"),
        key("w", "pick_world", "lessons and worlds", "lessons"),
        key("l", "toggle_theme", "light or dark"),
        WORDS,
        HELP,
        QUIT,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._surface: Surface | None = None  # the last one drawn on, to place a click
        self.takes_answers = True  # a picture does not

    @property
    def lesson(self) -> LessonPlayer:
        assert self.session.lesson
        return self.session.lesson

    @property
    def player(self) -> Player | None:
        return self.lesson.player

    @property
    def smallest(self) -> tuple[int, int]:
        return self.smallest_for(len(self.lesson.frames))

    @property
    def rules(self) -> tuple[World, float]:
        setup = self.lesson.frames[0].setup
        return setup.world, setup.task_gamma

    @property
    def _quiz(self) -> Quiz | None:
        """While it waits for a try."""
        return self.lesson.shot.quiz if self.lesson.is_asking else None

    def view_state(self) -> ViewState:
        if not (quiz := self._quiz):
            return self.lesson.view_state()
        prompt = _prompt(quiz, self.lesson.typed) if self.takes_answers else _choices(quiz)
        return self.lesson.view_state(prompt)

    def draw(self, surface: Surface) -> Canvas:
        self._surface, frames, shown = surface, self.lesson.frames, self.view_state()
        exacts = list(map(self.session.exact, frames))
        if len(frames) > 1:
            return draw_race(frames, exacts, shown, surface, self.lesson.shot.titles)
        return draw_dashboard(frames[0], exacts[0], shown, surface)

    def draw_last_row(self, surface: Surface) -> Canvas:
        if not self._notice:
            return super().draw_last_row(surface)
        keys = Key(self._notice, "", ""), Key("q", "quit", QUIT.action)
        return draw_key_line(keys, surface.width, surface.palette)

    def key_line(self) -> Iterator[Key]:
        for shown in super().key_line():
            if shown.action == "forward" and not self.lesson.has_more:
                if following := self._next_lesson:
                    yield Key("Enter", f"next lesson: {following}", "accept")
            elif shown.action == "forward" and self._quiz:
                yield shown._replace(does="show the answer")
            elif shown.action == "toggle_play" and self.player:
                yield shown._replace(does="pause" if self.player.playing else "play ")
            else:
                yield shown

    @property
    def _next_lesson(self) -> str:
        lesson = self.lesson.lesson
        later = (
            catalog.LESSONS[catalog.LESSONS.index(lesson.name) + 1 :] if lesson.is_built_in else ()
        )
        return next(iter(later), "")

    # Moving between scenes.

    def action_forward(self) -> None:
        if not self.lesson.has_more and self._next_lesson:
            raise InputError(f"That was the last scene. Enter opens {self._next_lesson}.")
        self.lesson.forward()

    def action_back(self) -> None:
        self.lesson.back()

    def action_open_scene(self, index: int) -> None:
        self.lesson.open(index % len(self.lesson.lesson.scenes))

    def action_toggle_theme(self) -> None:
        self.session.toggle_theme()

    async def action_pick_world(self) -> None:
        await self.app.run_action("gallery")

    # Answering.

    def take_input(self, event: events.Event) -> bool:
        if not (quiz := self._quiz):
            return False
        text, pressed = typed_text(event), event.key if isinstance(event, events.Key) else ""
        if isinstance(quiz.answer, Actions):
            is_a_try = pressed in ARROW_KEYS or (len(text) == 1 and text in "79135")
            if is_a_try:
                self.lesson.answer(Actions((action_named(text or pressed, quiz.stage),)))
        elif quiz.choices:
            if is_a_try := text.lower() in quiz.choices_by_key:
                self.lesson.answer(quiz.choices_by_key[text.lower()])
        elif is_a_try := _is_part_of_a_try(text, self.lesson.typed):
            self.lesson.typed = (self.lesson.typed + text)[:LONGEST_TRY]
        return is_a_try

    def action_accept(self) -> None:
        quiz, typed = self._quiz, self.lesson.typed
        if quiz and not typed:
            raise InputError("Have a guess first. Or PgDn shows the answer.")
        if quiz:
            self.lesson.answer(quiz.read_try(typed))
        elif self.lesson.has_more or not self._next_lesson:
            self.lesson.forward()
        else:
            self.session.begin_lesson(self._next_lesson)

    def action_erase(self) -> None:
        if self._quiz and self._quiz.is_typed:
            self.lesson.typed = self.lesson.typed[:-1]
        else:
            self.lesson.back()

    def action_at(self, canvas: Canvas, x: int, y: int) -> str | None:
        frames, action = self.lesson.frames, super().action_at(canvas, x, y)
        if action or len(frames) > 1 or not self._surface or self.view_state().full_chart:
            return action
        shown = frames[0], self.session.exact(frames[0]), self.view_state(), self._surface
        return None if (state := state_at(*shown, x, y)) is None else f"pick_cell({state})"

    async def action_pick_cell(self, state: int) -> None:
        if self._quiz and isinstance(self._quiz.answer, Whereabouts):
            self.lesson.answer(Whereabouts(state))
        else:
            await self._hand_over()
            self.session.choose(cursor=state, move=None)

    # Taking over.

    @property
    def _usual_screen(self) -> type[CanvasScreen]:
        return RaceScreen if len(self.lesson.frames) > 1 else WatchScreen

    async def action_toggle_play(self) -> None:
        if self.player:
            self.player.toggle_play()
        elif self._quiz:
            await self._hand_over()
        else:
            await (await self._hand_over()).press("space")

    async def press(self, key: str) -> None:
        action = self.action_for(key, self._usual_screen.BINDINGS)
        if self.action_for(key) or action in (None, "cancel", "close"):
            await super().press(key)
        elif self._quiz:  # it may well be meant as an answer, and would give the real one away
            raise InputError("That key is no answer. To take over, press space first.")
        else:
            await (await self._hand_over()).press(key)

    async def click(self, action: str) -> None:
        name = f"action_{action.partition('(')[0]}"
        if hasattr(self, name) or not hasattr(self._usual_screen, name):
            await super().click(action)
        else:
            await (await self._hand_over()).click(action)

    async def _hand_over(self) -> CanvasScreen:
        app, session, shot = self.app, self.session, self.lesson.shot
        shown, lanes = self.view_state(), self.lesson.hand_over()
        await app.pop_screen()
        session.take_over(lanes[0], shown)
        if len(lanes) > 1:
            await app.push_screen(SceneRaceScreen(session, lanes, shot.titles, shown))
        assert isinstance(app.screen, CanvasScreen)
        return app.screen


def _is_part_of_a_try(text: str, typed: str) -> bool:
    """Once one is begun, no sign is dropped, or 5*5 would pass for 55."""
    is_a_sign = bool(typed) and not text.isalpha() and text != "?"
    return bool(text) and (is_a_sign or set(text) <= set("0123456789.,-−+/()"))


def _choices(quiz: Quiz) -> Phrase:
    names = ", or ".join(map(quiz.name_of, quiz.choices))
    return phrase(Part(f"Is it {names}?", "accent")) if names else ()


def _prompt(quiz: Quiz, typed: str) -> Phrase:
    if isinstance(quiz.answer, Actions):
        more = ", or 7 9 1 3 for a diagonal" if len(quiz.stage.directions) > len(ARROW_KEYS) else ""
        return phrase(Part(f"Your answer: press an arrow key{more}.", "accent"))
    if quiz.choices:
        each = (f"{key} for {quiz.name_of(one)}" for key, one in quiz.choices_by_key.items())
        return phrase(Part(f"Your answer: press {', '.join(each)}.", "accent"))
    what = "row,column" if isinstance(quiz.answer, Whereabouts) else "a number"
    return phrase(
        Part(f"Your answer ({what}, then Enter): ", "accent"), Part(f"{typed}_", "strong")
    )
