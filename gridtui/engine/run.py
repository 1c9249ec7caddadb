"""One learner in one world from one seed."""

import hashlib
from abc import ABC, abstractmethod
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from gridtui.engine.knowledge import Knowledge
from gridtui.engine.learner import Learner
from gridtui.engine.loop import (
    TRAIL_LENGTH,
    Loop,
    Position,
    Record,
    Stop,
    decayed_with_own,
    step_loop,
)
from gridtui.engine.setup import Setup
from gridtui.engine.stepping import draw_start, place_on_new_map
from gridtui.exact import Policy
from gridtui.learners import NONE, Floats, Move
from gridtui.learners.parts.episode import TRIMMED
from gridtui.settings import OptionValue
from gridtui.worlds import Stage, World

NEVER = 2**62
_NO_STATES, _NO_VALUES = np.zeros(0, int), np.zeros(0)


class Taken(NamedTuple):
    """A move, with what is needed to tell how it went."""

    move: Move
    outcome: int
    stage: Stage

    @property
    def last_cell(self) -> int:
        """Where it ended. Having left by an exit, the agent is shown on that."""
        return (
            self.move.state if self.move.next_state == self.stage.outside else self.move.next_state
        )


class Run(ABC):
    """It holds all that changes as a learner learns, and hands that to the step loop."""

    def __init__(
        self, setup: Setup, learner: Learner, seed: int, episodes_kept: int, keeps_printed: bool
    ) -> None:
        """Unless it has `episodes_kept` for curves, it records only the last.

        Unless it `keeps_printed`, what the learner prints goes to the usual streams.
        """
        self.setup, self.learner, self._keeps_printed = setup, learner, keeps_printed
        self._keeps_curves, self._episodes_kept = episodes_kept > 0, max(episodes_kept, 1)
        self._interpreted = step_loop(learner)
        self._first_settings = decayed_with_own(setup.settings)
        self.rng = np.random.Generator(np.random.SFC64(0))
        self.restart(seed)

    def restart(self, seed: int) -> None:
        """Begin again from another seed. Far cheaper than a new run, when there are thousands."""
        _reseed(self.rng, seed)
        self.phase = 0  # which of the world's maps it is in
        self.settings = self._first_settings
        stage = self.stage
        self.file_state = self.learner.new_state(seed, self._keeps_printed)
        with self.file_state.active():
            self.memory = self.learner.new_memory(stage.offered.copy(), self.settings, self.rng)
        self.first_table = np.array(self.memory[0])
        self.position = Position(int(draw_start(stage.starts, self.rng)))
        self.record = Record(
            steps=np.zeros(self._episodes_kept, int),
            returns=np.zeros(self._episodes_kept),
            discounted=np.zeros(self._episodes_kept),
            errors=np.zeros(self._episodes_kept),
            trail=np.zeros(TRAIL_LENGTH, int),
            visits=np.zeros(stage.offered.shape, int),
            left_off=np.zeros(stage.size),
            scored=_NO_STATES,
            truth=_NO_VALUES,
        )
        self._begin()
        self.taken: Taken | None = None
        self.held: Move | None = None  # a driven move whose update waits for A′

    @property
    def stage(self) -> Stage:
        """Looked up each time: a saved copy of a run must not keep an old map's tables alive."""
        return self.setup.world.stages[self.phase]

    def advance(
        self, until_step: int, until_episodes: int = NEVER, compiled: Loop | None = None
    ) -> None:
        """Go on until either count is reached, or the learner stops by itself."""
        # Values may diverge, which the screen and the reports tell better than a warning.
        with self.file_state.active(), np.errstate(all="ignore"):
            self._advance(until_step, until_episodes, compiled)

    def _advance(self, until_step: int, until_episodes: int, compiled: Loop | None) -> None:
        while self.position.step < until_step and self.position.episodes < until_episodes:
            if self.position.settled:
                return
            if self.held:
                state = self.position.state
                self._commit(self.learner.choose(self.memory, self.settings, state, self.rng))
            change = self.setup.world.next_change(self.position.step) or NEVER
            stop = Stop(min(until_step, change), until_episodes, holds_update=False)
            self._run(compiled or self._interpreted, stop)

    def drive(self, action: int) -> None:
        """Make one step, with the user in the place of `choose`."""
        with self.file_state.active(), np.errstate(all="ignore"):
            self._commit(action)
            self._run(self._interpreted, Stop(self.position.step + 1, NEVER, holds_update=True))

    def _commit(self, action: int) -> None:
        """Settle on the next move, and make the update that was waiting for it."""
        if self.held:
            move = self.held._replace(next_action=action)
            self.held = None
            self.learner.learn(self.memory, self.settings, move, self.rng)
        self.position = self.position._replace(action=int(action))

    def _run(self, loop: Loop, stop: Stop) -> None:
        stage = self.stage
        tables = stage.dynamics, self.memory, self.record, self.rng
        self.position, self.settings, move, outcome = loop(
            *tables, self.position, self.settings, self.setup.task_gamma, stop
        )
        self.taken = Taken(move, outcome, stage)
        if stop.holds_update and self.learner.looks_ahead and not (move.ended or move.cut):
            self.held = move
        if self.learner.check:
            self.learner.check(self.memory)
        if self.setup.world.phase_at(self.position.step) != self.phase:
            self.change_world(self.setup.world)

    def change_setting(self, name: str, value: OptionValue) -> None:
        self.setup = self.setup.with_option(name, value)
        self.settings = self.settings.changed({name: value})
        self.position = self.position._replace(settled=False)
        self._adapt()

    def change_policy(self, policy: Policy) -> None:
        self.setup = self.setup.with_policy(policy)
        self._adapt()

    def change_world(self, world: World) -> None:
        """Carry on in another world of the same size, with all that was learned."""
        position = self.position
        self.setup = self.setup._replace(world=world)
        self.phase = world.phase_at(position.step)
        stage = self.stage
        self._adapt()

        # The agent makes the move that it has chosen, wherever it still can.
        state = place_on_new_map(stage, position.state, position.is_between_episodes, self.rng)
        action = position.action
        if state != position.state:
            action, self.held = NONE, None
        elif action != NONE and not stage.offered[state, action]:
            action = NONE
        self.position = position._replace(state=state, action=action, settled=False)

    @abstractmethod
    def _begin(self) -> None:
        """Make a new memory ready."""

    @abstractmethod
    def _adapt(self) -> None:
        """Bring the memory up to date with the setup and the stage."""

    @property
    @abstractmethod
    def written(self) -> Floats:
        """The table that its updates change: Q, θ or V."""

    @property
    @abstractmethod
    def values(self) -> Floats | None:
        """V, where the learner has an estimate of it."""

    @property
    @abstractmethod
    def table(self) -> Floats:
        """[state, action]: what its moves are read from."""

    @property
    @abstractmethod
    def estimate(self) -> Floats:
        """A copy of what an episode's change is measured on."""

    @abstractmethod
    def knowledge(self) -> Knowledge: ...

    def copy(self, trimmed: bool = False) -> Self:
        """A `trimmed` copy is small, and good only for copying again."""
        twin = copy(self)
        memo = {TRIMMED: True} if trimmed else {}  # for `Episode.__deepcopy__`
        twin.file_state, held = self.file_state.copy_with(
            (self.memory, self.record, self.rng), memo
        )
        twin.memory, twin.record, twin.rng = held
        twin.taken = None
        return twin


def _reseed(rng: np.random.Generator, seed: int) -> None:
    """A hash gives each seed a stream of its own, ten times as fast as NumPy's seeding."""
    words = np.frombuffer(hashlib.sha256(b"%d" % seed).digest(), "<u8")
    rng.bit_generator.state = {
        "bit_generator": "SFC64",
        "state": {"state": words},
        "has_uint32": 0,
        "uinteger": 0,
    }
