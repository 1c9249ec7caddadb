"""A one-step rule as a program has it, right or wrong, and what is read off one table."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from gridtui.checking.diagnosis import Finding
from gridtui.checking.fitting import Fit
from gridtui.checking.forms import RIGHT, Form, Written
from gridtui.checking.futures import NEXT_MOVE, Future, of_the_other_table
from gridtui.checking.recording import VariableRole
from gridtui.checking.samples import Samples, snapped
from gridtui.settings import OptionValues, Settings


class Terms(NamedTuple):
    old: float
    reward: float
    future: float
    alpha: float
    gamma: float


class Rule(Struct, frozen=True, eq=False):
    fit: Fit
    written: Written
    is_shaped: bool  # its reward is not the world's own
    right_future: Future | None = None  # where its own is a slip
    right_gamma: float | None = None  # likewise

    @property
    def form(self) -> Form:
        return self.written.form

    @property
    def alpha(self) -> float | None:
        return self.written.alpha if self.fit.schedule is None else None

    @property
    def gamma(self) -> float:
        return self.written.gamma

    def symbols(self, table: str) -> str:
        future = self.fit.future.symbols
        symbols = self.form.symbols.replace("γF", "γ×0" if future == "0" else f"γ{future}")
        return symbols.replace("F", future.strip()).replace("Q", table)

    def terms_of(self, sample: Samples) -> Terms | None:
        """Those that give one update's new value. None, if it does not follow this rule."""
        old, new, reward = float(sample.old[0]), float(sample.new[0]), float(sample.reward[0])
        alphas = [self.alpha] if self.alpha else _named(sample, "alpha")
        futures = list(self._futures(sample))
        for future, alpha in product(futures, alphas):
            terms = Terms(old, reward, future, alpha, self.gamma)
            if abs(self.form.sum(*terms) - new) <= sample.slack[0]:
                return terms

        # What differs from step to step may be read off the result, if it is only one thing.
        known = Terms(old, reward, futures[0], alphas[0] if alphas else 1, self.gamma)
        if not np.isfinite([*known, new]).all():
            return None
        if self.is_shaped and alphas:
            return self._solved(known, "reward", new, -np.inf, np.inf)
        if not self.alpha:
            return self._solved(known, "alpha", new, 0, 1)
        if self.fit.future.spread and not sample.moves.ended[0]:
            return self._solved(known, "future", new, sample.next_row.min(), sample.next_row.max())
        return None

    def expected(self, sample: Samples, terms: Terms) -> float | None:
        """What a right update would have given. None, where that cannot be told."""
        future, moves, right = terms.future, sample.moves, self.right_future
        if moves.ended[0]:
            future = 0
        elif (right or self.fit.future) is NEXT_MOVE and moves.next_action[0] < 0:
            future = future or float(sample.next_row.max())  # no next move is known
        elif right or (moves.is_last[0] and not future):
            future = float((right or self.fit.future).value(sample)[0])
        gamma = self.gamma or 1 if self.right_gamma is None else self.right_gamma
        return RIGHT.sum(*terms._replace(future=future, gamma=gamma))

    def _futures(self, sample: Samples) -> Iterator[float]:
        """The right one first; then whatever else a program is known to take there."""
        future, moves = self.fit.future, sample.moves
        if moves.ended[0]:
            yield 0.0
        if future.spread:  # an expectation, whose ε may have changed since the fit
            values = sample.next_row[0]
            for epsilon in _named(sample, "epsilon"):
                yield float(values.max() + epsilon * (values.mean() - values.max()))
        yield float(future.value(sample)[0])
        if future.symbols == NEXT_MOVE.symbols:
            yield from sample.next_row[0].tolist()
        if future.partner is not None:
            other = sample.ledger.partners[future.partner]
            yield from other.rows_before(sample.steps, moves.next_state)[0].tolist()
        if moves.is_last[0]:
            yield 0.0

    def _solved(self, terms: Terms, name: str, new: float, low: float, high: float) -> Terms | None:
        at_1, at_2 = (self.form.sum(*terms._replace(**{name: x})) for x in (1.0, 2.0))
        if at_1 == at_2:
            return None
        value = 1 + (new - at_1) / (at_2 - at_1)
        return terms._replace(**{name: snapped(value)}) if low <= snapped(value) <= high else None


def _named(sample: Samples, role: VariableRole) -> list[float]:
    """As the program's variables stood before the step, and after it."""
    step = int(sample.steps[0])
    pairs = (one[step : step + 2].tolist() for one in sample.ledger.numbers(role))
    return [value for pair in pairs for value in pair if value]


class Reading(Struct, frozen=True, eq=False):
    """What one table's updates come to."""

    name: str | None = None  # of the built-in that it is, or would be but for its mistakes
    alpha: float | None = None
    gamma: float | None = None
    findings: tuple[Finding, ...] = ()
    remarks: tuple[str, ...] = ()
    details: tuple[str, ...] = ()  # its other settings, such as λ 0.9
    rule: Rule | None = None
    is_of_values: bool = False  # it surely holds values, and not counts or a model
    minimises: bool = False
    alike: tuple[str, ...] = ()  # other names for what it does in this run

    def with_settings(self, given: OptionValues, settings: Settings) -> "Reading":
        """For a learner that was `given` some settings, and now has others."""
        if not (rule := self.rule):
            return self
        form, alpha, gamma = rule.written
        now = {given["alpha"]: settings.alpha, given["gamma"]: settings.gamma}
        written = Written(form, now.get(alpha, alpha), now.get(gamma, gamma))
        right_gamma = None if rule.right_gamma is None else settings.gamma
        return replace(self, rule=replace(rule, written=written, right_gamma=right_gamma))

    def for_its_partner(self, own: int) -> "Reading":
        """Double Q's two tables change places."""
        assert self.rule
        fit = self.rule.fit._replace(future=of_the_other_table(own))
        return replace(self, rule=replace(self.rule, fit=fit))
