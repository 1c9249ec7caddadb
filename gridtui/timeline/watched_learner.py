"""A learner's run, as a timeline plays it."""

import time
from copy import copy
from typing import TYPE_CHECKING, Self

import numpy as np
from msgspec.structs import replace

from gridtui.arrays import Floats
from gridtui.engine.knowledge import rows_differ
from gridtui.engine.learner import Learner
from gridtui.engine.loop import TRAIL_LENGTH, Position
from gridtui.engine.runs import start_run
from gridtui.engine.setup import Setup
from gridtui.engine.speedup import Compiling, Speedup
from gridtui.exact import FEW_STATES, Policy, best_actions
from gridtui.judging import trace_path
from gridtui.learners import NONE, Aside, Update
from gridtui.learners.parts.notes import listening
from gridtui.settings import OptionValue
from gridtui.timeline.frame import (
    CONTROL_VIEWS,
    NO_GIVEN_POLICY,
    PREDICTION_VIEWS,
    STEPS_ALOUD,
    FirstGoal,
    Frame,
    LastEpisode,
    Past,
    RunKind,
)
from gridtui.timeline.narrator import narrate_learning
from gridtui.timeline.pace import learning_pace, predicting_pace
from gridtui.timeline.prediction_narrator import narrate_predicting
from gridtui.timeline.sizes import bytes_in
from gridtui.timeline.step_account import UNEXPLAINED, OpeningAccount, StepAccount
from gridtui.timeline.workings import PLAIN_WORKING, unexplained
from gridtui.worlds import World

if TYPE_CHECKING:
    from gridtui.timeline.inferred import Vetted

LEARNING = RunKind(
    step_name="step",
    episode_name="episode",
    views=CONTROL_VIEWS,
    charts=("steps", "return", "progress", "change", "distance", "cell"),
    before_charts="The chart begins when the first episode ends.",
    narrate=narrate_learning,
    pace=learning_pace,
    race_charts=("progress", "steps", "return", "distance"),
    refusals={"turn": NO_GIVEN_POLICY},
)
PREDICTING = replace(
    LEARNING,
    views=PREDICTION_VIEWS,
    charts=("error", "cell", "change", "return"),
    narrate=narrate_predicting,
    pace=predicting_pace,
    race_charts=("error", "cell"),
    has_path=False,
    refusals={},
)
GOAL_WATCH_EPISODES = 10_000  # until it has found a goal, a run pauses after each of these to look


