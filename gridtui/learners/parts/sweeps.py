"""What the planners share. They are given the world's rules, and never take a step in it."""

from dataclasses import dataclass

import numpy as np

from gridtui.arrays import Floats
from gridtui.worlds import Stage

SETTLED = 1e-9  # a planner stops once no value would change by more than this


@dataclass
class Plan:
    values: Floats  # V[state]
    policy: Floats  # π[state, action], for a planner that keeps one
    change: float = np.inf  # the largest of the last sweep
    sweeps_on_policy: int = 0
    remark: str = ""
    settled: bool = False


def write_sweep(plan: Plan, stage: Stage, values: Floats) -> None:
    """Replace all values at once: the two-array sweep of the book's figures."""
    values = np.where(stage.active, values, 0)
    plan.change = float(np.abs(values - plan.values).max())
    plan.values = values
