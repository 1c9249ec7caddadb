"""The views of the cells. Each is one function, from a frame and the exact answer to a `Layer`."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from gridtui.arrays import Flags, Floats, Ints
from gridtui.draw.scales import round_inward, round_outward
from gridtui.engine.knowledge import Knowledge
from gridtui.exact import Answer
from gridtui.judging import mistakes
from gridtui.learners import NONE
from gridtui.timeline import Frame
from gridtui.words import count
from gridtui.worlds import Stage

LEAST_VISITS_SHOWN = 1000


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
        shades = np.clip((bend(amounts) - low) / (high - low), 0, 0.999) * steps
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

    @property
    def has_numbers(self) -> bool:
        return self.digits is not None or self.table is not None


View = Callable[[Frame, Answer | None], Layer]
CHANCE = Scale("chance", 0, 1)


def _where(mask: Flags, values: Floats) -> Floats:
    return np.where(mask, values, math.nan)


def value_scale(stage: Stage, answer: Answer | None, learned: Floats) -> Scale:
    """It spans the optimal values. Only where there are none does it follow the learned ones."""
    return _optimal_scale(stage, answer) if answer else _spanning(learned, with_zero=True)


def _optimal_scale(stage: Stage, answer: Answer) -> Scale:
    return _spanning(answer.values[stage.active & stage.reachable], bool(stage.ends.any()))


def _spanning(values: Floats, with_zero: bool) -> Scale:
    finite = values[np.isfinite(values)]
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


def visits(frame: Frame, answer: Answer | None) -> Layer:
    if frame.visits is None:
        return policy(frame, answer)._replace(caption="Visits: there are none, as nobody walks.")
    times = frame.visits.sum(axis=1)
    most = 10 ** math.ceil(math.log10(max(times.max(), LEAST_VISITS_SHOWN)))
    times = _where(times > 0, times)
    scale = Scale("visits", 1, most, "visits")
    return Layer("How often the agent has been in each cell.", scale, times, digits=times)


def error(frame: Frame, answer: Answer | None) -> Layer:
    stage, estimates = frame.stage, frame.known.values
    if answer is None or estimates is None:
        lacking = "there are no optimal values" if answer is None else "it learns no values"
        return policy(frame, answer)._replace(caption=f"Errors: none to show, as {lacking}.")
    gap = _where(stage.active & stage.reachable, stage.without_dust(estimates - answer.values))
    _, low, high, _ = value_scale(stage, answer, estimates)
    large = round_outward((high - low) / 4)
    caption = "Each value's error: the learned value minus the optimal one."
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


VIEWS: dict[str, View] = {
    view.__name__: view for view in (policy, values, actions, visits, error, optimal)
}
