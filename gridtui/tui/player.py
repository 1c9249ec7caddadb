"""Moves timelines on one clock: playing at a pace, stepping, and jumping."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence

from gridtui.engine import compiler
from gridtui.engine.learner import Learner
from gridtui.errors import InputError
from gridtui.timeline import Edit, Frame, Steer, Timeline, Tune
from gridtui.timeline.timeline import Journey, finish
from gridtui.tui.limits import Limits
from gridtui.tui.pace import automatic_speed, next_speed
from gridtui.tui.request import Speed

BURST_SECONDS = 0.008  # of learning between chances to answer a key
KEY_SECONDS = 0.025  # a key's own work is done at once, if it takes no longer
LONG_SECONDS = 0.25  # beyond this, a jump shows its progress and is worth compiling for
MOST_WAITING = 2000  # moves queued behind a long jump


class Player:
    def __init__(
        self, lanes: Sequence[Timeline], limits: Limits, speed: Speed, playing: bool
    ) -> None:
        self.limits, self.playing = limits, playing
        self.notice = ""
        self._speed = None if speed == "auto" else math.inf if speed == "max" else speed
        self._journeys: deque[Journey] = deque()
        self._began = 0.0  # when the first of the journeys did
        self._aim: int | None = None  # the episode that a jump is heading for
        self._owed = self._strain = 0.0
        self._stride = 16
        self.load(lanes)

    def load(self, lanes: Sequence[Timeline]) -> None:
        self.lanes = lanes
        self.frames: Sequence[Frame] = [lane.frame for lane in lanes]  # all of the same moment

    @property
    def step(self) -> int:
        return max(frame.step for frame in self.frames)

    @property
    def speed(self) -> float:
        return min(self._speed or automatic_speed(self.frames[0]), self.limits.top_speed)

    @property
    def speed_name(self) -> str:
        if self._speed is None:
            return "auto"
        return "max" if math.isinf(self.speed) else f"{self.speed:,g}/s"

    @property
    def is_jumping(self) -> bool:
        return bool(self._journeys)

    @property
    def progress(self) -> tuple[int, int | None] | None:
        """During a long jump: the episode reached, and the one aimed for, if known."""
        if self._journeys and time.monotonic() - self._began > LONG_SECONDS:
            return self._still_going[0].reached.episodes + 1, self._aim
        return None

    @property
    def _still_going(self) -> Sequence[Timeline]:
        """The lanes that keep the clock. One that has stopped by itself no longer does."""
        return [lane for lane in self.lanes if not lane.reached.settled] or self.lanes

    def toggle_play(self) -> None:
        was_long = self.progress is not None
        self.settle()
        self.playing = not self.playing and not was_long
        self._owed = 0

    def change_speed(self, by: int) -> None:
        self._speed = min(next_speed(self.speed, by), self.limits.top_speed)

    def step_by(self, steps: int) -> None:
        self._set_out(lambda lane: lane.to_step(self.step + steps))

    def finish_episode(self) -> None:
        self._set_out(lambda lane: lane.to_episode_end(lane.frame.position.episodes + 1))

    def skip_episode(self, by: int) -> None:
        def journey(lane: Timeline) -> Journey:
            frame = lane.frame
            is_under_way = frame.told is not None  # going back then means to its start
            return lane.to_episode_start(frame.episode + by + (by < 0 and is_under_way))

        self._set_out(journey)

    def go_to_episode(self, episode: int) -> None:
        def journey(lane: Timeline) -> Journey:
            self._aim, origin = episode, lane.frame.step
            yield from lane.to_episode_start(episode)
            if lane.reached.episodes < episode - 1 and not lane.fault:
                self.notice = (
                    f"There is no episode {episode:,}: it stops after {lane.reached.episodes:,}."
                )
                yield from lane.to_step(origin)

        self._set_out(journey)

    def intervene(self, deed: Tune | Edit | Steer) -> None:
        self.settle()
        (lane,) = self.lanes
        if len(lane.script) >= self.limits.most_interventions:
            raise InputError(
                "This run has had all the changes that a visitor may make. Restart it."
            )
        lane.intervene(deed)
        self._arrive()

    def finish_short_jumps(self) -> None:
        while self._journeys and self.progress is None:
            self._travel(KEY_SECONDS)

    def settle(self) -> None:
        """Let a short jump arrive. Stop a long one where it has got to."""
        self.finish_short_jumps()
        if self._journeys:
            self._journeys.clear()
            # In a race, the lane that lags is where all can be at once without more work.
            step = min(lane.reached.step for lane in self._still_going)
            for lane in self.lanes:
                finish(lane.to_step(step))
            self._arrive()

    def tick(self, elapsed: float) -> bool:
        """Do a burst of work. Returns whether more is waiting."""
        if self._journeys:
            self._travel(BURST_SECONDS)
            if self.progress:
                self._compile()
                if time.monotonic() - self._began > self.limits.longest_jump:
                    self.settle()
            return self.is_jumping
        if not self.playing:
            return False

        speed = min(self.speed, 1e12)
        self._owed = min(self._owed + speed * elapsed, 1 + speed / 4)
        if steps := int(min(self._owed, self._stride)):
            self._owed -= steps
            is_strained = self._play(steps) < 2 * speed
            self._strain = self._strain + elapsed if is_strained else 0
            if self._strain > LONG_SECONDS:
                self._compile()
        return self.playing and self._owed >= 1

    def _play(self, steps: int) -> float:
        """Returns steps per second of CPU, which a busy host does not lower."""
        began, goal = time.thread_time(), self.step + steps
        for lane in self.lanes:
            finish(lane.to_step(goal))
        self._arrive()
        pace = steps / max(time.thread_time() - began, 1e-4)
        # A frame of a large world takes a while to make, so its bursts must be longer.
        burst = BURST_SECONDS * (1 + len(self.frames[0].q) / 8000)
        if steps == self._stride:
            self._stride = max(min(int(pace * burst), 4 * steps), 4)
        return pace

    def _set_out(self, lead: Callable[[Timeline], Journey]) -> None:
        """Queue a move of the first lane still going, which the others then follow."""

        def journey() -> Journey:
            first = self._still_going[0]
            yield from lead(first)
            for lane in self.lanes:
                if lane is not first:
                    yield from lane.to_step(first.frame.step)
            self._arrive()

        if len(self._journeys) >= MOST_WAITING:
            self.settle()
        if not self._journeys:
            self._began, self._aim = time.monotonic(), None
        self._journeys.append(journey())
        self._travel(KEY_SECONDS if len(self._journeys) == 1 else 0)

    def _travel(self, seconds: float) -> None:
        until = time.perf_counter() + seconds
        while self._journeys and time.perf_counter() < until:
            if next(self._journeys[0], self) is self:
                self._journeys.popleft()
                self._began, self._aim = time.monotonic(), None

    def _arrive(self) -> None:
        self.load(self.lanes)
        if any(lane.fault for lane in self.lanes) or all(f.position.settled for f in self.frames):
            self.playing = False

    def _compile(self) -> None:
        for lane in self.lanes if self.limits.trusted else ():
            if isinstance(lane.setup.algorithm, Learner):
                compiler.request(lane.setup.algorithm)
