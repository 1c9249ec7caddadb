"""Holds a rule that has been fitted against the book, and tells where it first goes wrong."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from gridtui.arrays import Flags, Floats
from gridtui.checking import futures
from gridtui.checking.choices import chooses_at_random
from gridtui.checking.diagnosis import Code, Finding
from gridtui.checking.evidence import Evidence
from gridtui.checking.fitting import Fit
from gridtui.checking.forms import RIGHT
from gridtui.checking.futures import MAX, NEXT_MOVE, NEXT_STATE, NOTHING
from gridtui.checking.ledger import Ledger
from gridtui.checking.one_step import RESAMPLED
from gridtui.checking.rule import Reading, Terms
from gridtui.checking.samples import Samples, is_close, snapped
from gridtui.checking.wording import apart, entry_name, finding_at, in_numbers, right_line
from gridtui.words import number


def read_rule(ledger: Ledger, fit: Fit, chosen: Flags) -> Reading | None:
    """`chosen` are the steps that show the rule. None, if too many do not bear it out."""
    seen = Evidence(ledger, fit, chosen)
    return _Inquiry(seen).reading() if seen.is_borne_out() else None


def gamma_given(ledger: Ledger, gamma: float) -> float | None:
    """The γ that the program has, if it plainly learns with another."""
    named = [float(value) for one in ledger.numbers("gamma") for value in (one[0], one[-1])]
    constants = ledger.constants("gamma")
    if not constants or any(is_close(gamma, one) for one in named):
        return None
    is_alpha = any(is_close(gamma, one) for one in ledger.constants("alpha"))
    is_lost = gamma in (0, 1) or is_alpha or is_close(gamma, 1 - constants[-1])
    return constants[-1] if is_lost or ledger.recording.is_given_gamma else None


def ignored_gamma(ledger: Ledger, gamma: float, given: float) -> tuple[str, str]:
    """In full, and in brief."""
    if ledger.recording.is_given_gamma:
        message = f"It discounts by {number(gamma)} when it is given γ {number(given)}."
        return f"{message} Use settings.gamma.", "it does not discount by settings.gamma"
    brief = f"it discounts by {number(gamma)}, but its γ is {number(given)}"
    if gamma == 1:
        return f"The future is not discounted, although γ is {number(given)}.", brief
    return f"The future is multiplied by {number(gamma)}, although γ is {number(given)}.", brief


class _Inquiry:
    def __init__(self, seen: Evidence) -> None:
        self.seen, self.ledger, self.fit = seen, seen.ledger, seen.fit
        self.name = ""  # of the built-in that it is nearest to

    def reading(self) -> Reading:
        future = self.fit.future
        name = future.rule or ("td" if self.ledger.width == 1 else "q-learning")
        if future.symbols in ("Q(S′,A)", "Q(S,A′)"):
            name = "sarsa"
        self.name, remarks = name, []
        if self._is_masked():
            self.name = "q-learning"
            remarks.append("Its max is over some moves only, as where a mask forbids the others.")
        elif future is futures.MEAN and chooses_at_random(self.ledger):
            self.name = "expected-sarsa"
        elif future.slip and not (self.seen.minimises or self._has_no_discount()):
            return self._with(remarks, *self._wrong_future())
        return self._with(remarks)

    def _with(self, remarks: list[str], *found: Finding) -> Reading:
        rule, samples = self.seen.rule, self.seen.samples
        # With neither a future nor − Q, it may be the old value that it takes for the future.
        is_unclear = found and not (self.fit.on_future or self.fit.on_old)
        weights = () if is_unclear else self._wrong_weights()
        findings = [*found, *weights, *self._at_the_end(), *self._at_the_limit()]
        if self.seen.minimises:
            remarks.append("It keeps costs in its table, and takes the lowest.")
        elif rule.is_shaped and not findings:
            remarks.append("It learns from rewards of its own making, not from the world's.")
        given = gamma_given(self.ledger, rule.gamma)
        rule = replace(rule, right_future=self._instead() if found else None, right_gamma=given)
        is_greedy = (
            self.ledger.width > 1
            and len(samples)
            and (NEXT_MOVE.value(samples) == MAX.value(samples)).all()
        )
        alike = ("sarsa", "q-learning", "expected-sarsa") if is_greedy and not found else ()
        return Reading(
            self.name,
            None if rule.form.is_made_up else rule.alpha,
            rule.gamma if self.fit.on_future and not rule.form.is_made_up else None,
            tuple(sorted(findings, key=lambda finding: finding.step)),
            tuple(remarks),
            rule=rule,
            is_of_values=bool(self.fit.on_future),
            minimises=self.seen.minimises,
            alike=alike,
        )

    def _has_no_discount(self) -> bool:
        return self.fit.future is NOTHING and 0 in self.ledger.constants("gamma")

    def _is_masked(self) -> bool:
        """No move that it ever makes in the next state is better than the one that it takes."""
        if self.fit.future.slip != RESAMPLED:
            return False
        ledger, samples = self.ledger, self.seen.samples
        is_made = np.bincount(ledger.own_entry, minlength=len(ledger.first)) > 0
        made = is_made.reshape(-1, ledger.width)[samples.moves.next_state]
        is_better = samples.next_row > (self.seen.future + samples.slack)[:, None]
        has_a_choice = (made.sum(axis=1) > 1).any()  # or it only repeats one move
        return bool(has_a_choice and not (made & is_better).any())

    def _wrong_future(self) -> Iterator[Finding]:
        future, samples = self.fit.future, self.seen.samples
        is_wrong = self.seen.future != self._right_future(samples)
        if future.slip == RESAMPLED:
            message = (
                "The update looks ahead to one next move, but another is then made. "
                "Sarsa must take the A′ of its update."
            )
            fix = "state, action = next_state, next_action  # and do not choose again"
            brief = "it does not take the A′ of its update"
            yield from self._first(samples, is_wrong, "resampled-action", message, brief, fix)
            return
        message = f"For the value of the future it takes {future.slip}."
        brief = f"its future is {future.symbols.strip()}"
        if future is NOTHING:
            message = "The next state's value is never added, so no reward can spread back."
        yield from self._first(samples, is_wrong, "wrong-future", message, brief)

    def _wrong_weights(self) -> Iterator[Finding]:
        form, _, gamma = self.seen.written
        given = gamma_given(self.ledger, gamma) if self.fit.on_future else None
        if form is RIGHT and given is None:
            return
        message, brief = form.fault, f"its sum is {form.symbols.replace('F', 'Q′')}"
        if form is RIGHT and given is not None:
            message, brief = ignored_gamma(self.ledger, gamma, given)
        steps = np.sort(np.append(self.seen.samples.steps, self.seen.ends.steps))[:1000]
        everything = Samples(self.ledger, steps)
        yield from self._first(everything, steps >= 0, "wrong-weights", message, brief)

    def _at_the_end(self) -> Iterator[Finding]:
        fit, ends = self.fit, self.seen.ends
        options = self.seen.options_at_the_end()
        counts = abs(fit.on_future * options) > 10 * fit.slack(ends)[:, None]
        adds = np.zeros(len(ends), bool)
        for paid in (-fit.on_old * ends.reward, self.seen.usual_pay(ends)):
            adds |= (self.seen.leaves(ends, options, paid) & counts).any(axis=1)
        if self.seen.on_reward is None and fit.on_old:
            # A shaped reward is a round number, unless a future has been added to it.
            whole = fit.rest(ends, 0)[:, None] / -fit.on_old
            slack = fit.slack(ends)[:, None] / abs(fit.on_old)
            less = whole - fit.on_future / -fit.on_old * options
            is_round = (abs(less - np.round(less, 2)) <= slack) & counts & (slack < 1e-4)
            if is_round.any(axis=1).all():
                adds |= (is_round & (abs(whole - np.round(whole, 3)) > slack)).any(axis=1)
        # Without a discount, a bonus of the script's own could be just that value.
        if self.seen.written.gamma == 1 and self.seen.on_reward is None and not adds.all():
            return
        message = (
            "The episode had ended, yet the update added a value for what comes next. "
            "Nothing does, so the target should be the reward alone."
        )
        brief = "it adds a future after the end"
        yield from self._first(ends, adds, "bootstraps-terminal", message, brief)

    def _at_the_limit(self) -> Iterator[Finding]:
        fit, cuts, ledger = self.fit, self.seen.cuts, self.ledger
        lengths = np.arange(ledger.steps) - ledger.episode_began
        counts = abs(fit.on_future * self.seen.options(cuts)) > 10 * fit.slack(cuts)[:, None]
        # A script that shapes an end's reward may do the same at the limit.
        pays = self.seen.usual_pay(cuts), self.seen.pay_for_an_end(cuts)
        drops = np.any(
            [self.seen.leaves(cuts, np.zeros((1, 1)), pay)[:, 0] for pay in pays], axis=0
        )
        # An episode that a script ends for a reason of its own has not met the limit.
        is_at_the_limit = lengths[cuts.steps] == lengths.max()
        is_for_a_reason = (lengths[cuts.steps][drops & counts.all(axis=1)] < lengths.max()).any()
        if is_for_a_reason:
            return
        message = (
            "Only the step limit stopped this episode, yet the update took its future to be 0. "
            "An episode that is truncated has not ended, so its future still counts."
        )
        brief = "it drops the future at the step limit"
        is_wrong = drops & counts.all(axis=1) & is_at_the_limit
        yield from self._first(cuts, is_wrong, "cut-as-ended", message, brief)

    def _instead(self) -> futures.Future:
        """The future that it was probably meant to have."""
        return {"sarsa": NEXT_MOVE, "td": NEXT_STATE}.get(self.name, MAX)

    def _right_future(self, samples: Samples) -> Floats:
        future, moves = self.fit.future, samples.moves
        if future.slip and not self.seen.minimises:
            future = self._instead()
        if future is NEXT_MOVE:  # after a cut, any move might have come next
            values = np.where(moves.is_last, MAX.value(samples), NEXT_MOVE.value(samples))
        else:
            values = self.fit._replace(future=future).future_of(samples)
        return np.where(moves.ended, 0, values)

    def _first(
        self, samples: Samples, is_wrong: Flags, code: Code, message: str, brief: str, fix: str = ""
    ) -> Iterator[Finding]:
        """The first of these updates that comes out otherwise than a right one would."""
        fit, written = self.fit, self.seen.written
        alphas = np.full(len(samples), written.alpha)
        if fit.schedule is not None:
            alphas = fit.sizes(samples) * (written.alpha if written.form is RIGHT else 1)
        gamma = gamma_given(self.ledger, written.gamma) or written.gamma or 1
        future, reward = self._right_future(samples), samples.reward
        if code == "cut-as-ended" and fit.on_old:
            reward = fit.rest(samples, 0) / -fit.on_old
        elif self.seen.rule.is_shaped and fit.on_old and fit.on_future and written.form is RIGHT:
            paid = self.seen.usual_pay(samples)
            reward = np.where(np.isnan(paid), reward, paid / -fit.on_old)
        expected = samples.old + alphas * (reward + gamma * future - samples.old)
        differs = np.flatnonzero(is_wrong & np.isfinite(expected) & ~samples.match(expected))
        if not len(differs):
            return
        at, one = differs[0], samples.only(differs[:1])
        right = Terms(samples.old[at], snapped(reward[at]), future[at], alphas[at], gamma)
        wanted, got = apart(expected[at], samples.new[at])
        name = entry_name(self.ledger, self.ledger.own_entry[one.steps[0]])
        terms = self.seen.rule.terms_of(one)
        working = f"{in_numbers(written.form.working, terms._asdict())} = " if terms else ""
        yield finding_at(
            self.ledger,
            one.steps[0],
            code,
            message,
            brief,
            expected=f"{name} = {in_numbers(RIGHT.working, right._asdict())} = {wanted}",
            got=f"{name} = {working}{got}",
            fix=fix or right_line(self.name),
        )
