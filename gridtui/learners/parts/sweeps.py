"""What the planners share. They are given the world's rules, and never take a step in it."""

from dataclasses import dataclass

import numpy as np

from gridtui.arrays import Flags, Floats
from gridtui.exact import best_values
from gridtui.worlds import Stage

SETTLED = 1e-9  # Δ can always get below this
TIED = 1e-14  # lookaheads that differ by less than this share of their size differ by rounding


@dataclass
class Plan:
    """What a planner has worked out so far."""

    values: Floats  # V[state]
    policy: Floats  # π[state, action], for a planner that keeps one or is given one
    before: Floats  # V as this sweep found it, even if the sweep has since written into `values`
    change: float = np.inf  # the last sweep's Δ; see write_sweep
    sweeps_on_policy: int = 0
    improvements: int | None = None  # of its policy, for a planner that counts them
    remark: str = ""
    settled: bool = False


def write_sweep(plan: Plan, stage: Stage, values: Floats) -> float:
    """V ← values, with 0 wherever an episode has ended. Returns Δ, the largest change."""
    values = np.where(stage.active, values, 0)
    size = np.maximum(np.abs(values), np.abs(plan.before))
    # A value below 1 is measured against itself, and a huge one may flicker in its last digit.
    scale = np.clip(size, 1e-300, 1) + size * (TIED / SETTLED)
    plan.change = float((np.abs(values - plan.before) / scale).max())
    plan.values = values
    return plan.change


def near_best(q: Floats, offered: Flags) -> Flags:
    """The moves whose lookahead is the best, but for rounding."""
    best = best_values(q, offered)[:, None]
    tied: Flags = offered & (q >= best - TIED * np.abs(best))
    return tied
