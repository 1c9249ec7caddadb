"""Driving: the user takes the place of `choose`, and the learner learns from their moves."""

from collections.abc import Iterator

from msgspec.structs import replace

from gridtui.draw.panels.bars import Key
from gridtui.draw.state import ViewState
from gridtui.errors import InputError
from gridtui.timeline import Steer
from gridtui.tui.screens.base import HELP, QUIT, key
from gridtui.tui.screens.dashboard import CHART, VIEW, DashboardScreen
from gridtui.tui.screens.playback import BACK, KEEPING, STEP
from gridtui.tui.session import Session

GUIDE = "You drive. It learns from the moves that you pick."


class DriveScreen(DashboardScreen):
    # The digits lie as on a number pad, which sends Home, End and so on without Num Lock.
    BINDINGS = [
        key("up,8", "steer(-1, 0)", "move", "move", "arrows"),
        key("down,2", "steer(1, 0)"),
        key("left,4", "steer(0, -1)"),
        key("right,6", "steer(0, 1)"),
        key("7,home", "steer(-1, -1)", "move ↖ ↗ ↙ ↘", "diagonals", "7 9 1 3"),
        key("9,pageup", "steer(-1, 1)"),
        key("1,end", "steer(1, -1)"),
        key("3,pagedown", "steer(1, 1)"),
        key("5,full_stop", "steer(0, 0)", "stand still", "stay"),
        key("d,escape", "close", "back to watching", "done"),
        key("space", "toggle_play", "let it play on"),
        BACK,
        STEP,
        *VIEW,
        *CHART,
        *KEEPING,
        HELP,
        QUIT,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.player.end_jumps()
        session.player.pause()
        session.choose(cursor=None)

    def view_state(self) -> ViewState:
        shown = super().view_state()
        guide = shown.guide if self.frame.was_driven else GUIDE
        return replace(shown, mode="driving", guide=guide)

    def key_line(self) -> Iterator[Key]:
        moves = len(self.session.frame.stage.directions)
        needs = {"diagonals": 8, "stay": 9}
        return (entry for entry in super().key_line() if moves >= needs.get(entry.does, 0))

    def action_steer(self, down: int, right: int) -> None:
        action = self.frame.stage.action_for.get((down, right))
        if action is None:
            raise InputError("This world has no such move. windy-stay has them all.")
        self.player.intervene(Steer(action))

    def action_toggle_play(self) -> None:
        self.player.play()
        self.app.pop_screen()
