"""The line above the grid, while a given policy's values are being learned or worked out."""

import math

import numpy as np

from gridtui.arrays import Floats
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
    if endless := warning_of_a_loop(frame, answer):
        return endless
    if frame.step < OPENING_PAGES[0]:
        return phrase(
            "The agent ", AGENT, f" {_habit(frame)}. It only learns what each cell is worth."
        )
    return opening_rules(frame) or _news(frame) or _error_so_far(frame, answer)


def narrate_evaluating(frame: Frame, solutions: Solutions, is_fast: bool) -> Phrase:
    if frame.position.settled:
        return phrase(f"Done: the policy's values settled after {count(frame.step, 'sweep')}.")
    if endless := warning_of_a_loop(frame, solutions.of_task):
        return endless
    if frame.step < PLANNING_PAGES[0]:
        return phrase(f"It works out what each cell is worth to an agent that {_habit(frame)}.")
    return sweeping_pages(frame)


def _habit(frame: Frame) -> str:
    habits = {RANDOM: "moves at random", OPTIMAL: "makes the best moves"}
    return habits.get(frame.setup.policy or RANDOM, "follows the arrows")


def warning_of_a_loop(frame: Frame, answer: Answer | None) -> Phrase:
    if answer and not math.isfinite(answer.start_value):
        return phrase("This policy need never end, so with γ = 1 its values have no limit.")
    if answer and frame.setup.gamma == 1 and math.isinf(answer.expected_steps):
        return phrase(
            "This policy need never end an episode, and with γ = 1 that is no proper task."
        )
    return ()


def _news(frame: Frame) -> Phrase:
    since = frame.truth_since
    if since and frame.step < since + max(LEAST_NEWS_STEPS, min(since, 3000)):
        return phrase(f"The task changed at step {since:,}. The agent was not told.")
    return ()


def _error_so_far(frame: Frame, answer: Answer | None) -> Phrase:
    """It changes only as an episode ends, so that it can be read."""
    first_values, milestones = frame.known.first_values, frame.past.milestones
    if not (answer and milestones) or first_values is None:
        return phrase("Each number is its guess at the total reward to come from that cell.")
    first, now = value_errors(np.array([first_values, milestones[-1].values], float), answer)
    if frame.has_diverged:
        return phrase("Its updates overshoot, so its values swing ever further out.")
    if now <= NEGLIGIBLE * first:
        return phrase("It has learned the true values.")
    if len(milestones) >= SETTLING_MILESTONES and _has_a_fixed_step(frame) and now < first / 2:
        later_half = [one.values for one in milestones[len(milestones) // 2 :]]
        if level := _level_of_noise(np.array(later_half[:: len(later_half) // 16], float), answer):
            near = _roughly(level)
            return phrase(
                f"The error hovers near {near}: with a fixed α, luck keeps moving the values."
            )
    if frame.truth_since:  # its first error was from other true values
        return phrase(f"Its values are now off by {_roughly(now)}.")
    trend = "Getting closer: its" if now < first else "Its"
    return phrase(
        f"{trend} values were off by {_roughly(first)} at first, and now by {_roughly(now)}."
    )


def _level_of_noise(values: Floats, answer: Answer) -> float:
    """Their mean error, if it has stopped falling and averaging them would take much of it away."""
    errors = value_errors(values, answer)
    earlier, lately = (half.mean() for half in np.array_split(errors, 2))
    is_noise = value_errors(values.mean(axis=0), answer) < 0.8 * errors.mean()
    return float(errors.mean()) if is_noise and lately > 0.85 * earlier else 0


def _has_a_fixed_step(frame: Frame) -> bool:
    return bool(frame.options.get("alpha")) and not frame.options.get("sample_average")


def _roughly(amount: float) -> str:
    return number(to_digits(amount, 2))