class WatchedLearner:
    def __init__(self, setup: Setup, learner: Learner, seed: int, compiling: Compiling) -> None:
        self._run, self._seed = start_run(setup, learner, seed, keeps_printed=True), seed
        self._kind = PREDICTING if learner.predicts else LEARNING
        self._speedup = Speedup(learner, compiling)  # shared by all copies
        self._last_step: StepAccount | None = None
        self._last_updates: tuple[Update | None, ...] = ()  # by step, the newest first
        self._last_epsilon: float | None = None  # as the last step had it, before any decay
        self._first_goal: FirstGoal | None = None

    @property
    def position(self) -> Position:
        return self._run.position

    @property
    def _vetted(self) -> "Vetted | None":
        """A user's learner is probed, but not before it has made a step of its own."""
        if self._run.learner.is_built_in or not self.position.step:
            return None
        from gridtui.timeline.inferred import vetted

        return vetted(self._run.learner)

    @property
    def _rule(self) -> str:
        if self._run.learner.is_built_in:
            return self._run.learner.rule
        return self._vetted.rule if self._vetted else ""

    @property
    def size(self) -> int:
        return bytes_in((self._run.memory, self._run.record, self._run.file_state.contents))

    def hurry(self, step: int, episodes: int) -> None:
        began = time.perf_counter()
        if self._is_watching_for_goal:
            episodes = min(episodes, self.position.episodes + 1)
        self._run.advance(step, episodes, self._speedup.loop())
        self._speedup.hear(time.perf_counter() - began)
        self._last_step, self._last_updates = None, ()
        self._look_for_goal()

    @property
    def _is_watching_for_goal(self) -> bool:
        is_searching = self._kind.has_path and self._first_goal is None
        return is_searching and self.position.episodes < GOAL_WATCH_EPISODES

    def _look_for_goal(self) -> None:
        if self._is_watching_for_goal and self._run.taken:
            taken = self._run.taken
            if taken.move.ended and not taken.stage.hazards[taken.last_cell]:
                self._first_goal = FirstGoal(self.position.episodes, self.position.step)

    def step_aloud(self, action: int | None) -> None:
        """Interpreted, so that the learner's notes can be heard."""
        run, before = self._run, self._run.written.copy()
        values_before = run.values if run.learner.predicts or run.learner.state_values else None
        settings, was_held, self._last_epsilon = run.settings, run.held, run.settings.epsilon
        was_chosen = run.position.action != NONE  # as the last step's A′
        is_outdated = was_chosen and not self._is_next_move_greedy(before)
        with listening(run.learner.working) as notes:
            if action is None:
                run.advance(run.position.step + 1)
            else:
                run.drive(action)
        assert run.taken is not None

        changed = frozenset(np.flatnonzero(rows_differ(run.written, before)).tolist())
        states, actions = range(len(before)), range(before.shape[1]) if before.ndim > 1 else [NONE]
        updates = [one for one in notes.updates if one.state in states and one.action in actions]
        if was_held and not run.held:  # two updates may have reached an entry, and the last holds
            updates = list({one[:2]: one for one in updates}.values())
        is_misplaced = False
        can_compare = notes.is_whole and not np.isnan(before).any()
        if can_compare and (others := unexplained(updates, before, run.written)):
            effective = [update for update in updates if update.new != update.old]
            is_misplaced = bool(updates) and not effective
            updates = effective + others
        mistake, is_borne_out = "", True
        if self._vetted and not (was_held or run.held):
            own, mistake, _ = self._vetted.infer(run.taken, settings, before, run.written)
            updates = _with_its_own(own, updates) if own else updates
            is_borne_out = self._vetted.bears_out(own)
        reasons = notes.reasons or [UNEXPLAINED]
        reason = self._last_step.next_reason if was_chosen and self._last_step else reasons[0]
        next_state = run.taken.move.next_state
        self._last_step = StepAccount(
            taken=run.taken,
            reason=reason,
            is_outdated=is_outdated,
            next_reason=reasons[-1],
            next_values=np.array(before[next_state]),
            next_value=None if values_before is None else float(values_before[next_state]),
            updates=tuple(updates),
            is_explain_misplaced=is_misplaced,
            changed=changed,
            aside=self._aside(updates),
            was_driven=action is not None,
            is_held=run.held is not None,
            resumed=(was_held.state, was_held.action) if was_held and run.held else None,
            mistake=mistake,
            is_borne_out=is_borne_out,
        )
        told = self._last_step.most_telling(None) if updates else None
        self._last_updates = (told, *self._last_updates[: STEPS_ALOUD - 1])
        self._look_for_goal()

    def _aside(self, updates: list[Update]) -> Aside | None:
        run = self._run
        if not run.learner.aside:
            return None
        with run.file_state.looking():
            return run.learner.aside(run.memory, run.settings, updates)

    def _is_next_move_greedy(self, q: Floats) -> bool:
        state, action = self.position.state, self.position.action
        return q.ndim == 1 or bool(
            q[state, action] >= q[state, self._run.stage.offered[state]].max()
        )

    def change_setting(self, name: str, value: OptionValue) -> None:
        self._run.change_setting(name, value)
        if name == "epsilon":
            self._last_epsilon = None

    def change_world(self, world: World) -> None:
        self._run.change_world(world)

    def change_policy(self, policy: Policy) -> None:
        self._run.change_policy(policy)

    def estimate(self) -> Floats:
        return self._run.estimate

    def progress(self) -> tuple[Floats | None, tuple[int, ...]]:
        if not self._kind.has_path:
            return self._run.values, ()
        known, stage = self._run.knowledge(), self._run.stage
        greedy = best_actions(known.table, stage.offered)
        path = trace_path(stage, greedy, known.learned, most_states=FEW_STATES)
        return known.values, path.states if path.ending == "goal" else ()

    def frame(self, past: Past, opening: bool) -> Frame:
        run, position, vetted = self._run, self.position, self._vetted
        last_step = None if opening and position.is_between_episodes else self._last_step
        # The run keeps a record of one episode only, which is the last.
        last_episode = LastEpisode(int(run.record.steps[0]), float(run.record.discounted[0]))

        # The run has moved on to the next episode, but the screen shows how this one ended.
        episode, walked = position.episodes + 1, position.step - position.began
        agent = position.state
        if last_step and position.is_between_episodes:
            episode, walked = position.episodes, last_episode.steps
            agent = last_step.taken.last_cell

        options = run.setup.options
        if "epsilon" in options:
            epsilon = self._last_epsilon if last_step else None
            options = {**options, "epsilon": run.settings.epsilon if epsilon is None else epsilon}
        return Frame(
            kind=self._kind,
            setup=run.setup,
            stage=run.stage,
            position=position,
            options=options,
            known=run.knowledge(),
            past=past,
            account=last_step or OpeningAccount(run.setup.caveat),
            clocks={"Episode": episode, "Step": position.step},
            episode=episode,
            is_opening=last_step is None,
            subject=last_step.taken.move.state if last_step else agent,
            rule=self._rule,
            mistake=last_step.mistake if last_step else "",
            has_asides=bool(run.learner.aside or (vetted and vetted.reading.findings)),
            last_updates=tuple(update for update in self._last_updates if update),
            printed=run.file_state.printed,
            first_goal=self._first_goal,
            seed=self._seed,
            agent=agent,
            trail=self._trail(walked),
            next_action=position.action,
            visits=run.record.visits.copy(),
            last_episode=last_episode,
            aside=(last_step and last_step.aside) or Aside(""),
            was_driven=last_step is not None and last_step.was_driven,
        )

    def _trail(self, walked: int) -> tuple[int, ...]:
        recent_steps = self.position.step - 1 - np.arange(min(walked, TRAIL_LENGTH))
        return tuple(self._run.record.trail[recent_steps % TRAIL_LENGTH].tolist())

    def copy(self, trimmed: bool) -> Self:
        twin = copy(self)
        twin._run, twin._last_step, twin._last_updates = self._run.copy(trimmed), None, ()
        return twin


def _with_its_own(inferred: Update, updates: list[Update]) -> list[Update]:
    """The inferred working stands in where the learner has given none."""
    told = [one for one in updates if one[:2] == inferred[:2]]
    if any(one.working != PLAIN_WORKING for one in told):
        return updates
    return [inferred, *(one for one in updates if one not in told)]
