"""Turning the arrows of a given policy, while its true values follow."""

from pathlib import Path

from msgspec.structs import replace

from gridtui.draw.panels.modes import ToolsPanel
from gridtui.draw.state import ViewState
from gridtui.errors import InputError
from gridtui.exact.turning import arrows_of, improved, is_optimal, next_arrow, with_arrow
from gridtui.timeline import Frame
from gridtui.timeline.phrases import as_text
from gridtui.timeline.prediction_narrator import warning_of_a_loop
from gridtui.tui.screens.base import HELP, QUIT, key
from gridtui.tui.screens.dashboard import CHART, VIEW, DashboardScreen, cursor_keys
from gridtui.tui.screens.playback import KEEP_BESIDE_TOOLS, PLAY, STEP
from gridtui.tui.screens.prompt import ask_for_a_file
from gridtui.tui.session import Session
from gridtui.words import number
from gridtui.worlds.names import policy_name
from gridtui.worlds.policy_file import ANY


class TurningScreen(DashboardScreen):
    BINDINGS = [
        *cursor_keys("move", "move"),
        key("enter,tab", "rotate", "turn (or click)", "turn"),
        key("i,shift+up", "point(-1, 0)", "point ↑←↓→", shown_as="ijkl"),
        key("j,shift+left", "point(0, -1)"),
        key("k,shift+down", "point(1, 0)"),
        key("l,shift+right", "point(0, 1)"),
        key("full_stop,asterisk,backspace", "at_random", "any move", shown_as="."),
        key("g", "improve", "all greedy", "greedy"),
        key("w,ctrl+s", "save", "write a policy file", "write"),
        key("u,escape", "close", "back to watching", "done"),
        PLAY,
        STEP,
        *VIEW,
        *CHART,
        KEEP_BESIDE_TOOLS,
        HELP,
        QUIT,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._view_before, self._news = session.chosen.view, ""
        session.choose(view="true", shows_policy=True)
        if session.chosen.cursor is None:
            stage, focus = self.frame.stage, self.frame.focus
            cells = (at for at in (*focus, *stage.starts.tolist()) if not stage.last_cells[at])
            session.choose(cursor=next(cells, focus[0]), move=None)

    @property
    def frame(self) -> Frame:
        return self.session.drawn_frame

    @property
    def _state(self) -> int:
        return self.session.chosen.cursor or 0

    @property
    def _arrows(self) -> str:
        """A drawn policy may also have some under what are walls for now."""
        frame = self.frame
        drawn = frame.setup.policy.arrows if frame.setup.policy else ""
        return drawn or arrows_of(frame.stage, frame.greedy)

    def _turn_to(self, arrows: str) -> None:
        if arrows != (before := self._arrows):
            self.session.follow(self.session.policies.turned(before, arrows))

    def view_state(self) -> ViewState:
        tools = self.tools("rotate", "point", "at_random", "improve")
        shown = super().view_state()
        guide = (
            "Turn the policy's arrows. These are its true values." if shown.view == "true" else ""
        )
        warning = as_text(warning_of_a_loop(self.frame, self.session.exact(self.frame).answer))
        panel = ToolsPanel(divmod(self._state, self.frame.stage.width), tools, self._true_value())
        return replace(shown, mode="turning", panel=panel, guide=self._news or warning or guide)

    def _true_value(self) -> str:
        answer, stage = self.session.exact(self.frame).answer, self.frame.stage
        if not (answer and stage.active[self._state]):
            return ""
        return f"true {number(float(stage.without_dust(answer.values[self._state])))}"

    def clear_notice(self) -> None:
        super().clear_notice()
        self._news = ""

    def click_cell(self, state: int | None) -> None:
        if state is not None:
            self.session.choose(cursor=state)
            self.action_rotate()

    def action_rotate(self) -> None:
        self._put(next_arrow(self.frame.stage, self._state, self._arrows[self._state]))

    def action_point(self, down: int, right: int) -> None:
        stage = self.frame.stage
        action = stage.action_for.get((down, right))
        if action is None or not stage.offered[self._state, action]:
            raise InputError("That move is not on offer here.")
        self._put(stage.directions[action].arrow)

    def action_at_random(self) -> None:
        self._put(ANY)

    def _put(self, arrow: str) -> None:
        stage = self.frame.stage
        if stage.last_cells[self._state] or not stage.active[self._state]:
            raise InputError("There is no move to choose in this cell.")
        self._turn_to(with_arrow(self._arrows, self._state, arrow))

    def action_improve(self) -> None:
        """The policy improvement of §4.2."""
        if not (answer := self.session.exact(self.frame).answer):
            raise InputError("The true values are not known.")
        arrows = improved(self.frame.stage, self._arrows, answer)
        if turned := sum(old != new for old, new in zip(self._arrows, arrows, strict=True)):
            self._turn_to(arrows)
            self._news = f"Each arrow now looks best by the last values: {turned:,} turned."
        else:
            verdict = (
                "so this policy is optimal"
                if is_optimal(self.frame.stage, self.frame.setup.gamma, answer)
                else "by its own values"
            )
            self._news = f"No arrow turned. No move looks better, {verdict}."

    async def action_save(self) -> None:
        def write(path: Path) -> None:
            self.session.save_policy(self._arrows, path)
            self._news = f"Saved. Use it with --policy {path}."
            if self.frame.setup.gamma == 1 and not self.frame.setup.task.must_finish:
                self._news = f"Saved as {path}. It need never end, so use it with --gamma below 1."

        await ask_for_a_file(self, policy_name(self.session.name), write)

    async def action_close(self) -> None:
        self.session.choose(cursor=None, view=self._view_before)
        await super().action_close()
