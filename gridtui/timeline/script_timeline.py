"""The timeline of a script, whose steps may be yet to come, or too old to have been kept."""

from gridtui.engine.run import NEVER
from gridtui.engine.setup import Setup
from gridtui.scripts.faults import crash_in_words
from gridtui.timeline.frame import STEPS_ALOUD
from gridtui.timeline.recorded import Recorded
from gridtui.timeline.timeline import Journey, Timeline


class ScriptTimeline(Timeline):
    def __init__(self, setup: Setup) -> None:
        assert isinstance(setup.algorithm, Recorded)
        self.feed = setup.algorithm.feed
        super().__init__(setup, self.feed.script.seed, self.feed.tape_bytes // 4)

    @property
    def steps_ready(self) -> int:
        return self.feed.steps_ready

    def _reach(self, step: int) -> Journey:
        self.notice = ""
        if (first := self._checkpoints.first_step) and step < first + STEPS_ALOUD:
            step = first + STEPS_ALOUD
            self.notice = f"Steps before {step:,} are no longer kept. r runs the script again."
        if step >= NEVER:
            yield from self._follow_to_its_end()
            step = self.steps_ready
        if step > self.steps_ready:
            yield from self._hurry(step - STEPS_ALOUD, NEVER)
        while step > self.steps_ready and not self.feed.tape.end:
            self.feed.keep_ahead_of(self._head.step)
            self.feed.wait_for(step)
            yield
        yield from super()._reach(min(step, self.steps_ready))

    def _follow_to_its_end(self) -> Journey:
        """Or to where it hangs."""
        feed = self.feed
        while not feed.tape.end:
            yield from self._hurry(self.steps_ready - STEPS_ALOUD, NEVER)
            feed.keep_ahead_of(self._head.step)
            feed.wait_for(NEVER)
            if feed.tape.has_stalled and feed.is_reading:
                return
            yield

    def _hurry(self, step: int, episodes: int) -> Journey:
        for _ in super()._hurry(step, episodes):
            self._make_room()
            yield

    def _make_room(self) -> None:
        tape, checkpoints = self.feed.tape, self._checkpoints
        if tape.size > self.feed.tape_bytes:
            checkpoints.add(self._head)
        while tape.size > self.feed.tape_bytes and checkpoints.drop_first(
            self._head.step - 2 * STEPS_ALOUD
        ):
            tape.forget_before(checkpoints.first_step)

    def _show(self) -> None:
        self._make_room()
        self.frame = self._head.frame(self._head.step in self._openings)
        end = self.feed.tape.end
        if self.frame.position.settled and end and end.fault:
            self.fault = crash_in_words(self.feed.tape, self.feed.script)
