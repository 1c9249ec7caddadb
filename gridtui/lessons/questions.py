"""A question: what the screen shows before it is answered, and whether a try is right."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from gridtui.draw.slide import ScreenPart
from gridtui.draw.state import ViewState
from gridtui.errors import InputError
from gridtui.learners import NONE, Aside
from gridtui.lessons.captions import Quote, in_words
from gridtui.lessons.facts import LEADER, QUANTITIES, Finding, Moves, Timing, Whereabouts
from gridtui.lessons.places import state_named
from gridtui.timeline import Frame
from gridtui.timeline.phrases import Part, Phrase, phrase
from gridtui.worlds import Stage

NEAR_ENOUGH = 0.01  # of the answer
LEVEL_WITH = " and "  # between the titles of lanes that tie
EXACT_VIEWS = ("optimal", "true", "error")


class Quiz(NamedTuple):
    moment: Sequence[Frame]  # before the answer
    frames: Sequence[Frame]  # the same, as the question shows it
    shown: ViewState
    answer: Finding  # for a race, the titles of the lanes that lead
    choices: Sequence[str] = ()  # in a race, the titles of all its lanes
    former: float = math.nan  # the number that the answer replaces

    @property
    def stage(self) -> Stage:
        return self.frames[0].stage

    @property
    def is_typed(self) -> bool:
        return not (self.choices or isinstance(self.answer, Moves))

    def read_try(self, typed: str) -> Finding:
        if isinstance(self.answer, Whereabouts):
            return Whereabouts(state_named(typed, self.stage))
        has_thousands = re.fullmatch(r"\D*[1-9]\d{0,2}(,\d{3})+(\.\d*)?", typed)
        digits = typed.replace(",", "" if has_thousands else ".").replace("−", "-").strip("()")
        try:
            return float(Fraction(digits))
        except (ValueError, ZeroDivisionError):
            raise InputError(f"{typed} is not a number. Backspace takes it back.") from None

    def is_right(self, guess: Finding) -> bool:
        match self.answer, guess:
            case Moves(best), Moves((action,)):
                return action in best
            case str(leaders), str(title):
                return title in leaders.split(LEVEL_WITH)
            case (((float() | int()) as answer), float(amount)):
                miss = abs(amount - answer)
                is_the_former = abs(amount - self.former) < miss
                is_near = miss <= NEAR_ENOUGH * abs(answer) and isinstance(answer, float)
                return (is_near or miss < 1e-9 or _rounds_to(answer, amount)) and not is_the_former
        return guess == self.answer

    def verdict(self, guess: Finding | None) -> Phrase:
        """It only compares: many questions are there to be guessed at."""
        answer = Part(in_words(self.answer, self.stage), "accent")
        if guess is None:
            return phrase("The answer is ", answer, ". ")
        if self.is_right(guess):
            return phrase(Part("Right: ", "accent"), answer, ". ")
        return phrase(f"You said {in_words(guess, self.stage)}. The answer is ", answer, ". ")


def _rounds_to(answer: float, amount: float) -> bool:
    """With at least two digits."""
    return isinstance(answer, float) and abs(answer) < 10 and float(f"{answer:.2g}") == amount


def timing_of(question: Quote) -> Timing:
    return "later" if question.name == LEADER else QUANTITIES[question.name].timing


def with_its_working(question: Quote, shown: ViewState) -> ViewState:
    """The screen of the answer has the part that shows where it comes from."""
    needs: dict[str, tuple[ScreenPart, ...]] = {
        "move": ("move", "table"),
        "to": ("move",),
        "reward": ("move",),
        "target": ("working",),
        "new": ("working",),
        "best": ("table",),
        LEADER: ("scores",),
    }
    return replace(shown, slide=shown.slide.also_showing(*needs.get(question.name, ())))


def before_the_answer(
    question: Quote, shown: ViewState, earlier: Sequence[Frame], frames: Sequence[Frame]
) -> tuple[Sequence[Frame], ViewState]:
    """`shown` is the answer's, and `earlier` the moment at which the question is put."""
    timing, withheld = timing_of(question), set[ScreenPart](("scores", "truth"))
    is_a_look_ahead = frames[0].step - earlier[0].step > 1
    if not is_a_look_ahead:
        withheld |= {"chart", "move", "working"}
    if timing == "update":  # the move is made, and the table is still as it was
        (before,), (after,) = earlier, frames
        earlier = [replace(after, known=before.known, last_updates=(), aside=Aside(""))]
        withheld -= {"move", "working"}
        withheld |= {"table"} if after.agent == NONE else set()  # a planner's looks a sweep ahead
    elif timing == "move":
        earlier = [replace(earlier[0], subject=earlier[0].agent)]
    elif timing == "exact":
        withheld.add("chart")

    hides_arrows = question.name in ("move", "best") and not is_a_look_ahead
    slide = replace(shown.slide, withheld=frozenset(withheld), has_blanks=timing == "update")
    return earlier, replace(
        shown,
        slide=slide,
        view=frames[0].kind.views[0] if shown.view in EXACT_VIEWS else shown.view,
        shows_policy=shown.shows_policy and not hides_arrows,
        full_chart=shown.full_chart and slide.shows("chart"),
        cursor=None,
    )
