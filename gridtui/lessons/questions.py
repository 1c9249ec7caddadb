"""A question: what the screen shows before it is answered, and whether a try is right."""

import math
import re
import string
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from gridtui.draw.slide import ScreenPart
from gridtui.draw.state import ViewState
from gridtui.errors import InputError
from gridtui.learners import Aside
from gridtui.lessons.captions import Quote, in_words
from gridtui.lessons.facts import (
    LEADER,
    QUANTITIES,
    Actions,
    FactValue,
    Leaders,
    Timing,
    Whereabouts,
)
from gridtui.lessons.finding import FactFinder
from gridtui.lessons.places import state_named
from gridtui.timeline import Frame
from gridtui.timeline.phrases import Part, Phrase, phrase
from gridtui.words import to_digits
from gridtui.worlds import Stage

NEAR_ENOUGH = 0.01  # of the answer
EXACT_VIEWS = ("optimal", "true", "error")
# By question: the parts of the screen that show where its answer comes from.
WORKINGS: dict[str, tuple[ScreenPart, ...]] = {
    "move": ("move", "table"),
    "to": ("move",),
    "reward": ("move",),
    "target": ("working",),
    "new": ("working",),
    "best": ("table",),
    LEADER: ("scores",),
}


class Quiz(NamedTuple):
    moment: Sequence[Frame]  # before the answer
    frames: Sequence[Frame]  # the same, as the question shows it
    shown: ViewState
    answer: FactValue
    choices: Sequence[FactValue] = ()  # a race's lanes, or rough amounts
    former: float = math.nan  # the number that the answer replaces

    @property
    def stage(self) -> Stage:
        return self.frames[0].stage

    @property
    def is_typed(self) -> bool:
        return not (self.choices or isinstance(self.answer, Actions))

    def read_try(self, typed: str) -> FactValue:
        if isinstance(self.answer, Whereabouts):
            return Whereabouts(state_named(typed, self.stage))
        has_thousands = re.fullmatch(r"\D*[1-9]\d{0,2}(,\d{3})+(\.\d*)?", typed)
        digits = typed.replace(",", "" if has_thousands else ".").replace("−", "-").strip("()")
        try:
            return float(Fraction(digits.removesuffix("%")) / (100 if "%" in digits else 1))
        except (ValueError, ZeroDivisionError):
            raise InputError(f"{typed} is not a number. Backspace takes it back.") from None

    def is_right(self, guess: FactValue) -> bool:
        match self.answer, guess:
            case (Actions(best), Actions((chosen,))):
                return chosen in best
            case (Leaders(titles), Leaders((title,))):
                return title in titles
            case (float() | int() as answer, float(amount)) if self.choices:
                misses = [abs(one - answer) for one in self.choices if isinstance(one, float)]
                return abs(amount - answer) == min(misses)
            case (float(answer), float(amount)):
                is_rounded = abs(answer) < 10 and to_digits(answer, 2) == amount
                is_near = math.isclose(amount, answer, rel_tol=NEAR_ENOUGH, abs_tol=1e-12)
                is_the_former = abs(amount - self.former) < abs(amount - answer)
                return (is_rounded or is_near) and not is_the_former
        return guess == self.answer

    @property
    def choices_by_key(self) -> dict[str, FactValue]:
        """Amounts get letters, since a digit would look like an amount itself."""
        keys = string.digits[1:] if isinstance(self.answer, Leaders) else string.ascii_lowercase
        return dict(zip(keys, self.choices, strict=False))

    def name_of(self, guess: FactValue) -> str:
        is_rough = bool(self.choices) and isinstance(guess, float)
        return "about " * is_rough + in_words(guess, self.stage)

    def verdict(self, guess: FactValue | None) -> Phrase:
        """It never says wrong: many questions are there to be guessed at."""
        answer = Part(in_words(self.answer, self.stage), "accent")
        if guess is None:
            return phrase("The answer is ", answer, ". ")
        if self.is_right(guess):
            return phrase(Part("Right: ", "accent"), answer, ". ")
        return phrase(f"You said {self.name_of(guess)}. It is ", answer, ". ")


def _timing_of(question: Quote) -> Timing:
    return "later" if question.name == LEADER else QUANTITIES[question.name].timing


def with_its_working(question: Quote, shown: ViewState) -> ViewState:
    return replace(shown, slide=shown.slide.also_showing(*WORKINGS.get(question.name, ())))


def step_of_asking(question: Quote, start: int, step: int) -> int:
    """`start` is where the runs stood before the scene, and `step` where they have its answer."""
    timing = _timing_of(question)
    if timing == "later" and start < step:
        return start
    if timing == "exact" or question.name in ("best", LEADER):  # these can be covered up
        return step
    if timing == "later" or not step:
        raise InputError(
            f"the answer to {question.name} is on screen already; "
            "give the scene a later step or episode than its run has reached"
        )
    return step - 1


def pose(
    question: Quote,
    finder: FactFinder,
    shown: ViewState,
    earlier: Sequence[Frame],
    frames: Sequence[Frame],
) -> Quiz:
    """`shown` and `frames` are the answer's, and `earlier` is the moment of asking."""
    timing, before, after = _timing_of(question), earlier[0], frames[0]
    is_a_forecast = timing == "later" and after.step > before.step
    withheld = _withheld(question, after, is_a_forecast and before.position.episodes > 0)
    hides_arrows = question.name in ("move", "best") and not is_a_forecast
    # A cursor would show the best move, so its cell is only pointed at.
    cells = shown.slide.cells if shown.cursor is None else (shown.cursor, *shown.slide.cells)
    slide = replace(shown.slide, withheld=withheld, has_blanks=timing == "update", cells=cells)
    shown = replace(
        shown,
        slide=slide,
        view=after.kind.views[0] if shown.view in EXACT_VIEWS else shown.view,
        shows_policy=shown.shows_policy and not hides_arrows,
        full_chart=shown.full_chart and slide.shows("chart"),
        cursor=None,
    )

    quiz = Quiz(earlier, earlier, shown, finder.find(question), finder.scene.keys.choices)
    if quiz.choices and not isinstance(quiz.answer, float | int):
        raise InputError(f"choices are for a number, and {question.name} is none; leave them out")
    if timing == "update":  # the move is made, and the table is still as it was
        halfway = replace(after, known=before.known, last_updates=(), aside=Aside(""))
        olds = (part.amount for part in finder.source.working if part.term == "old")
        former = next(olds, None) if question.name == "new" else None
        return quiz._replace(frames=[halfway], former=math.nan if former is None else former)
    if timing == "move":
        return quiz._replace(frames=[replace(before, subject=before.agent)])
    if question.name == LEADER:
        return quiz._replace(choices=[Leaders((title,)) for title in finder.titles])
    return quiz


def _withheld(question: Quote, after: Frame, has_a_past: bool) -> frozenset[ScreenPart]:
    """All that could give the answer away."""
    timing, parts = _timing_of(question), set[ScreenPart](("scores", "truth"))
    if not has_a_past:  # or one that is too near the answer
        parts.add("chart")
    if question.name == "best":
        parts.add("path")
    if question.name == "best" and after.visits is None:  # it is a sum of what the map shows
        parts.add("table")
    if timing != "update":
        parts |= {"move", "working"}
    elif after.visits is None:  # a planner's table looks a sweep ahead
        parts.add("table")
    if timing == "exact":  # what it has learned may be exact by now
        parts |= {"values", "path", "table"}
    return frozenset(parts)
