"""The two kinds of run: one for each task."""

import numpy as np

from gridtui.engine.knowledge import Knowledge, rows_differ
from gridtui.engine.learner import Learner
from gridtui.engine.run import Run
from gridtui.engine.setup import Setup
from gridtui.exact import Answer, best_actions, best_values, moves_of
from gridtui.learners import Floats, even_policy
from gridtui.learners.parts.memory import WITHHELD


def start_run(
    setup: Setup, learner: Learner, seed: int, episodes_kept: int = 0, keeps_printed: bool = False
) -> Run:
    kind = PredictionRun if learner.predicts else ControlRun
    return kind(setup, learner, seed, episodes_kept, keeps_printed)


class ControlRun(Run):
    """It learns Q, or π through θ."""

    def _begin(self) -> None:
        self._withheld: Floats | None = None  # the real values of the moves not on offer
        self._withhold()

    def _adapt(self) -> None:
        if self._withheld is not None:
            self.memory.q[:] = self.written  # with the real values back, before masking anew
        self.memory.offered[:] = self.stage.offered
        self._withhold()

    def _withhold(self) -> None:
        q, offered = self.memory.q, self.memory.offered
        self._withheld = None
        if not offered.all():
            self._withheld = np.array(q)
            q[~offered] = WITHHELD

    @property
    def written(self) -> Floats:
        """With each move not on offer as it last stood."""
        if self._withheld is None:
            return np.asarray(self.memory.q)
        return np.where(self.memory.offered, self.memory.q, self._withheld)

    @property
    def policy(self) -> Floats | None:
        """π, where the learner learns it directly."""
        if not self.learner.policy:
            return None
        with self.file_state.looking():
            return self.learner.policy(self.memory)

    @property
    def values(self) -> Floats | None:
        if self.learner.state_values:
            with self.file_state.looking():
                return np.where(self.stage.active, self.learner.state_values(self.memory), 0)
        if self.learner.policy:
            return None
        return np.where(self.stage.active, best_values(self.written, self.stage.offered), 0)

    @property
    def table(self) -> Floats:
        policy = self.policy
        return self.written if policy is None else policy

    @property
    def estimate(self) -> Floats:
        policy = self.policy
        return np.array(self.values if policy is None else policy)

    def knowledge(self) -> Knowledge:
        q, policy, values, stage = self.written.copy(), self.policy, self.values, self.stage
        learned = rows_differ(q, self.first_table)
        if policy is not None:
            policy = np.array(policy)
            # A cell in which π favours some move has something to show too.
            learned |= rows_differ(best_actions(policy, stage.offered), stage.offered)
        learned &= stage.active
        has_own_values = self.learner.state_values and values is not None
        valued = learned | (values != 0) if has_own_values else learned
        return Knowledge(q, policy, values, learned, valued)


class PredictionRun(Run):
    """It learns V, while it follows the policy that it is given."""

    _given: tuple[object, ...] = ()  # what the three below were worked out for

    def _begin(self) -> None:
        self._adapt()
        self.first_table = self.written.copy()

    def _adapt(self) -> None:
        setup, stage = self.setup, self.stage
        if self._given != (given := (setup, self.phase)):
            assert setup.policy
            self._given = given
            self._chances = even_policy(moves_of(setup.policy, stage, setup.gamma))
            self._scored, self._truth = self.record.scored[:0], self.record.truth[:0]
            # A watched run keeps no curve, and so never waits for the solver.
            if self._keeps_curves and isinstance(answer := setup.task.answer(stage), Answer):
                self._scored = np.flatnonzero(answer.cells)
                self._truth = answer.values[self._scored]
        memory = self.memory
        memory.v[stage.ends] = 0  # as the book's boxes have it
        memory.offered[:] = stage.offered
        memory.policy.setflags(write=True)
        memory.policy[:] = self._chances
        memory.policy.setflags(write=self.learner.is_built_in)  # a user's may not change it
        self.record = self.record._replace(scored=self._scored, truth=self._truth)

    @property
    def written(self) -> Floats:
        return np.asarray(self.memory.v)

    @property
    def values(self) -> Floats:
        return np.where(self.stage.active, self.written, 0)

    @property
    def table(self) -> Floats:
        return self._chances

    @property
    def estimate(self) -> Floats:
        return self.values

    def knowledge(self) -> Knowledge:
        v, active = self.written.copy(), self.stage.active
        learned = (v != self.first_table) & active
        valued = active & self.stage.reachable
        return Knowledge(v, self._chances, self.values, learned, valued, self.first_table)
