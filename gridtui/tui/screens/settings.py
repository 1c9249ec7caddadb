"""Changing settings in the middle of a run."""

from collections.abc import Mapping

from msgspec.structs import replace
from textual import events

from gridtui.draw.panels.modes import SettingsPanel
from gridtui.draw.state import ViewState
from gridtui.errors import InputError
from gridtui.exact import RANDOM
from gridtui.settings import RULES, Option, OptionValue, OptionValues, amounts_in, as_list_value
from gridtui.timeline import Tune
from gridtui.tui.screens.base import HELP, QUIT, WORDS, key, typed_text
from gridtui.tui.screens.dashboard import CHART, VIEW, DashboardScreen
from gridtui.tui.screens.playback import KEEPING, PLAY
from gridtui.tui.session import Session

# Where the arrow keys stop.
SHARES = (0, 0.0001, 0.001, 0.01, 0.02, 0.05, *(n / 10 for n in range(1, 10)), 0.95, 0.99, 0.999, 1)
COUNTS = (0, 1, 2, 3, 4, 5, 8, 10, 16, 25, 50, 100, 250, 1000)
TINY, LARGE = (1e-8, 1e-7, 1e-6, 1e-5), (2500, 10_000, 100_000, 1_000_000)
SLIPS = (0, 0.01, 0.02, 0.05, *(n / 10 for n in range(1, 11)))
_SIZES = (0.01, 0.02, 0.04, 0.1, 0.2, 0.5, 1, 2, 5, 10)
STEP_REWARDS = (*(-size for size in _SIZES), 0, *_SIZES)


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
        *KEEPING,
        WORDS,
        HELP,
        QUIT,
    ]

    def __init__(self, session: Session, picked: str) -> None:
        super().__init__(session)
        self._has_chosen_a_view = session.chosen.view_for(self.frame) != self.frame.kind.views[0]
        self._names = tuple(self._values)
        self._at, self._typed = self._names.index(picked) if picked in self._names else 0, ""

    @property
    def _adjustable(self) -> Mapping[str, Option]:
        return self.frame.setup.algorithm.adjustable

    @property
    def _values(self) -> OptionValues:
        known = self._adjustable
        live = {name: value for name, value in self.frame.options.items() if known[name].live}
        if policy := self.session.timeline.latest_policy:
            live["policy"] = policy.name
        return {**live, **self.session.world.rules}

    @property
    def _picked(self) -> str:
        return self._names[self._at]

    def view_state(self) -> ViewState:
        option = self._adjustable[self._picked]
        meaning = f"{option.help[0].upper()}{option.help[1:]}."
        how = "Arrows switch it." if option.kind.choices else "Arrows, or type a number."
        shown = replace(
            super().view_state(),
            mode="settings",
            panel=SettingsPanel(self._values, self._picked, self._typed),
            guide=f"{meaning} {how}",
        )
        # These change the answer at once, and a learner only slowly.
        if self._picked in (*RULES, "gamma") and not self._has_chosen_a_view:
            truth = self.frame.setup.task.truth
            what = "optimal moves" if truth == "optimal" else "true values"
            guide = f"{meaning} The map shows the {what}."
            return replace(shown, view=truth, shows_mistakes=False, guide=guide)
        return shown

    def action_next_view(self, by: int) -> None:
        super().action_next_view(by)
        self._has_chosen_a_view = True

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
        kind, now = self._adjustable[self._picked].kind, self._values[self._picked]
        if self._picked == "policy":
            policies = self.session.policies.every
            at = policies.index(self.session.timeline.latest_policy or RANDOM)
            self.session.follow(policies[(at + by) % len(policies)])
        elif kind.choices:
            self._set(kind.choices[(kind.choices.index(now) + by) % len(kind.choices)])
        elif beyond := [stop for stop in self._stops(now) if by * (_size(stop) - _size(now)) > 0]:
            self._set(min(beyond, key=lambda stop: by * _size(stop)))

    def _stops(self, now: OptionValue) -> tuple[OptionValue, ...]:
        """A rule also stops at the value in the world's file."""
        spec = self.session.world.origin.spec or self.session.world.spec
        if self._picked == "slip":
            return (spec.slip, *SLIPS)
        if self._picked == "step_reward":
            return (as_list_value(spec.step_rewards), *STEP_REWARDS)
        algorithm = self.frame.setup.algorithm
        if self._picked in algorithm.own_options:
            return _stops_around(algorithm.defaults[self._picked])
        return COUNTS if isinstance(now, int) else SHARES

    async def action_accept(self) -> None:
        if self._typed:
            self._set(self._typed)
        else:
            await self.action_close()

    def _set(self, given: OptionValue) -> None:
        name, self._typed = self._picked, ""
        if name == "policy":
            raise InputError("The arrow keys switch the policy.")
        value = self._adjustable[name].kind.parse(given, name)
        if name in RULES:
            self.session.change_rule(name, value)
            return
        if name in ("planning", "n") and int(value) > self.session.allowance.most_planning:
            raise InputError(
                f"A visitor may set {name} up to {self.session.allowance.most_planning}."
            )
        self.player.intervene(Tune(name, value))


def _stops_around(default: OptionValue) -> tuple[OptionValue, ...]:
    """For a learner's own setting, of which only the default is known. They keep its sign."""
    sizes = (*COUNTS, *LARGE) if isinstance(default, int) else (*TINY, *SHARES, *COUNTS, *LARGE)
    signs = (1, -1) if float(default) < 0 else (1,)
    return (default, *(sign * size for sign in signs for size in sizes))


def _size(value: OptionValue) -> float:
    """Of a list of rewards, the mean."""
    amounts = amounts_in(value)
    return sum(amounts) / len(amounts)
