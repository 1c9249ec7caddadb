"""A session in which a script is watched."""

from msgspec.structs import replace

from gridtui.draw.state import ViewState
from gridtui.engine.setup import Setup
from gridtui.errors import InputError
from gridtui.scripts.faults import crash_in_words, place_of
from gridtui.scripts.feed import Feed
from gridtui.timeline import Timeline
from gridtui.timeline.frame import STEPS_ALOUD
from gridtui.timeline.recorded import Recorded, is_outdated, setup_of
from gridtui.timeline.script_timeline import ScriptTimeline
from gridtui.timeline.timeline import finish
from gridtui.tui.request import Request
from gridtui.tui.session import Session
from gridtui.worlds import World


class ScriptSession(Session):
    def __init__(self, request: Request) -> None:
        (script,) = request.algorithms
        assert isinstance(script, Recorded)
        self.feed, self._insight = script.feed, script.feed.insight
        self._starting: Feed | None = None  # after a restart, until it has something to show
        self._refusal = ""  # of the last restart
        self._has_told_of_tables = False
        super().__init__(request)

    def _first_timeline(self, world: World) -> Timeline:
        return self.timeline_of(setup_of(self.feed))

    def timeline_of(self, setup: Setup, seed: int | None = None) -> Timeline:
        return ScriptTimeline(setup)

    @property
    def is_working(self) -> bool:
        is_behind = self._insight is not self.feed.insight or self._starting is not None
        return super().is_working or self.feed.is_reading or is_behind

    def keep_up(self) -> None:
        if self._starting and self._starting.is_ready.is_set():
            self._take_up_anew(self._starting)
        if self._insight is not self.feed.insight and not self.player.is_jumping:
            self._insight, timeline = self.feed.insight, self.timeline
            if is_outdated(timeline.setup) and self.feed.tape.has_its_start:
                timeline = self.timeline_of(setup_of(self.feed))
            finish(timeline.to_moment_of(self.frame))
            self._show(timeline)

    def restart(self, new_seed: bool) -> None:
        script = (self._starting or self.feed).script
        if self._starting:
            self._starting.close()
        self.player.end_jumps()
        self._starting = Feed(script._replace(seed=script.seed + new_seed))

    def _take_up_anew(self, feed: Feed) -> None:
        self._starting, self._refusal = None, feed.refusal
        if feed.refusal:
            feed.close()
            return
        self.feed.close()
        self.feed, self._insight = feed, feed.insight
        self.open(feed.tape.venue.world if feed.tape.venue else self.world)

    def dismiss_notes(self) -> None:
        self._refusal, self._has_told_of_tables = "", bool(self._several_tables)
        self.timeline.notice = ""

    def step_of_trouble(self) -> int:
        """Its first mistake, or else its crash."""
        assert self._insight
        tape = self.feed.tape
        if findings := self._insight.diagnosis.findings:
            return findings[0].step
        if tape.end and tape.end.fault:
            return tape.steps
        raise InputError(f"No mistake has shown in the {tape.steps:,} steps made so far.")

    def view_state(self) -> ViewState:
        shown = super().view_state()
        transport = shown.transport._replace(jump=None) if self._is_waiting else shown.transport
        alarm = self._refusal or shown.alarm
        return replace(shown, transport=transport, alarm=alarm, guide=self._news())

    @property
    def _is_waiting(self) -> bool:
        is_at_its_heels = self.timeline.reached.step + STEPS_ALOUD >= self.feed.steps_ready
        return is_at_its_heels and not self.feed.tape.end and self.feed.tape.has_stalled

    def _news(self) -> str:
        tape, script = self.feed.tape, self.feed.script
        if self._starting:
            return f"Starting {self.frame.setup.algorithm.title} again…"
        if self._is_waiting:
            return f"Waiting for the script, which is at {place_of(tape.line, script) or 'work'}."
        if self._several_tables and not self._has_told_of_tables:
            return self._several_tables
        if tape.end and tape.end.fault and not self.frame.mistake:
            if tape.end.is_ours:
                return f"After step {tape.steps:,} gridtui cannot follow it. End goes there."
            where = f" at {place_of(tape.end.line, script)}" if tape.end.line else ""
            error = tape.end.fault.partition(":")[0]
            return f"After step {tape.steps:,} it crashes{where}: {error}. End goes there."
        return ""

    @property
    def _several_tables(self) -> str:
        assert self._insight and self._insight.shown
        name, others = self._insight.shown.ledger.name, self._insight.others
        if not others:
            return ""
        return f"This is its table {name}. For another, add --table {others[0].ledger.name}"

    @property
    def fault(self) -> str:
        end, script = self.feed.tape.end, self.feed.script
        return (
            f"{script.path}: {crash_in_words(self.feed.tape, script)}" if end and end.fault else ""
        )

    def close(self) -> None:
        for feed in filter(None, (self.feed, self._starting)):
            feed.close()
