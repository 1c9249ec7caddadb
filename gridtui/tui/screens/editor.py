"""Editing the world while the learner carries on in it."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from gridtui.draw.panels.modes import ToolsPanel
from gridtui.draw.state import ViewState
from gridtui.settings import AMOUNT, brief, written
from gridtui.timeline import Frame
from gridtui.tui.screens.asking import Refusal
from gridtui.tui.screens.base import HELP, QUIT, key
from gridtui.tui.screens.dashboard import VIEW, DashboardScreen, cursor_keys
from gridtui.tui.screens.playback import KEEP_BESIDE_TOOLS, PLAY, STEP
from gridtui.tui.screens.prompt import Prompt, ask_for_a_file
from gridtui.tui.session import Session
from gridtui.worlds import editing
from gridtui.worlds.layout import Cell
from gridtui.worlds.names import proposed_name
from gridtui.worlds.spec import WALL

GUIDE = "The learner carries on with what it knew. The same tile again clears it."


class EditorScreen(DashboardScreen):
    BINDINGS = [
        *cursor_keys("move (or click)", "move"),
        key("number_sign,enter", "paint('#')", "wall (or enter)", shown_as="#"),
        key("s,S", "paint('S')", "start"),
        key("g,G", "paint('G')", "goal"),
        key("h,H", "paint('H')", "hole"),
        key("c,C", "paint('C')", "cliff"),
        key("full_stop,backspace,delete", "paint('.')", "floor", shown_as="."),
        key("plus,equals_sign", "wind(1)", "wind up, down", shown_as="+/-"),
        key("minus", "wind(-1)"),
        key("i,shift+up", "thin_wall(-1, 0)", "thin wall ↑←↓→", shown_as="ijkl"),
        key("j,shift+left", "thin_wall(0, -1)"),
        key("k,shift+down", "thin_wall(1, 0)"),
        key("l,shift+right", "thin_wall(0, 1)"),
        key("r,R", "reward", "reward"),
        key("u,ctrl+z", "undo", "undo", "undo"),
        key("w,ctrl+s", "save", "write a world file", "write"),
        key("x,escape", "close", "back to watching", "done"),
        PLAY,
        STEP,
        *VIEW,
        KEEP_BESIDE_TOOLS,
        HELP,
        QUIT,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._brush, self._saved_as = WALL, ""
        if session.chosen.cursor is None:
            self.action_move_cursor(0, 0)

    @property
    def frame(self) -> Frame:
        return self.session.drawn_frame

    @property
    def _cell(self) -> Cell:
        return divmod(self.session.chosen.cursor or 0, self.session.frame.stage.width)

    def view_state(self) -> ViewState:
        tools = self.tools("paint", "wind", "thin_wall", "reward")
        return replace(
            super().view_state(),
            mode="editing",
            panel=ToolsPanel(self._cell, tools),
            guide=self._saved_as or GUIDE,
            tiles_to_come={},
        )

    def clear_notice(self) -> None:
        super().clear_notice()
        self._saved_as = ""

    def click_cell(self, state: int | None) -> None:
        if state is not None:
            self.session.choose(cursor=state)
            self.action_paint(self._brush)

    def action_paint(self, letter: str) -> None:
        self._brush = letter
        self.session.edit(partial(editing.paint, cell=self._cell, letter=letter))

    def action_thin_wall(self, down: int, right: int) -> None:
        toggle = partial(editing.toggle_thin_wall, cell=self._cell, down=down, right=right)
        self.session.edit(toggle)

    def action_wind(self, by: int) -> None:
        self.session.edit(lambda world, phase: editing.change_wind(world, self._cell[1], by))

    async def action_reward(self) -> None:
        stage, cell = self.frame.stage, self._cell
        letter = stage.layout.tile(cell)
        if letter == WALL:
            await self.app.push_screen(Refusal(self, editing.NO_REWARD_IN_A_WALL))
            return

        async def accept(text: str) -> None:
            reward = float(AMOUNT.parse(text, "A reward"))
            self.session.edit(partial(editing.set_reward, cell=cell, reward=reward))
            await self.app.pop_screen()

        is_one_cell = editing.is_plain_floor(self.session.world, letter)
        subject = "this cell" if is_one_cell else letter
        if not is_one_cell and stage.letters.count(letter) > 1:
            subject = f"each {letter}"
        now = stage.tiles[letter].reward
        suggestion = "" if now is None else written(now)
        await self.app.push_screen(Prompt(self, f"Reward of {subject}:", accept, suggestion))

    def action_undo(self) -> None:
        self.session.undo()

    async def action_close(self) -> None:
        self.session.choose(cursor=None)
        await super().action_close()

    async def action_save(self) -> None:
        world = self.session.world_to_save
        if world.obstacle and world.asked_gamma == 1:
            await self.app.push_screen(Refusal(self, f"Not saved: {world.obstacle}."))
            return

        changed = [] if world.asked_gamma == world.gamma else [f"γ = {world.asked_gamma:g}"]
        changed += brief(world.changed_rules)
        also = f", with {', '.join(changed)}" if changed else ""

        def write(path: Path) -> None:
            self.session.save(path)
            self._saved_as = f"Saved as {path}{also}."

        await ask_for_a_file(self, proposed_name(self.session.name), write)
