"""A race: several learners on one seed and one clock."""

from collections.abc import Sequence
from dataclasses import replace

from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.race import NARROWEST_LANE, RACE_CHARTS, draw_race
from gridtui.engine.learner import Algorithm
from gridtui.tui.player import Player
from gridtui.tui.screens.base import HELP, QUIT, WORDS, key
from gridtui.tui.screens.dashboard import CHART, after
from gridtui.tui.screens.playback import LOOKS, MORE_PLAYBACK, PLAYBACK, PlaybackScreen
from gridtui.tui.session import Session

AFRESH = "These runs began anew, with your edits and settings in force from the start."


class RaceScreen(PlaybackScreen):
    BINDINGS = [
        *PLAYBACK,
        *CHART,
        key("t", "close", "leave the race", "leave"),
        *MORE_PLAYBACK,
        WORDS,
        *LOOKS,
        HELP,
        QUIT,
    ]

    def __init__(self, session: Session, racers: Sequence[Algorithm], step: int = 0) -> None:
        super().__init__(session)
        session.player.end_jumps()
        self._racers = racers
        lanes = [session.fresh_run(racer) for racer in racers]
        self._player = Player(
            lanes, session.allowance, session.request.speed, session.player.playing
        )
        self._player.go_to_step(step)
        self._guide = AFRESH if step and session.frame.past.script else ""
        self._chart = "progress" if lanes[0].setup.task.only_steps_count else "return"

    @property
    def player(self) -> Player:
        return self._player

    @property
    def smallest(self) -> tuple[int, int]:
        return max(self.SMALLEST[0], NARROWEST_LANE * len(self._racers)), self.SMALLEST[1]

    def draw(self, surface: Surface) -> Canvas:
        session, player = self.session, self.player
        shown = replace(
            session.chosen,
            chart=self._chart,
            cursor=None,
            guide=self._guide,
            transport=player.transport,
            alarm=self._notice or player.alarm,
        )
        return draw_race(player.frames, list(map(session.exact, player.frames)), shown, surface)

    def clear_notice(self) -> None:
        super().clear_notice()
        self._guide = ""

    def action_restart(self, new_seed: bool) -> None:
        self.player.end_jumps()
        if new_seed:
            self.session.restart(new_seed)
        self.player.load([self.session.fresh_run(racer) for racer in self._racers])

    def action_next_chart(self, by: int) -> None:
        self._chart = after(self._chart, RACE_CHARTS, by)
