"""The views of the cells. Each is one function, from a frame and the exact answer to a `Layer`."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from gridtui.arrays import Flags, Floats, Ints
from gridtui.draw.geometry import Geometry
from gridtui.draw.scales import round_inward, round_outward
from gridtui.engine.knowledge import Knowledge
from gridtui.exact import Answer
from gridtui.judging import mistakes
from gridtui.judging.scores import DIVERGED
from gridtui.learners import NONE
from gridtui.timeline import Frame
from gridtui.words import count
from gridtui.worlds import Stage

LEAST_VISITS_SHOWN = 1000
ROOM_FOR_DIGITS = 3


class Scale(NamedTuple):
    """What the shades mean. It comes from the world, so that it holds still while a run learns."""

    name: str
    low: float
    high: float
    ramp: Literal["values", "errors", "visits"] = "values"  # the palette's

    @property
    def far_below(self) -> float:
        """A move worth less than this is a disaster, which the lowest shade would hide."""
        return self.low - (self.high - self.low)

    def steps(self, amounts: Floats, steps: int) -> Ints:
        """Which of so many shades each amount gets; NONE for nan."""
        bend = np.log if self.ramp == "visits" else np.asarray
        low, high = bend(self.low), bend(self.high)
        shares = (np.clip(bend(amounts), low, high) - low) / (high - low)
        shades = np.minimum(shares, 0.999) * steps
        return np.where(np.isnan(amounts), NONE, shades).astype(int)


class Layer(NamedTuple):
    """What to show in the cells. Each array is by state; nan is nothing."""

    caption: str
    scale: Scale
    heat: Floats
    arrows: Flags | None = None  # [state, action]
    digits: Floats | None = None
    table: Floats | None = None  # [state, action]: each shades its own side of the cell
    wrong: Flags | None = None  # [state, action]: greedy moves that are worse than the best
    is_optimal: bool = False  # its arrows are the optimal moves
    is_true: bool = False  # its numbers are a policy's true values, which no update touches

    @property
    def has_numbers(self) -> bool:
        return self.digits is not None or self.table is not None

    def emptied(self) -> "Layer":
        """For the bare world."""
        return Layer("", self.scale, np.full_like(self.heat, math.nan))

    def in_cells_of(self, geometry: Geometry) -> "Layer":
        """Without its digits, if they would only run together."""
        return self if geometry.inside[0] >= ROOM_FOR_DIGITS else self._replace(digits=None)


View = Callable[[Frame, Answer | None], Layer]
CHANCE = Scale("chance", 0, 1)


def _where(mask: Flags, values: Floats) -> Floats:
    return np.where(mask, values, math.nan)


def value_scale(stage: Stage, answer: Answer | None, learned: Floats) -> Scale:
    """It spans the optimal values. Only where there are none does it follow the learned ones."""
    return _optimal_scale(stage, answer) if answer else _spanning(learned, with_zero=True)


def _optimal_scale(stage: Stage, answer: Answer) -> Scale:
    shaded = stage.active & stage.reachable & ~stage.exits
    return _spanning(answer.values[shaded], bool(stage.ends.any()))


def _spanning(values: Floats, with_zero: bool) -> Scale:
    finite = values[np.abs(values) < DIVERGED]
    if with_zero or not len(finite) or finite.min() == finite.max():
        finite = np.append(finite, 0)
    low, high = float(finite.min()), float(finite.max())
    low = round_outward(low) if low < 0 else round_inward(low)
    high = round_outward(high) if high > 0 else round_inward(high)
    return Scale("value", low, high if high > low else low + 1)


def greedy_layer(stage: Stage, known: Knowledge, greedy: Flags, answer: Answer | None) -> Layer:
    if known.values is None:
        scale, heat = CHANCE, known.table.max(axis=1)
    else:
        scale, heat = value_scale(stage, answer, known.values), known.values
    return Layer("", scale, _where(known.valued, heat), greedy & known.learned[:, None])


def policy(frame: Frame, answer: Answer | None) -> Layer:
    return greedy_layer(frame.stage, frame.known, frame.greedy, answer)


def values(frame: Frame, answer: Answer | None) -> Layer:
    layer = policy(frame, answer)
    caption = "Each cell's value: the total reward that it expects from there."
    if frame.known.values is None:
        caption = "The chance of each cell's likeliest move."
    return Layer(caption, layer.scale, layer.heat, digits=layer.heat)


def actions(frame: Frame, answer: Answer | None) -> Layer:
    layer, has_policy = policy(frame, answer), frame.known.policy is not None
    return layer._replace(
        caption=f"Each side of a cell shows {'the chance' if has_policy else 'Q, the value'} "
        "of the move that way.",
        scale=CHANCE if has_policy else layer.scale,
        table=frame.known.table,
    )


def _in_place_of(frame: Frame, answer: Answer | None, caption: str) -> Layer:
    """The first view, for one that has nothing to show."""
    return VIEWS[frame.kind.views[0]](frame, answer)._replace(caption=caption)


def visits(frame: Frame, answer: Answer | None) -> Layer:
    if frame.visits is None:
        return _in_place_of(frame, answer, "Visits: there are none, as nobody walks.")
    times = frame.visits.sum(axis=1)
    most = 10 ** math.ceil(math.log10(max(times.max(), LEAST_VISITS_SHOWN)))
    times = _where(times > 0, times)
    scale = Scale("visits", 1, most, "visits")
    return Layer("How often the agent has been in each cell.", scale, times, digits=times)


def error(frame: Frame, answer: Answer | None) -> Layer:
    stage, learned, truth = frame.stage, frame.known.values, frame.setup.task.truth
    if answer is None or learned is None:
        lacking = f"there are no {truth} values" if answer is None else "it learns no values"
        return _in_place_of(frame, answer, f"Errors: none to show, as {lacking}.")
    with np.errstate(all="ignore"):  # they may have diverged
        gap = _where(answer.cells, stage.without_dust(learned - answer.values))
    _, low, high, _ = value_scale(stage, answer, learned)
    large = round_outward((high - low) / 4)
    caption = f"Each value's error: the learned value minus the {truth} one."
    return Layer(caption, Scale("error", -large, large, "errors"), gap, digits=gap)


def optimal(frame: Frame, answer: Answer | None) -> Layer:
    if answer is None:
        return policy(frame, answer)._replace(caption="The optimal moves are not known.")
    stage = frame.stage
    is_wrong = mistakes(frame.greedy, answer) & frame.known.learned & stage.reachable
    cells = count(int(is_wrong.sum()), "cell")
    return optimal_layer(stage, answer)._replace(
        caption=f"The optimal moves. × marks the learner's worse move, in {cells}.",
        wrong=frame.greedy & ~answer.as_good & is_wrong[:, None],
    )


def optimal_layer(stage: Stage, answer: Answer) -> Layer:
    shown = stage.active & stage.reachable
    heat, arrows = _where(shown, answer.values), answer.optimal & shown[:, None]
    return Layer("", _optimal_scale(stage, answer), heat, arrows, is_optimal=True)


# The views of prediction.


def estimates(frame: Frame, answer: Answer | None) -> Layer:
    stage, known = frame.stage, frame.known
    assert known.values is not None
    # A cell that the policy never leads to has only its first value, which says nothing.
    shown = known.learned | answer.cells if answer else known.valued
    learned = np.where(np.isnan(known.values), math.inf, known.values)  # nan would be no value yet
    heat = _where(shown & known.valued, learned)
    scale = value_scale(stage, answer, known.values)
    return Layer("", scale, heat, _drawn(stage, frame.greedy), digits=heat)


def true(frame: Frame, answer: Answer | None) -> Layer:
    if answer is None:
        return _in_place_of(frame, answer, "The true values are not known.")
    caption = "The true values of this policy, worked out from the rules."
    return true_layer(frame.stage, answer)._replace(caption=caption, is_true=True)


def true_layer(stage: Stage, answer: Answer) -> Layer:
    heat = _where(stage.active & stage.reachable, stage.without_dust(answer.values))
    return Layer("", _optimal_scale(stage, answer), heat, _drawn(stage, answer.route), digits=heat)


def given(frame: Frame, answer: Answer | None) -> Layer:
    caption = "The policy that it follows. A dot is a random move."
    return estimates(frame, answer)._replace(caption=caption, digits=None)


def _drawn(stage: Stage, moves: Flags) -> Flags:
    """A given policy's arrows. There are none where it moves at random."""
    has_one = (moves.sum(axis=1) == 1) & stage.active & stage.reachable
    arrows: Flags = moves & has_one[:, None]
    return arrows


VIEWS: dict[str, View] = {
    view.__name__: view
    for view in (policy, values, actions, visits, error, optimal, estimates, true, given)
}
