"""The line above the grid, while a given policy's values are being learned or worked out."""

import math

from gridtui.exact import OPTIMAL, RANDOM, Answer
from gridtui.judging.scores import value_errors
from gridtui.timeline.briefing import AGENT
from gridtui.timeline.frame import Frame, Solutions
from gridtui.timeline.narrator import (
    LEAST_NEWS_STEPS,
    PLANNING_PAGES,
    opening_rules,
    sweeping_pages,
)
from gridtui.timeline.pace import OPENING_PAGES
from gridtui.timeline.phrases import Phrase, phrase
from gridtui.words import count, number, to_digits

SETTLING_MILESTONES = 40  # before which it is too soon to say that the error has stopped falling
NEGLIGIBLE = 1e-4  # as a share of the first error


def narrate_predicting(frame: Frame, solutions: Solutions, is_fast: bool) -> Phrase:
    answer = solutions.of_task
    if endless := _endless(frame, answer):
        return endless
    if frame.step < OPENING_PAGES[0]:
        return phrase(
            "The agent ", AGENT, f" {_habit(frame)}. It only learns what each cell is worth."
        )
    return opening_rules(frame) or _news(frame) or _error_so_far(frame, answer)


def narrate_evaluating(frame: Frame, solutions: Solutions, is_fast: bool) -> Phrase:
    if frame.position.settled:
        return phrase(f"Done: the policy's values settled after {count(frame.step, 'sweep')}.")
    if endless := _endless(frame, solutions.of_task):
        return endless
    if frame.step < PLANNING_PAGES[0]:
        return phrase(f"If an agent {_habit(frame)}, what is each cell worth? The rules tell.")
    return sweeping_pages(frame)


def _habit(frame: Frame) -> str:
    habits = {RANDOM: "moves at random", OPTIMAL: "makes the best moves"}
    return habits.get(frame.setup.policy or RANDOM, "follows the arrows")


def _endless(frame: Frame, answer: Answer | None) -> Phrase:
    if answer and not math.isfinite(answer.start_value):
        return phrase("This policy need never end, so with γ = 1 its values have no limit.")
    return ()


def _news(frame: Frame) -> Phrase:
    since = frame.truth_since
    if since and frame.step < since + max(LEAST_NEWS_STEPS, min(since, 3000)):
        return phrase(f"The true values changed at step {since:,}. The agent was not told.")
    return ()


def _error_so_far(frame: Frame, answer: Answer | None) -> Phrase:
    """It changes only as an episode ends, so that it can be read."""
    first_values, milestones = frame.known.first_values, frame.past.milestones
    if not (answer and milestones) or first_values is None:
        return phrase("Each number is its guess at the total reward to come from that cell.")

    def error_at(milestone: int) -> float:
        values = milestones[milestone].values
        assert values is not None
        return float(value_errors(values.astype(float), answer))

    first, now = float(value_errors(first_values, answer)), error_at(-1)
    if math.isinf(now):
        return phrase("Its updates overshoot, so its values have grown without limit.")
    if now <= NEGLIGIBLE * first:
        return phrase("It has learned the true values.")
    if len(milestones) >= SETTLING_MILESTONES and _has_a_fixed_step(frame) and now < first / 2:
        # Several of each, since any one may be lucky.
        halfway = len(milestones) // 2
        earlier, lately = (sum(error_at(at - k) for k in range(0, 10, 2)) for at in (halfway, -1))
        if lately > 0.9 * earlier:
            near = _roughly(lately / 5)
            return phrase(
                f"The error stays near {near}: with a fixed α, luck keeps moving the values."
            )
    trend = "Getting closer: its" if now < first else "Its"
    return phrase(
        f"{trend} values were off by {_roughly(first)} at first, and now by {_roughly(now)}."
    )


def _has_a_fixed_step(frame: Frame) -> bool:
    return bool(frame.options.get("alpha")) and not frame.options.get("sample_average")


def _roughly(amount: float) -> str:
    return number(to_digits(amount, 2))
