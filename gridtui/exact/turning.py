"""Changes to a given policy's arrows. Those are text, with one character for each cell."""

import numpy as np

from gridtui.arrays import Flags
from gridtui.exact.answer import Answer
from gridtui.exact.asking import answer_or_reason
from gridtui.exact.given import Policy, drawn_moves
from gridtui.exact.policies import best_values
from gridtui.worlds import Stage
from gridtui.worlds.policy_file import ANY

CLOCKWISE = "↑↗→↘↓↙←↖○"
CLEAR_GAIN = 1e-10  # as a share of the value; less may be rounding


def arrows_of(stage: Stage, moves: Flags) -> str:
    signs = np.array([way.arrow for way in stage.directions])[moves.argmax(axis=1)]
    is_decided = (moves.sum(axis=1) == 1) & stage.active
    return "".join(np.where(is_decided, signs, ANY)[: stage.outside].tolist())


def with_arrow(arrows: str, state: int, arrow: str) -> str:
    return arrows[:state] + arrow + arrows[state + 1 :]


def next_arrow(stage: Stage, state: int, arrow: str) -> str:
    """Clockwise through the moves on offer, and then any move."""
    offered = {stage.directions[action].arrow for action in np.flatnonzero(stage.offered[state])}
    round_ = [one for one in CLOCKWISE if one in offered]
    if len(round_) > 1:
        round_.append(ANY)
    return round_[(round_.index(arrow) + 1) % len(round_)] if arrow in round_ else round_[0]


def improved(stage: Stage, arrows: str, answer: Answer) -> str:
    """Greedy by the policy's own values. An arrow that is as good as any stays."""
    q = np.where(stage.offered & ~np.isnan(answer.q), answer.q, -np.inf)
    best = best_values(q, stage.offered)
    slack = CLEAR_GAIN * np.abs(np.nan_to_num(best, posinf=0, neginf=0))
    as_good = stage.offered & (q >= (best - slack)[:, None])
    kept = drawn_moves(Policy("", arrows), stage) & as_good
    first = as_good.argmax(axis=1)[:, None] == np.arange(q.shape[1])
    moves = np.where(kept.any(axis=1, keepdims=True), kept, first)
    # Where every move is as good, only chance may find a way on.
    is_open = (as_good == stage.offered).all(axis=1, keepdims=True) & ~kept.any(
        axis=1, keepdims=True
    )
    is_hopeless = np.isneginf(best)[:, None]
    turned = arrows_of(stage, np.where(is_open | is_hopeless, stage.offered, moves))
    return "".join(
        new if is_on else old for old, new, is_on in zip(arrows, turned, stage.active, strict=False)
    )


def is_optimal(stage: Stage, gamma: float, answer: Answer) -> bool:
    """Without a discount, a policy that loops can be greedy by its own values and yet poor."""
    best, cells = answer_or_reason(stage, gamma), stage.reachable
    return isinstance(best, Answer) and np.allclose(
        answer.values[cells], best.values[cells], 1e-9, 0
    )
