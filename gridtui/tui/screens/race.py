"""A race: several learners on one seed and one clock."""

from collections.abc import Sequence

from msgspec.structs import replace

from gridtui import catalog
from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.race import draw_race
from gridtui.draw.state import ViewState
from gridtui.engine.learner import Algorithm, built_in
from gridtui.engine.setup import require_learner
from gridtui.engine.variations import Contender, label_of, setups_for, varied_in
from gridtui.errors import InputError
from gridtui.timeline import Frame, Timeline
from gridtui.tui.player import Player
from gridtui.tui.rereading import has_changed, kept_the_old, read_again, still_fitting
from gridtui.tui.screens.base import HELP, QUIT, WORDS, key
from gridtui.tui.screens.dashboard import CHART, after
from gridtui.tui.screens.playback import KEEPING, LOOKS, MORE_PLAYBACK, PLAYBACK, PlaybackScreen
from gridtui.tui.session import Session

AFRESH = "These runs began anew, with your edits and settings in force from the start."


def usual_racers(frame: Frame) -> list[Contender]:
    """The world's own if they have this task, with the present one among them if it can race."""
    present, names = frame.setup.algorithm, frame.setup.world.racers
    if built_in(names[0]).predicts != present.predicts:
        names = (catalog.PREDICTORS if present.predicts else catalog.CONTROLLERS)[:2]
    racers = [built_in(name) for name in names]
    if present not in racers and frame.kind.race_charts:
        racers[-1] = present
    return [Contender(racer, {}) for racer in racers]


class RaceScreen(PlaybackScreen):
    BINDINGS = [
        *PLAYBACK,
        *CHART,
        key("t", "close", "leave the race", "leave"),
        *MORE_PLAYBACK,
        WORDS,
        *KEEPING,
        *LOOKS,
        HELP,
        QUIT,
    ]

    def __init__(self, session: Session, racers: Sequence[Contender], step: int = 0) -> None:
        super().__init__(session)
        session.player.end_jumps()
        self._is_as_named = racers is session.request.racers
        self._racers = [one._replace(algorithm=session.newest(one.algorithm)) for one in racers]
        lanes = self._new_lanes(self._racers)
        self._player = Player(
            lanes, session.allowance, session.request.speed, session.player.playing
        )
        self._player.go_to_step(step)
        self._guide = AFRESH if step and session.frame.past.script else ""
        asked_for = session.request.view if self._is_as_named else None
        self._view = asked_for or lanes[0].frame.kind.views[0]
        self._chart = lanes[0].frame.kind.race_chart_for(lanes[0].setup.task.score)

    def _new_lanes(self, racers: Sequence[Contender]) -> list[Timeline]:
        """Those that the command named have its values; the others, what they have on screen."""
        session = self.session
        if self._is_as_named:
            setups = setups_for(session.world, racers)
        else:
            setups = [session.present_setup(racer.algorithm) for racer in racers]
        return list(map(session.timeline_of, setups))

    @property
    def player(self) -> Player:
        return self._player

    @property
    def _titles(self) -> list[str]:
        return [label_of(lane.setup, varied_in(self._racers)) for lane in self.player.lanes]

    @property
    def printed(self) -> Sequence[str]:
        """Lane by lane."""
        lines: list[str] = []
        for title, frame in zip(self._titles, self.player.frames, strict=True):
            if frame.printed:
                lines += ["", f"── {title} ──", *frame.printed]
        return lines[1:]

    @property
    def smallest(self) -> tuple[int, int]:
        return self.smallest_for(len(self._racers))

    def draw(self, surface: Surface) -> Canvas:
        session, player = self.session, self.player
        titles, chosen = self.as_a_scene()
        shown = replace(
            chosen,
            news=session.said,
            guide=self._guide,
            transport=player.transport,
            alarm=self._notice or player.alarm,
        )
        exacts = list(map(session.exact, player.frames))
        return draw_race(player.frames, exacts, shown, surface, titles)

    def as_a_scene(self) -> tuple[Sequence[str], ViewState]:
        chosen = replace(self.session.chosen, view=self._view, chart=self._chart, cursor=None)
        return self._titles, chosen

    def clear_notice(self) -> None:
        super().clear_notice()
        self._guide = ""

    def action_restart(self, new_seed: bool) -> None:
        self.player.end_jumps()
        if new_seed:
            self.session.next_seed()
        faults = []
        for old in dict.fromkeys(racer.algorithm for racer in self._racers):
            try:
                self._read_again(old)
            except InputError as fault:
                faults.append(kept_the_old(fault))
        self.player.load(self._new_lanes(self._racers))
        if faults:
            self.refuse(faults[0])

    def _read_again(self, old: Algorithm) -> None:
        if (new := read_again(old)) is old:
            return
        require_learner(new, self.session.world.name)
        if new.predicts != old.predicts:
            raise InputError(f"{new.name} now LEARNS {new.learns}, so it cannot race the others")
        racers = [
            Contender(new, still_fitting(one.options, new)) if one.algorithm is old else one
            for one in self._racers
        ]
        self._new_lanes([one for one in racers if one.algorithm is new])  # it may fail to start
        self._racers = racers
        self.session.adopt(new)
        if has_changed(old, new):
            self._guide = f"{new.title} has changed, and this race is of the new version."

    def action_next_chart(self, by: int) -> None:
        self._chart = after(self._chart, self.player.frames[0].kind.race_charts, by)


class SceneRaceScreen(RaceScreen):
    """A lesson's race, taken over where it stands."""

    def __init__(
        self, session: Session, lanes: Sequence[Timeline], titles: Sequence[str], shown: ViewState
    ) -> None:
        self._given, self._given_titles = lanes, list(titles)
        super().__init__(session, [Contender(lane.setup.algorithm, {}) for lane in lanes])
        self.player.load(lanes)
        if session.lesson and session.lesson.keys.speed:
            self.player.set_speed(session.lesson.keys.speed)
        self._view, self._chart = shown.view, shown.chart

    def _new_lanes(self, racers: Sequence[Contender]) -> list[Timeline]:
        later = self.session.seed - self._given[0].seed
        return [
            self.session.timeline_of(lane.frame.setup, lane.seed + later) for lane in self._given
        ]

    @property
    def _titles(self) -> list[str]:
        return self._given_titles
