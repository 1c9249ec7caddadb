"""The main screen."""

from gridtui.engine.learner import built_in
from gridtui.errors import InputError
from gridtui.tui.screens.base import HELP, QUIT, WORDS, key
from gridtui.tui.screens.dashboard import CHART, VIEW, DashboardScreen, cursor_keys
from gridtui.tui.screens.playback import KEEPING, LOOKS, MORE_PLAYBACK, PLAYBACK


class WatchScreen(DashboardScreen):
    BINDINGS = [
        *PLAYBACK,
        *VIEW,
        key("s", "settings", "settings, live", "settings"),
        key("t", "race", "race two learners", "race"),
        key("w", "pick_world", "pick a world", "worlds"),
        key("a", "pick_learner", "pick any learner", "learners"),
        WORDS,
        *CHART,
        *MORE_PLAYBACK,
        key("1", "switch(1)", "the learners on top", shown_as="1 2 3"),
        *(key(str(digit), f"switch({digit})") for digit in range(2, 10)),
        *cursor_keys("inspect a cell (or click)"),
        key("tab", "next_move", "inspect its next move"),
        key("i", "toggle_cursor", "inspect on or off"),
        key("d", "drive", "drive it yourself", "drive"),
        key("x", "edit", "edit the world", "edit"),
        key("u", "turn_arrows", "turn a given policy"),
        key("m", "many_seeds", "band of many seeds", "seeds"),
        *KEEPING,
        *LOOKS,
        HELP,
        QUIT,
    ]

    def click_cell(self, state: int | None) -> None:
        if not self.session.chosen.full_chart:
            self.session.choose(cursor=state, move=None)

    def action_inspect(self, state: int, move: int) -> None:
        self.session.choose(cursor=state, move=move)

    def action_next_move(self) -> None:
        frame, chosen = self.frame, self.session.chosen
        if chosen.cursor is None:
            self.action_move_cursor(0, 0)
        elif frame.stage.active[chosen.cursor]:
            moves = frame.stage.offered[chosen.cursor].nonzero()[0].tolist()
            self.session.choose(move=moves[(moves.index(chosen.move_for(frame)) + 1) % len(moves)])

    def action_cancel(self) -> None:
        super().action_cancel()
        self.session.choose(cursor=None, full_chart=False)

    def action_toggle_cursor(self) -> None:
        if self.session.chosen.cursor is None:
            self.action_move_cursor(0, 0)
        else:
            self.session.choose(cursor=None)

    def action_switch(self, digit: int) -> None:
        names = self.session.world.learners
        if digit <= len(names):
            self.session.switch(built_in(names[digit - 1]))

    def action_many_seeds(self) -> None:
        self._check_it_applies("many_seeds")
        self.session.toggle_band()
        if self.session.band and self.session.chosen.chart not in (
            "steps",
            "return",
            "progress",
            "error",
        ):
            self.session.choose_usual_chart()

    def _check_it_applies(self, action: str) -> None:
        if refusal := self.frame.kind.refusals.get(action):
            raise InputError(refusal)

    # The other screens load when first asked for, so that the first frame does not wait for them.

    async def action_pick_learner(self) -> None:
        from gridtui.tui.screens.pickers import LearnerPicker

        await self.app.push_screen(LearnerPicker(self.session))

    async def action_pick_world(self) -> None:
        await self.app.run_action("gallery")

    async def action_settings(self, name: str = "") -> None:
        from gridtui.tui.screens.settings import SettingsScreen

        await self.app.push_screen(SettingsScreen(self.session, name))

    async def action_drive(self) -> None:
        from gridtui.tui.screens.drive import DriveScreen

        self._check_it_applies("drive")
        await self.app.push_screen(DriveScreen(self.session))

    async def action_turn_arrows(self) -> None:
        from gridtui.tui.screens.turning import TurningScreen

        self._check_it_applies("turn")
        await self.app.push_screen(TurningScreen(self.session))

    async def action_edit(self) -> None:
        from gridtui.tui.screens.editor import EditorScreen

        await self.app.push_screen(EditorScreen(self.session))

    async def action_race(self) -> None:
        from gridtui.tui.screens.race import RaceScreen, usual_racers

        step = self.frame.step if self.frame.kind.race_charts else 0
        await self.app.push_screen(RaceScreen(self.session, usual_racers(self.frame), step))
