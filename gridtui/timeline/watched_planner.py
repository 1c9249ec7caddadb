"""A planner, as a timeline plays it. Each sweep counts as a step, and as an episode."""

from copy import copy
from typing import Self

import numpy as np
from msgspec.structs import replace

from gridtui.arrays import Floats
from gridtui.engine.learner import Planner
from gridtui.engine.loop import Position
from gridtui.engine.planner_run import PlannerRun
from gridtui.engine.setup import Setup
from gridtui.exact import Policy
from gridtui.learners import NONE, Aside
from gridtui.settings import OptionValue
from gridtui.timeline.frame import (
    CONTROL_VIEWS,
    NO_GIVEN_POLICY,
    PREDICTION_VIEWS,
    Frame,
    Past,
    RunKind,
)
from gridtui.timeline.narrator import narrate_planning
from gridtui.timeline.pace import sweeping_pace
from gridtui.timeline.prediction_narrator import narrate_evaluating
from gridtui.timeline.sizes import bytes_in
from gridtui.timeline.sweep_account import SweepAccount, changes
from gridtui.worlds import World

_PICK_A_LEARNER = "Pick a learner with 1 or a first."
_REFUSALS = {
    "drive": f"A planner has no agent to drive. {_PICK_A_LEARNER}",
    "many_seeds": f"A planner has no seeds. {_PICK_A_LEARNER}",
}
SWEEPING = RunKind(
    step_name="sweep",
    episode_name="sweep",
    views=CONTROL_VIEWS,
    charts=("change", "distance", "cell"),
    before_charts="The chart begins with the first sweep.",
    narrate=narrate_planning,
    pace=sweeping_pace,
    first_episode=0,
    refusals={**_REFUSALS, "turn": NO_GIVEN_POLICY},
)
EVALUATING = replace(
    SWEEPING,
    views=PREDICTION_VIEWS,
    charts=("error", "change", "cell"),
    narrate=narrate_evaluating,
    has_path=False,
    refusals=_REFUSALS,
)


class WatchedPlanner:
    def __init__(self, setup: Setup, planner: Planner) -> None:
        self._run = PlannerRun(setup, planner, keeps_printed=True)

    @property
    def position(self) -> Position:
        sweeps, settled = self._run.sweeps, self._run.plan.settled
        return Position(NONE, step=sweeps, episodes=sweeps, began=sweeps, settled=settled)

    @property
    def size(self) -> int:
        return 3 * self._run.plan.policy.nbytes + bytes_in(self._run.file_state.contents)

    def hurry(self, step: int, episodes: int) -> None:
        self._run.advance(min(step, episodes))

    def step_aloud(self, action: int | None) -> None:
        self._run.advance(self._run.sweeps + 1)

    def change_setting(self, name: str, value: OptionValue) -> None:
        self._run.change_setting(name, value)

    def change_world(self, world: World) -> None:
        self._run.change_world(world)

    def change_policy(self, policy: Policy) -> None:
        self._run.change_policy(policy)

    def estimate(self) -> Floats:
        return self._run.plan.values.copy()

    def progress(self) -> tuple[Floats, tuple[int, ...]]:
        return self._run.plan.values, ()

    def frame(self, past: Past, opening: bool) -> Frame:
        run, stage, known = self._run, self._run.stage, self._run.knowledge()
        sweep, values = run.last_sweep, run.plan.values.copy()
        changed = np.flatnonzero(changes(sweep, values)).tolist() if sweep else []
        # Lighting up nearly every cell would only hide the values.
        is_few = len(changed) < stage.active.sum() / 2
        lit = [state for state in changed if stage.reachable[state]] if is_few else []
        return Frame(
            kind=EVALUATING if run.planner.predicts else SWEEPING,
            setup=run.setup,
            stage=stage,
            position=self.position,
            options=run.setup.options,
            known=known,
            past=past,
            account=SweepAccount(sweep, values, len(changed)),
            clocks={"Sweep": run.sweeps},
            episode=run.sweeps,
            is_opening=True,
            subject=int(stage.starts[0]),
            rule=run.planner.rule,
            aside=Aside("", glow=dict.fromkeys(lit, 0.5)),
            printed=run.file_state.printed,
        )

    def copy(self, trimmed: bool) -> Self:
        twin = copy(self)
        twin._run = self._run.copy()
        return twin
