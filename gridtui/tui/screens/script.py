"""The main screen, for a script. The script decides all that happens, so some keys only say so."""

from textual.binding import Binding

from gridtui.draw.canvas import Canvas, Surface
from gridtui.draw.listing import draw_listing
from gridtui.engine.run import NEVER
from gridtui.errors import InputError
from gridtui.tui.screens.base import HELP, QUIT, WORDS, key
from gridtui.tui.screens.dashboard import CHART, VIEW, cursor_keys
from gridtui.tui.screens.playback import LOOKS, MORE_PLAYBACK, PLAYBACK
from gridtui.tui.screens.watch import WatchScreen
from gridtui.tui.script_session import ScriptSession

EDIT_IT = "Edit the file, and press r."
REFUSALS = {
    "settings": f"The script chooses its own settings. {EDIT_IT}",
    "pick_world": f"The script makes its own world. {EDIT_IT}",
    "edit": f"The script makes its own world. {EDIT_IT}",
    "pick_learner": "The script is the only learner here. gridtui WORLD has the built-in ones.",
    "switch": "The script is the only learner here. gridtui WORLD has the built-in ones.",
    "race": "A script cannot race. A learner file can: see gridtui show sarsa.",
    "drive": "The script makes its own moves, so it cannot be driven.",
    "keep": "A lesson never runs anyone's code, so it cannot keep a script.",
    "turn_arrows": f"The script follows its own policy. {EDIT_IT}",
}
NO_MAP = "This environment has no map, so its table is the only view."
NEED_A_MAP = ("next_view", "toggle_policy", "next_move")


_REFUSED = [
    one
    for one in WatchScreen.BINDINGS
    if isinstance(one, Binding) and one.action.partition("(")[0] in REFUSALS
]


class ScriptScreen(WatchScreen):
    BINDINGS = [
        *PLAYBACK,
        *VIEW,
        key("m", "go_to_trouble", "to its first mistake", "mistake"),
        key("end", f"go_to_step({NEVER})", "to the script's end", "end", "End"),
        *CHART,
        WORDS,
        *MORE_PLAYBACK,
        *cursor_keys("inspect a cell (or click)"),
        key("tab", "next_move", "inspect its next move"),
        key("i", "toggle_cursor", "inspect on or off"),
        *LOOKS,
        *(key(one.key, one.action) for one in _REFUSED),
        HELP,
        QUIT,
    ]
    session: ScriptSession

    def draw(self, surface: Surface) -> Canvas:
        if (frame := self.frame).stage.has_map:
            return super().draw(surface)
        self._surface = None  # so that no click is taken for a cell
        return draw_listing(frame, self.session.exact(frame), self.view_state(), surface)

    async def press(self, key: str) -> None:
        self._check_it_can(self.action_for(key) or "")
        await super().press(key)

    async def click(self, action: str) -> None:
        self._check_it_can(action)
        await super().click(action)

    def _check_it_can(self, action: str) -> None:
        name = action.partition("(")[0]
        if name in REFUSALS:
            raise InputError(REFUSALS[name])
        if name in NEED_A_MAP and not self.frame.stage.has_map:
            raise InputError(NO_MAP)

    def action_move_cursor(self, down: int, right: int) -> None:
        if self.frame.stage.has_map:
            super().action_move_cursor(down, right)
        else:  # its states stand in one row
            super().action_move_cursor(0, down + 10 * right)

    def action_go_to_trouble(self) -> None:
        self.action_go_to_step(self.session.step_of_trouble())
