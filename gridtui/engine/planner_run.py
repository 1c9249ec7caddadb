"""A planner at work in a world."""

from copy import copy
from typing import NamedTuple, Self

import numpy as np

from gridtui.engine.knowledge import Knowledge, rows_differ
from gridtui.engine.learner import Planner
from gridtui.engine.setup import Setup
from gridtui.exact import (
    Answer,
    Policy,
    action_values,
    best_actions,
    best_values,
    expected_steps,
    moves_of,
)
from gridtui.learners import Flags, Floats, Plan, even_policy, near_best
from gridtui.settings import OptionValue
from gridtui.worlds import Stage, World


class Sweep(NamedTuple):
    """The numbers that a sweep used."""

    lookahead: Floats  # [state, action]
    weights: Floats | None  # [state, action]; None where it took the maximum
    before: Floats  # [state]
    moves: Flags  # [state, action]: those that it looked at, which an edit may since have changed
    remark: str


class PlannerRun:
    """What a `Run` is to a learner."""

    def __init__(self, setup: Setup, planner: Planner, keeps_printed: bool = False) -> None:
        self.setup, self.planner = setup, planner
        self.file_state = planner.new_state(0, keeps_printed)
        zeros = np.zeros(self.stage.size)
        self.plan = Plan(zeros, even_policy(self.stage.offered), before=zeros)
        self.sweeps = 0
        self.last_sweep: Sweep | None = None
        self._unsettle()

    @property
    def stage(self) -> Stage:
        return self.setup.world.stages[0]

    def advance(self, until_sweeps: int) -> None:
        """Go on until it has made this many sweeps in all, or has settled."""
        plan, stage = self.plan, self.stage
        with self.file_state.active():
            while self.sweeps < until_sweeps and not plan.settled:
                plan.before = plan.values.copy()
                lookahead, weights = self.planner.sweep(plan, stage, self.setup.gamma)
                self.last_sweep = Sweep(lookahead, weights, plan.before, stage.moves, plan.remark)
                self.sweeps += 1

    def change_setting(self, name: str, value: OptionValue) -> None:
        self.setup = self.setup.with_option(name, value)
        self._unsettle()

    def change_policy(self, policy: Policy) -> None:
        self.setup = self.setup.with_policy(policy)
        self._unsettle()

    def change_world(self, world: World) -> None:
        self.setup = self.setup._replace(world=world)
        self._unsettle()

    def _unsettle(self) -> None:
        self.plan.settled = False
        if not self.sweeps:
            self._first_q = self.q
        if policy := self.setup.policy:
            self.plan.policy = even_policy(moves_of(policy, self.stage, self.setup.gamma))

    @property
    def q(self) -> Floats:
        """The lookahead from the present values, levelled so that ties show as ties."""
        offered = self.stage.offered
        lookahead = action_values(self.stage, self.plan.values, self.setup.gamma)
        best = best_values(lookahead, offered)[:, None]
        return np.where(near_best(lookahead, offered), best, lookahead)

    def knowledge(self) -> Knowledge:
        active, values = self.stage.active, self.plan.values.copy()
        if self.setup.policy:
            return Knowledge(values, self.plan.policy, values, active, active, 0 * values)
        q = self.q
        learned = rows_differ(q, self._first_q) & active
        return Knowledge(q, None, values, learned, valued=active)

    def as_answer(self) -> Answer:
        """Its values as they stand, with the moves that look best by them."""
        stage, values, q = self.stage, self.plan.values.copy(), self.q
        greedy = best_actions(q, stage.moves)
        start_value, steps = float(values[stage.starts].mean()), expected_steps(stage, greedy)
        cells = stage.active & stage.reachable
        return Answer(values, q, greedy, greedy, greedy, start_value, steps, False, cells)

    def copy(self) -> Self:
        twin = copy(self)
        twin.file_state, twin.plan = self.file_state.copy_with(self.plan, {})
        return twin
