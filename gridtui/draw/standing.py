"""Who leads a race, and why."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gridtui.draw.canvas import Line, Span
from gridtui.draw.palette import Palette
from gridtui.draw.panels.prediction import error_of
from gridtui.draw.plot import series_ink
from gridtui.draw.state import Exact
from gridtui.draw.text import first_that_fits
from gridtui.timeline import Frame
from gridtui.words import number, to_digits


class Lane(NamedTuple):
    title: str
    frame: Frame
    exact: Exact


def ranked(lanes: Sequence[Lane]) -> tuple[str, dict[int, float]]:
    """The words for leading; and by lane, the best first, the scores of those that have one."""
    kinds = {lane.frame.setup.task.score for lane in lanes}
    lead, sign, score_of = _SCORES[kinds.pop() if len(kinds) == 1 else "return"]
    scores = [pair for pair in enumerate(map(score_of, lanes)) if not math.isnan(pair[1])]
    return lead, dict(sorted(scores, key=lambda pair: -sign * pair[1]))


def standing(lanes: Sequence[Lane], width: int, palette: Palette) -> Line:
    """Who leads, by the task's score."""
    ink = palette.strong
    if not any(lane.frame.position.episodes for lane in lanes):
        return [("Each learns on its own, from the same seed, with the same number of steps.", ink)]
    lead, scores = ranked(lanes)
    if not scores:
        return []

    def name(index: int) -> Span:
        return lanes[index].title, series_ink(palette, index)._replace(bold=True)

    first, *rest = scores
    if not rest:
        return [("Only ", ink), name(first), (" has finished an episode so far.", ink)]
    best, next_best = number(scores[first]), number(scores[rest[0]])
    if best == next_best:
        return [name(first), (" and ", ink), name(rest[0]), (" are level so far.", ink)]
    start = [name(first), (f"{lead}{best}, against {next_best}", ink)]
    return first_that_fits(
        [[*start, (" for ", ink), name(rest[0]), (".", ink)], [*start, (".", ink)]], width
    )


def second_line(lanes: Sequence[Lane], width: int, palette: Palette, explains: bool) -> list[Line]:
    """A warning; or else, if it `explains`, why the shorter path is behind."""
    first = lanes[0].frame
    if any(lane.frame.setup.task != first.setup.task for lane in lanes):
        return [[("Their tasks differ, so a lead need not mean better learning.", palette.text)]]
    may_fall = first.kind.has_path and first.stage.hazards.any()
    return [_why_behind(lanes, width, palette)] if may_fall and explains else []


def _why_behind(lanes: Sequence[Lane], width: int, palette: Palette) -> Line:
    """Where the shorter path earns less, because it runs along a hazard."""
    stage = lanes[0].frame.stage
    if len(lanes) > 2 or any(
        one.stage.is_random or not one.position.episodes for _, one, _ in lanes
    ):
        return []
    (title, behind, _), (_, ahead, _) = sorted(lanes, key=return_of_late)
    short, long = (one.earlier_path or one.path.states for one in (behind, ahead))
    risks = [stage.hazards[stage.landed[list(path)]].sum() for path in (short, long)]
    if not (behind.options.get("epsilon") and 0 < len(short) < len(long) and risks[0] > risks[1]):
        return []
    words = f"{title}'s path is shorter, but along it one random move can mean a fall."
    return [(words, palette.text)] if len(words) <= width else []


def return_of_late(lane: Lane) -> float:
    """To three digits."""
    _, earned = means_of_late(lane.frame)
    return to_digits(float(lane.frame.stage.without_dust(earned)), 3)


def means_of_late(frame: Frame) -> tuple[float, float]:
    """The steps and the return of an episode, over the later half of them."""
    position, milestones = frame.position, frame.past.milestones
    if not position.episodes:
        return math.nan, math.nan
    steps, earned, episodes = position.began, position.total_discounted, position.episodes
    if len(milestones) > 1:
        halfway = milestones[len(milestones) // 2 - 1]
        steps, earned = steps - halfway.step, earned - halfway.total_discounted
        episodes -= halfway.episodes
    return steps / episodes, earned / episodes


def _finished(lane: Lane) -> float:
    return lane.frame.position.episodes - lane.frame.position.cuts


# By a task's score: the words for leading, 1 if more is better, and the amount.
_SCORES: dict[str, tuple[str, int, Callable[[Lane], float]]] = {
    "steps": (" has finished more episodes: ", 1, _finished),
    "return": (" now earns more per episode: ", 1, return_of_late),
    "error": (" now has less error: ", -1, lambda lane: error_of(lane.frame, lane.exact)),
}
