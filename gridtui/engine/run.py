"""One learner in one world from one seed."""

import hashlib
from copy import copy, deepcopy
from typing import NamedTuple, Self

import numpy as np

from gridtui.engine.learner import Learner
from gridtui.engine.loop import (
    TRAIL,
    Limits,
    Loop,
    Position,
    Record,
    decayed,
    draw_start,
    step_loop,
)
from gridtui.engine.setup import Setup
from gridtui.exact import best_values
from gridtui.learners import Floats, Move
from gridtui.learners.parts.memory import NONE
from gridtui.settings import Value
from gridtui.worlds import Stage, World

NEVER = 2**62


class Taken(NamedTuple):
    """A move, with what is needed to tell how it went."""

    move: Move
    luck: int
    stage: Stage


class Run:
    def __init__(self, setup: Setup, learner: Learner, seed: int, episodes_kept: int = 1) -> None:
        self.setup, self.learner, self._episodes_kept = setup, learner, episodes_kept
        self._interpreted, self._first_settings = step_loop(learner), decayed(setup.settings)
        self.rng = np.random.Generator(np.random.SFC64(0))
        self.restart(seed)

    def restart(self, seed: int) -> None:
        """Begin again from another seed. Far cheaper than a new run, when there are thousands."""
        _reseed(self.rng, seed)
        self.stage, self.settings = self.setup.world.stages[0], self._first_settings
        self.memory = self.learner.new_memory(self.stage.offered.copy(), self.settings, self.rng)
        start = int(draw_start(self.stage.starts, self.rng))
        self.position = Position(0, 0, 0, start, NONE, 0.0, 0.0, 0, False)
        self.record = Record(
            steps=np.zeros(self._episodes_kept, int),
            returns=np.zeros(self._episodes_kept),
            trail=np.zeros(TRAIL, int),
            visits=np.zeros(self.stage.offered.shape, int),
        )
        self.taken: Taken | None = None
        self.held: Move | None = None  # a driven move whose update waits for A′

    def advance(self, step: int, episodes: int = NEVER, compiled: Loop | None = None) -> None:
        """Go on until either count is reached, or the learner stops by itself."""
        while self.position.step < step and self.position.episodes < episodes:
            if self.position.settled:
                return
            if self.held:
                state = self.position.state
                self._commit(self.learner.choose(self.memory, self.settings, state, self.rng))
            change = self.setup.world.next_change(self.position.step) or NEVER
            self._run(compiled or self._interpreted, Limits(min(step, change), episodes, False))

    def drive(self, action: int) -> None:
        """Make one step, with the user in the place of `choose`."""
        self._commit(action)
        self._run(self._interpreted, Limits(self.position.step + 1, NEVER, True))

    def _commit(self, action: int) -> None:
        if self.held:
            move, self.held = self.held._replace(next_action=action), None
            self.learner.learn(self.memory, self.settings, move, self.rng)
        self.position = self.position._replace(action=int(action))

    def _run(self, loop: Loop, limits: Limits) -> None:
        world, memory = self.stage.dynamics, self.memory
        self.position, self.settings, move, luck = loop(
            world, memory, self.record, self.rng, self.position, self.settings, limits
        )
        self.taken = Taken(move, luck, self.stage)
        if limits.hold_update and self.learner.looks_ahead and not (move.ended or move.cut):
            self.held = move
        if not self.learner.is_built_in and not np.isfinite(memory.q).all():
            from gridtui.engine.own_learner import blame

            fault = ArithmeticError("the table holds a value that is not finite")
            raise blame(self.learner.name, self.learner.learn, fault)
        if self.setup.world.stage_at(self.position.step) is not self.stage:
            self.change_world(self.setup.world)

    def change_setting(self, name: str, value: Value) -> None:
        self.setup = self.setup._replace(values={**self.setup.values, name: value})
        self.settings = self.settings.changed({name: value})
        self.position = self.position._replace(settled=False)

    def change_world(self, world: World) -> None:
        """Carry on in another world of the same size, with all that was learned."""
        self.setup = self.setup._replace(world=world)
        self.stage = world.stage_at(self.position.step)
        self.memory.offered[:] = self.stage.offered
        state = self.position.state
        if not self.stage.active[state] or self.position.began == self.position.step:
            stays = self.stage.active[state] and state in self.stage.starts
            state, self.held = (
                state if stays else int(draw_start(self.stage.starts, self.rng)),
                None,
            )
        self.position = self.position._replace(state=state, action=NONE, settled=False)

    @property
    def q(self) -> Floats:
        """The table that greedy moves are read from."""
        return np.asarray(self.memory.q)

    @property
    def policy(self) -> Floats | None:
        """π, where the learner learns it directly."""
        return self.learner.policy(self.memory) if self.learner.policy else None

    @property
    def values(self) -> Floats | None:
        """V, where the learner has an estimate of it."""
        if self.learner.state_values:
            return self.learner.state_values(self.memory) * self.stage.active
        if self.learner.policy:
            return None
        return best_values(self.q, self.stage.offered) * self.stage.active

    @property
    def table(self) -> Floats:
        """What to show by state and action: π where it is learned directly, and otherwise Q."""
        policy = self.policy
        return self.q if policy is None else policy

    @property
    def estimate(self) -> Floats:
        """A copy of what an episode's change is measured on: likewise π, and otherwise V."""
        policy = self.policy
        return np.array(self.values if policy is None else policy)

    def copy(self) -> Self:
        twin = copy(self)
        twin.memory, twin.record, twin.rng = deepcopy((self.memory, self.record, self.rng))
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
