"""Moves timelines together: playing at a pace, stepping, and jumping."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from gridtui.draw.state import Jump, Transport
from gridtui.engine import compiler
from gridtui.engine.run import NEVER
from gridtui.engine.stride import Stride
from gridtui.errors import InputError
from gridtui.timeline import Frame, Intervention, Timeline
from gridtui.timeline.timeline import Journey, finish
from gridtui.tui.allowance import Allowance
from gridtui.tui.request import Speed
from gridtui.tui.speeds import NAMED_SPEEDS, next_speed

BURST_SECONDS = 0.008  # of learning between chances to answer a key
STATES_PER_BURST = 8000  # a frame of a large world takes a while to make, so its bursts are longer
KEY_SECONDS = 0.025  # a key's own work is done at once, if it takes no longer
LONG_SECONDS = 0.25  # beyond this, a jump shows its progress
MOST_WAITING = 2000  # moves queued behind a long jump
REPLAYS_DIFFER = (
    "The replay came out differently. Your learner depends on something that cannot be "
    "copied, such as the time, a file or a generator."
)


class Player:
    """Its `lanes` are one timeline, or in a race several.

    A key's move through time joins a queue of `Journey`s, which are worked off a slice at a time.
    """

    def __init__(
        self, lanes: Sequence[Timeline], allowance: Allowance, speed: Speed, playing: bool
    ) -> None:
        self.allowance, self._playing = allowance, playing
        self.set_speed(speed)
        self._notice = ""
        self._journeys: deque[Journey] = deque()
        self._began = 0.0  # when the first of the journeys did
        self._aim: int | None = None  # the episode that a jump is heading for
        self._owed = 0.0  # steps that the clock has asked for, and that are not yet made
        self._last_step = NEVER  # at which playing stops
        self.load(lanes)

    def load(self, lanes: Sequence[Timeline]) -> None:
        self.lanes = lanes
        self._has_run_out = False  # it was playing, until there was nothing left to do
        self.frames: Sequence[Frame] = [lane.frame for lane in lanes]  # all of the same moment
        states = self.frames[0].stage.size
        self._stride = Stride(BURST_SECONDS * (1 + states / STATES_PER_BURST), fewest=4)

    @property
    def playing(self) -> bool:
        return self._playing

    @property
    def step(self) -> int:
        return max(frame.step for frame in self.frames)

    @property
    def speed(self) -> float:
        return min(self._chosen_speed or self.frames[0].pace, self.allowance.top_speed)

    @property
    def is_jumping(self) -> bool:
        return bool(self._journeys)

    @property
    def long_jump(self) -> Jump | None:
        if self._journeys and time.monotonic() - self._began > LONG_SECONDS:
            kind, finished = self.frames[0].kind, self._still_going[0].reached.episodes
            return Jump(kind.episode_name, finished + kind.first_episode, self._aim)
        return None

    @property
    def transport(self) -> Transport:
        return Transport(self._playing, self.speed, self.long_jump)

    @property
    def alarm(self) -> str:
        faults = [words for lane in self.lanes for words in (lane.fault, lane.notice) if words]
        if any(lane.replays_differ for lane in self.lanes):
            faults.append(REPLAYS_DIFFER)
        return self._notice or next(iter(faults), "")

    @property
    def _still_going(self) -> Sequence[Timeline]:
        """The lanes that keep the clock. One that has stopped by itself no longer does."""
        return [lane for lane in self.lanes if not lane.reached.settled] or self.lanes

    def clear_notice(self) -> None:
        self._notice = ""

    def play(self) -> None:
        self._playing, self._owed = True, 0

    def play_between(self, first_step: int, last_step: int) -> None:
        self._last_step = last_step
        for lane in self.lanes:
            finish(lane.to_moment(first_step, is_opening=True))
        self._take_frames()
        self.play()

    @property
    def has_arrived(self) -> bool:
        return self.step >= self._last_step

    def pause(self) -> None:
        self._playing = self._has_run_out = False

    def toggle_play(self) -> None:
        """During a long jump, this only stops it."""
        should_play = not (self._playing or self.long_jump)
        self.end_jumps()
        if should_play:
            self.play()
        else:
            self.pause()

    def set_speed(self, speed: Speed) -> None:
        self._chosen_speed = NAMED_SPEEDS[speed] if isinstance(speed, str) else speed

    def change_speed(self, by: int) -> None:
        self._chosen_speed = min(next_speed(self.speed, by), self.allowance.top_speed)

    def step_by(self, steps: int) -> None:
        self._queue(lambda lane: lane.to_step(self.step + steps))

    def go_to_step(self, step: int) -> None:
        self._queue(lambda lane: lane.to_step(step))

    def open_at(self, episode: int | None, step: int | None) -> None:
        if episode:
            self.go_to_episode(episode)
        if step:
            self.go_to_step(step)

    def finish_episode(self) -> None:
        self._queue(lambda lane: lane.to_episode_end(lane.frame.position.episodes + 1))

    def skip_episode(self, by: int) -> None:
        def journey(lane: Timeline) -> Journey:
            frame = lane.frame
            if by < 0 and not frame.is_opening:  # the first press goes to this episode's start
                return lane.to_episode_start(frame.episode)
            return lane.to_episode_start(frame.episode + by)

        self._queue(journey)

    def go_to_episode(self, episode: int) -> None:
        def journey(lane: Timeline) -> Journey:
            self._aim, origin = episode, lane.frame.step
            yield from lane.to_episode_start(episode)
            kind, finished = lane.frame.kind, lane.reached.episodes
            if finished + kind.first_episode < episode and not lane.fault:
                asked_for = f"{kind.episode_name} {episode:,}"
                self._notice = f"There is no {asked_for}: it stops after {finished:,}."
                yield from lane.to_step(origin)

        self._queue(journey)

    def intervene(self, intervention: Intervention) -> None:
        self.end_jumps()
        (lane,) = self.lanes
        if self.is_full(lane):
            raise InputError(
                "This run has had all the changes that a visitor may make. Restart it."
            )
        lane.intervene(intervention)
        if self._has_run_out:  # a planner has work again
            self.play()
        self._take_frames()

    def is_full(self, lane: Timeline) -> bool:
        return len(lane.script) >= self.allowance.most_interventions

    def finish_jumps(self) -> None:
        while self._journeys:
            self._work_for(BURST_SECONDS)
            compiler.give_way()

    def finish_short_jumps(self) -> None:
        while self._journeys and not self.long_jump:
            self._work_for(KEY_SECONDS)

    def end_jumps(self) -> None:
        """Let a short jump arrive. Stop a long one where it has got to."""
        self.finish_short_jumps()
        if self._journeys:
            self._journeys.clear()
            # In a race, the lane that lags is where all can be at once without more work.
            self._go_at_once(min(lane.reached.step for lane in self._still_going))

    def tick(self, elapsed: float) -> bool:
        """Do a burst of work. Returns whether more is waiting."""
        if self._journeys:
            self._work_for(BURST_SECONDS)
            if self._journeys and time.monotonic() - self._began > self.allowance.longest_jump:
                self.end_jumps()
            return self.is_jumping
        if not self._playing:
            return False

        speed = min(self.speed, 1e12)  # inf × 0 would be nan
        self._owed = min(self._owed + speed * elapsed, 1 + speed / 4)
        ready = min(self._last_step, *(lane.steps_ready for lane in self.lanes)) - self.step
        self._owed = min(self._owed, max(ready, 0) + 0.99)  # a script may be slower than the pace
        if steps := int(min(self._owed, self._stride.steps)):
            self._owed -= steps
            began = time.thread_time()  # CPU time, which a busy host does not stretch
            self._go_at_once(self.step + steps)
            self._stride.adjust(steps, time.thread_time() - began)
        elif self._still_going[0].reached.settled:  # a script has ended, after its last step
            self._go_at_once(self.step)
        return self._playing and self._owed >= 1

    def _go_at_once(self, step: int) -> None:
        for lane in self.lanes:
            finish(lane.to_step(step))
        self._take_frames()

    def _queue(self, lead: Callable[[Timeline], Journey]) -> None:
        """Queue a move of the first lane still going, which the others then follow."""

        def journey() -> Journey:
            first = self._still_going[0]
            yield from lead(first)
            for lane in self.lanes:
                if lane is not first:
                    yield from lane.to_moment_of(first.frame)
            self._take_frames()

        if len(self._journeys) >= MOST_WAITING:
            self.end_jumps()
        self._journeys.append(journey())
        if len(self._journeys) == 1:
            self._start_the_clock()
            self._work_for(KEY_SECONDS)

    def _work_for(self, seconds: float) -> None:
        until = time.perf_counter() + seconds
        while self._journeys and time.perf_counter() < until:
            try:
                next(self._journeys[0])
            except StopIteration:
                self._journeys.popleft()
                self._start_the_clock()

    def _start_the_clock(self) -> None:
        self._began, self._aim = time.monotonic(), None

    def _take_frames(self) -> None:
        self.frames = [lane.frame for lane in self.lanes]
        has_stopped = all(frame.position.settled for frame in self.frames)
        if has_stopped or self.has_arrived or any(lane.fault for lane in self.lanes):
            has_run_out = has_stopped and (self._playing or self._has_run_out)
            self.pause()
            self._has_run_out = has_run_out
