"""Rewind is replay: a run is its seed plus the user's interventions."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import zip_longest
from typing import Self

from msgspec.structs import replace

from gridtui.engine.loop import Position
from gridtui.engine.run import NEVER
from gridtui.engine.setup import Setup
from gridtui.engine.speedup import Compiling
from gridtui.engine.stride import Stride
from gridtui.errors import InputError, LearnerError
from gridtui.exact import Policy
from gridtui.timeline.checkpoints import Checkpoints
from gridtui.timeline.frame import STEPS_ALOUD, Frame
from gridtui.timeline.playhead import Playhead
from gridtui.timeline.script import EDIT, Edit, Follow, Intervention, Scripted, Steer
from gridtui.timeline.watched import watch
from gridtui.worlds import World

SLICE_SECONDS = 0.002  # of work between chances to answer a key
CHECKPOINT_SECONDS = 0.006  # of work between checkpoints, and so the cost of a step back
WORK_PER_COPY = 4  # at the least, in seconds of each
CHECKPOINT_BYTES = 40 * 2**20
MOMENTS_REMEMBERED = 10_000

# A journey does its work a slice at a time, so that its caller can stay responsive.
Journey = Iterator[None]
IsEarlyEnough = Callable[[Position], bool]


def finish(journey: Journey) -> None:
    for _ in journey:
        pass


def _by_step(step: int) -> IsEarlyEnough:
    return lambda position: position.step <= step


class Timeline:
    """Shows any moment of one run, as its `frame`. It goes back by replaying from a checkpoint."""

    frame: Frame

    def __init__(
        self,
        setup: Setup,
        seed: int,
        checkpoint_bytes: int = CHECKPOINT_BYTES,
        compiling: Compiling = "never",
    ) -> None:
        self.setup, self.seed = setup, seed
        self.fault = ""  # why the user's own learner stopped, if it did
        self.notice = ""  # of a moment that cannot be shown
        self.replays_differ = False
        self._head = Playhead(watch(setup, seed, compiling), setup.world.stages[0].size)
        self._checkpoints = Checkpoints(self._head, checkpoint_bytes)
        self._stride = Stride(SLICE_SECONDS)
        self._unsaved_seconds = 0.0
        self._openings: set[int] = set()  # steps last seen as an episode's start, not an end
        self._fingerprints: dict[int, int] = {}
        self._show()

    @property
    def reached(self) -> Position:
        """How far a journey has got."""
        return self._head.position

    @property
    def steps_ready(self) -> int:
        """How far it can go without waiting."""
        return NEVER

    @property
    def script(self) -> tuple[Scripted, ...]:
        """All interventions, those after the moment shown included."""
        return self._head.script

    @property
    def latest_world(self) -> World:
        for entry in reversed(self.script):
            if isinstance(entry.intervention, Edit):
                return entry.intervention.world
        return self.setup.world

    @property
    def latest_policy(self) -> Policy | None:
        turns = (one for _, _, one in reversed(self.script) if isinstance(one, Follow))
        return next((turn.policy for turn in turns), self.setup.policy)

    @property
    def next_edit(self) -> int | None:
        """If the moment shown is before an edit or a turn: the step at which that was made."""
        to_come = self.script[len(self.frame.past.script) :]
        return next((step for step, _, one in to_come if isinstance(one, Edit | Follow)), None)

    def to_step(self, step: int) -> Journey:
        if step > self.frame.step:
            self._openings.discard(step)
        return self._guarded(self._reach(max(step, 0)))

    def to_moment_of(self, frame: Frame) -> Journey:
        """Another run's. If an episode of both has just ended, they show the same side of that."""
        return self.to_moment(frame.step, frame.is_opening)

    def to_moment(self, step: int, is_opening: bool) -> Journey:
        """If an episode ends with that step, `is_opening` shows the next one's start instead."""
        if is_opening:
            self._openings.add(step)
        else:
            self._openings.discard(step)
        return self._guarded(self._reach(step))

    def to_episode_end(self, episode: int) -> Journey:
        return self._guarded(self._reach_boundary(episode, opening=False))

    def to_episode_start(self, episode: int) -> Journey:
        finished = max(episode - self.frame.kind.first_episode, 0)
        return self._guarded(self._reach_boundary(finished, opening=True))

    def intervene(self, intervention: Intervention) -> None:
        """Act at the moment shown. Whatever came after it gives way to a new future.

        Edits and turned arrows are the user's drawing, and are not lost with it: they are made now.
        """
        step, drawing = self.reached.step, self.latest_world
        match intervention:
            case Edit():
                self._begin_new_future(*intervention)
            case Steer(action):
                if self.reached.settled:
                    raise InputError("It has stopped by itself. Go back or restart, to drive it.")
                if not self._is_on_offer(action, drawing):
                    raise InputError("That move is not on offer here.")
                self._begin_new_future(drawing)
                if self._is_on_offer(action, drawing):  # the drawing may have moved the agent
                    self._head.record(intervention)
                    step += 1
            case _:
                self._begin_new_future(drawing)
                self._head.record(intervention)
        finish(self.to_step(step))

    def branch(self, frame: Frame) -> Self:
        """A run of its own from a moment that this one has shown, with no intervention to come."""
        script = frame.past.script
        pairs = zip_longest(script, self.script)
        unshared = next((pair for pair in pairs if pair[0] != pair[1]), ())
        parting = min([frame.step, *(entry.step for entry in unshared if entry)])
        twin = copy(self)
        twin._checkpoints = self._checkpoints.branch(script, parting)
        twin._stride, twin._openings, twin._fingerprints = copy(self._stride), set(), {}
        twin._restore(_by_step(frame.step - STEPS_ALOUD))
        finish(twin.to_moment_of(frame))
        return twin

    def _is_on_offer(self, action: int, world: World) -> bool:
        return bool(world.stage_at(self.reached.step).offered[self.reached.state, action])

    def _begin_new_future(self, world: World, name: str = EDIT) -> None:
        now, policy = self._head.step, self.latest_policy
        self._head.forget_future()
        self._checkpoints.forget_from(now)
        self._openings = {step for step in self._openings if step <= now}
        self._fingerprints = {step: one for step, one in self._fingerprints.items() if step < now}
        if self.latest_world is not world:
            self._head.record(Edit(world, name))
        if policy and self.latest_policy != policy:
            self._head.record(Follow(policy))

    def _guarded(self, journey: Journey) -> Journey:
        self.fault = ""
        try:
            yield from journey
        except LearnerError as error:
            self.fault = str(error)
            # The run broke off in mid-step. Show the last whole step; or, if replaying fails
            # too, the one that was on screen; or else the beginning.
            for step in (self._head.step, self.frame.step, 0):
                self._restore(_by_step(step - STEPS_ALOUD))
                with suppress(LearnerError):
                    yield from self._reach(step)
                    break
            if error.printed:  # what it printed on its way to the fault is what explains that
                self.frame = replace(self.frame, printed=error.printed)

    def _reach_boundary(self, episodes: int, opening: bool) -> Journey:
        step = self._head.step_after(episodes)
        if step is None:
            self._get_before(lambda position: position.episodes < episodes)
            yield from self._hurry(NEVER, episodes)
            step = self._head.step
            opening = opening and self.reached.episodes == episodes
        if len(self._openings) > MOMENTS_REMEMBERED:
            self._openings.clear()
        if opening:
            self._openings.add(step)
        else:
            self._openings.discard(step)
        yield from self._reach(step)

    def _reach(self, step: int) -> Journey:
        """Hurry to just before the step, and make the last few aloud, so that they can be told."""
        quiet_until = max(step - STEPS_ALOUD, 0)
        is_near = quiet_until <= self._head.step or self.reached.settled
        can_walk_there = self._head.is_explained and is_near and self._head.step <= step
        if not can_walk_there:
            self._get_before(_by_step(quiet_until))
            yield from self._hurry(quiet_until, NEVER)
            if self.reached.settled:  # on the way: show its last step instead
                yield from self._reach(self._head.step)
                return
        while self._head.step < step and not self.reached.settled:
            self._timed(self._head.step_aloud)
        self._show()

    def _get_before(self, is_early_enough: IsEarlyEnough) -> None:
        """Go to a checkpoint, unless the playhead is nearer."""
        saved = self._checkpoints.latest(is_early_enough)
        if not is_early_enough(self.reached) or self._head.step < saved.step:
            self._restore(is_early_enough)

    def _restore(self, is_early_enough: IsEarlyEnough) -> None:
        self._head = self._checkpoints.latest(is_early_enough).copy()
        self._head.apply_due()
        self._unsaved_seconds = 0

    def _hurry(self, step: int, episodes: int) -> Journey:
        head = self._head
        while head.step < step and head.position.episodes < episodes and not head.position.settled:
            first_step = head.step
            last_step = min(step, first_step + self._stride.steps)
            spent = self._timed(partial(head.hurry, last_step, episodes))
            self._stride.adjust(head.step - first_step, spent)
            yield

    def _timed(self, work: Callable[[], None]) -> float:
        """Do the work, and save a checkpoint once there has been enough of it."""
        began = time.perf_counter()
        work()
        spent = time.perf_counter() - began
        self._unsaved_seconds += spent
        if self._unsaved_seconds > CHECKPOINT_SECONDS:
            self._checkpoints.add(self._head)
            # Where copying is slow, wait longer, so that it never takes most of the time.
            copying = time.perf_counter() - began - spent
            extra_wait = WORK_PER_COPY * copying if copying > SLICE_SECONDS else 0
            self._unsaved_seconds = -extra_wait
        return spent

    def _show(self) -> None:
        opening = self._head.step in self._openings
        self.frame = self._head.frame(opening)
        if not self.setup.algorithm.is_built_in and self._has_replayed_differently():
            self.replays_differ = True
            self._begin_new_future(self.latest_world)
            self.frame = self._head.frame(opening)

    def _has_replayed_differently(self) -> bool:
        """A user's learner may keep state that a checkpoint cannot see."""
        fingerprint = hash((self.frame.known.written.tobytes(), self.reached.state))
        earlier = self._fingerprints.setdefault(self._head.step, fingerprint)
        if len(self._fingerprints) > MOMENTS_REMEMBERED:
            del self._fingerprints[next(iter(self._fingerprints))]
        return earlier != fingerprint
