"""Changing settings in the middle of a run."""

from dataclasses import replace

from textual import events

from gridtui.draw.panels.modes import SettingsPanel
from gridtui.draw.state import ViewState
from gridtui.errors import InputError
from gridtui.settings import OPTIONS, OptionValue
from gridtui.timeline import Tune
from gridtui.tui.screens.base import HELP, QUIT, WORDS, key, typed_text
from gridtui.tui.screens.dashboard import CHART, VIEW, DashboardScreen
from gridtui.tui.screens.playback import PLAY
from gridtui.tui.session import Session

# Where the arrow keys stop.
SHARES = (0, 0.0001, 0.001, 0.01, 0.02, 0.05, *(n / 10 for n in range(1, 10)), 0.95, 0.99, 0.999, 1)
COUNTS = (0, 1, 2, 3, 4, 5, 8, 10, 16, 25, 50, 100, 250, 1000)


class SettingsScreen(DashboardScreen):
    BINDINGS = [
        key("up", "select(-1)", "pick a setting", "pick", "↑↓"),
        key("down,tab", "select(1)"),
        key("left", "adjust(-1)", "lower or raise it", "change", "←→"),
        key("right", "adjust(1)"),
        key("enter", "accept", "set the number typed"),
        key("backspace", "erase"),
        PLAY,
        key("s,escape", "close", "back to watching", "done"),
        *VIEW,
        *CHART,
        WORDS,
        HELP,
        QUIT,
    ]

    def __init__(self, session: Session, picked: str) -> None:
        super().__init__(session)
        self._names = tuple(name for name in session.frame.options if OPTIONS[name].live)
        self._at, self._typed = self._names.index(picked) if picked in self._names else 0, ""

    @property
    def _picked(self) -> str:
        return self._names[self._at]

    def view_state(self) -> ViewState:
        option = OPTIONS[self._picked]
        how = "Arrows switch it." if option.kind.choices else "Arrows, or type a number."
        return replace(
            super().view_state(),
            mode="settings",
            panel=SettingsPanel(self._names, self._picked, self._typed),
            guide=f"{option.help[0].upper()}{option.help[1:]}. {how}",
        )

    def take_input(self, event: events.Event) -> bool:
        text = typed_text(event)
        is_number = bool(text) and set(text) <= set("0123456789.-e")
        if is_number:
            self._typed = (self._typed + text)[:8]
        return is_number

    def action_select(self, by: int) -> None:
        self._at, self._typed = (self._at + by) % len(self._names), ""

    def action_erase(self) -> None:
        self._typed = self._typed[:-1]

    def action_pick_setting(self, name: str) -> None:
        self._at, self._typed = self._names.index(name), ""

    def turn_wheel(self, by: int) -> None:
        self.action_select(by)

    def action_adjust(self, by: int, name: str | None = None) -> None:
        self.action_pick_setting(name or self._picked)
        kind, now = OPTIONS[self._picked].kind, self.session.frame.options[self._picked]
        if kind.choices:
            self._set(kind.choices[(kind.choices.index(now) + by) % len(kind.choices)])
            return
        stops = COUNTS if isinstance(now, int) else SHARES
        lower = [stop for stop in stops if stop < float(now)]
        higher = [stop for stop in stops if stop > float(now)]
        if by < 0 and lower:
            self._set(lower[-1])
        elif by > 0 and higher:
            self._set(higher[0])

    async def action_accept(self) -> None:
        if self._typed:
            self._set(self._typed)
        else:
            await self.action_close()

    def _set(self, given: OptionValue) -> None:
        name, self._typed = self._picked, ""
        value = OPTIONS[name].kind.parse(given, name)
        if name in ("planning", "n") and int(value) > self.session.allowance.most_planning:
            raise InputError(
                f"A visitor may set {name} up to {self.session.allowance.most_planning}."
            )
        self.player.intervene(Tune(name, value))
