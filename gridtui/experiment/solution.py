"""An exact answer, laid out by row and column for a user's own code."""

from typing import NamedTuple, Self

import numpy as np

from gridtui.arrays import Flags, Floats
from gridtui.display import Displayed
from gridtui.exact import Answer
from gridtui.judging import Task, trace_path
from gridtui.worlds import Stage


class Solving(NamedTuple):
    """What a solution is of, so that it can be drawn."""

    task: Task
    stage: Stage
    answer: Answer
    sweeps: int | None  # of a planner, if it is not exact


class _SolutionFields(NamedTuple):
    values: Floats  # [row, column]; nan where no agent can stand
    q: Floats  # [row, column, action]; nan where there is no such move
    optimal: Flags  # [row, column, action]; the best moves: any choice of them is optimal
    path: list[tuple[int, int]]  # the likeliest, where chance has a say
    start_value: float
    expected_steps: float  # inf if the optimal policy never finishes


class Solution(_SolutionFields, Displayed):
    """The exact answer. Actions are in the order ↑ → ↓ ← ↗ ↘ ↙ ↖ ○; or → ←, with only those two."""

    solving: Solving | None = None

    @classmethod
    def of(cls, task: Task, stage: Stage, answer: Answer, sweeps: int | None) -> Self:
        solution = cls(
            stage.on_map(np.where(stage.standable, answer.values, np.nan)),
            stage.on_map(np.where(stage.moves, answer.q, np.nan)),
            stage.on_map(answer.optimal).copy(),  # the answer itself is shared
            [divmod(state, stage.width) for state in trace_path(stage, answer.route).states],
            answer.start_value,
            answer.expected_steps,
        )
        solution.solving = Solving(task, stage, answer, sweeps)
        return solution
