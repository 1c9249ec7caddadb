"""The main screen."""

from gridtui.draw.canvas import Canvas
from gridtui.engine.learner import Learner, built_in
from gridtui.errors import InputError
from gridtui.tui.screens.base import HELP, QUIT, key
from gridtui.tui.screens.dashboard import CHART, VIEW, DashboardScreen, cursor_keys
from gridtui.tui.screens.playback import LOOKS, PLAYBACK


class WatchScreen(DashboardScreen):
    BINDINGS = [
        *PLAYBACK,
        key("1", "switch(1)", "the learners on top", shown_as="1 2 3"),
        *(key(str(digit), f"switch({digit})") for digit in range(2, 10)),
        key("a", "pick_learner", "pick any learner"),
        key("w", "pick_world", "pick a world"),
        VIEW,
        CHART,
        *cursor_keys("inspect (or click)"),
        key("i", "toggle_cursor", "inspect on or off"),
        key("s", "settings", "settings, live", "settings"),
        key("d", "drive", "drive it yourself", "drive"),
        key("x", "edit", "edit the world", "edit"),
        key("t", "race", "race three learners", "race"),
        key("m", "many_seeds", "band of many seeds", "seeds"),
        *LOOKS,
        HELP,
        QUIT,
    ]

    def paint(self, canvas: Canvas) -> None:
        self.dashboard(canvas).paint(self.notice)

    def click_cell(self, state: int | None) -> None:
        if not self.session.full_chart:
            self.session.cursor = state

    def action_cancel(self) -> None:
        super().action_cancel()
        self.session.cursor, self.session.full_chart = None, False

    def action_toggle_cursor(self) -> None:
        if self.session.cursor is None:
            self.action_move_cursor(0, 0)
        else:
            self.session.cursor = None

    def action_switch(self, digit: int) -> None:
        for name in self.session.world.learners[digit - 1 : digit]:
            self.session.switch(built_in(name))

    def action_many_seeds(self) -> None:
        self._require_learner("has no seeds")
        self.session.toggle_band()
        if self.session.chart not in ("steps", "return", "progress"):
            self.session.chart = "steps"

    def _require_learner(self, lacks: str) -> None:
        if self.session.frame.is_planning:
            raise InputError(f"A planner {lacks}. Pick a learner with 1 or a first.")

    # The other screens load when first asked for, so that the first frame does not wait for them.

    async def action_pick_learner(self) -> None:
        from gridtui.tui.screens.pickers import LearnerPicker

        await self.app.push_screen(LearnerPicker(self.session))

    async def action_pick_world(self) -> None:
        from gridtui.tui.screens.pickers import WorldPicker

        await self.app.push_screen(WorldPicker(self.session))

    async def action_settings(self) -> None:
        from gridtui.tui.screens.settings import SettingsScreen

        await self.app.push_screen(SettingsScreen(self.session))

    async def action_drive(self) -> None:
        from gridtui.tui.screens.drive import DriveScreen

        self._require_learner("has no agent to drive")
        await self.app.push_screen(DriveScreen(self.session))

    async def action_edit(self) -> None:
        from gridtui.tui.screens.editor import EditorScreen

        await self.app.push_screen(EditorScreen(self.session))

    async def action_race(self) -> None:
        from gridtui.tui.screens.race import RaceScreen

        present = self.session.frame.setup.algorithm
        names = (*self.session.world.learners, "sarsa", "q-learning", "mc")
        racers = [one for one in map(built_in, dict.fromkeys(names)) if isinstance(one, Learner)][
            :3
        ]
        if isinstance(present, Learner) and present not in racers:
            racers[-1] = present
        await self.app.push_screen(RaceScreen(self.session, racers))
