"""Holds a rule that has been fitted against the book, and tells where it first goes wrong."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from gridtui.arrays import Flags, Floats
from gridtui.checking import futures
from gridtui.checking.choices import chooses_at_random
from gridtui.checking.diagnosis import Code, Finding
from gridtui.checking.fitting import Fit
from gridtui.checking.forms import RIGHT, Weights, Written, form_of
from gridtui.checking.futures import MAX, NEXT_MOVE, NEXT_STATE, NOTHING
from gridtui.checking.ledger import Ledger
from gridtui.checking.one_step import RESAMPLED, VERIFIED, split
from gridtui.checking.rule import Reading, Rule, Terms
from gridtui.checking.samples import LARGEST, Samples, is_close, snapped
from gridtui.checking.wording import apart, entry_name, finding_at, in_numbers, right_line
from gridtui.words import number

UNEXPLAINED = 0.02  # the share of updates that may follow no rule, as when a table is made afresh


def read_rule(ledger: Ledger, fit: Fit, chosen: Flags) -> Reading | None:
    """`chosen` are the steps that show the rule. None, if too many do not bear it out."""
    inquiry = _Inquiry(ledger, fit, chosen)
    return inquiry.reading() if inquiry.is_borne_out() else None


def gamma_given(ledger: Ledger, gamma: float) -> float | None:
    """The γ that the program has, if it plainly learns with another."""
    named = [float(value) for one in ledger.numbers("gamma") for value in (one[0], one[-1])]
    constants = ledger.constants("gamma")
    if not constants or any(is_close(gamma, one) for one in named):
        return None
    is_alpha = any(is_close(gamma, one) for one in ledger.constants("alpha"))
    is_lost = gamma in (0, 1) or is_alpha or is_close(gamma, 1 - constants[-1])
    return constants[-1] if is_lost or ledger.recording.is_given_gamma else None


def ignored_gamma(gamma: float, given: float) -> tuple[str, str]:
    """In full, and in brief."""
    brief = f"it discounts by {number(gamma)}, but its γ is {number(given)}"
    if gamma == 1:
        return f"The future is not discounted, although γ is {number(given)}.", brief
    return f"The future is multiplied by {number(gamma)}, although γ is {number(given)}.", brief


class _Inquiry:
    def __init__(self, ledger: Ledger, fit: Fit, chosen: Flags) -> None:
        self.ledger, self.fit = ledger, fit
        samples, self.ends = split(ledger, chosen, VERIFIED)
        future = fit.future_of(samples)
        is_known = np.isfinite(future) & (abs(future) < LARGEST)
        self.samples, self.future = samples.only(is_known), future[is_known]
        self.paid = fit.rest(self.samples, self.future)  # d
        stops = ledger.moves.is_last & ~ledger.moves.ended & ledger.has_own_update
        self.cuts = Samples(ledger, np.flatnonzero(stops)).few(VERIFIED)

        self.on_reward = self._weight_of_the_reward()
        self.written = self._written()
        is_plain = self.written.form is not RIGHT or is_close(self.on_reward or 0, -fit.on_old)
        self.rule = Rule(fit, self.written, self.on_reward is None or not is_plain)
        self.minimises = fit.future is futures.LOWEST and (self.on_reward or 0) < 0
        if self.minimises:
            self.written = Written(RIGHT, -fit.on_old, snapped(fit.on_future / -fit.on_old))
            self.rule = Rule(fit, self.written, is_shaped=True)

    # What it does with the reward.

    def _options(self, samples: Samples) -> Floats:
        """[sample, option]: what it may have taken for the future, where no next move is made."""
        if self.fit.future.symbols == NEXT_MOVE.symbols:
            return samples.next_row
        return self.fit.future_of(samples)[:, None]

    def _options_at_the_end(self) -> Floats:
        """It may also have looked on to the start of the next episode."""
        ends, ledger = self.ends, self.ledger
        starts = ledger.moves.state[np.minimum(ends.steps + 1, ledger.steps - 1)]
        return np.column_stack(
            [self._options(ends), ledger.rows_before(ends.steps, starts).max(axis=1)]
        )

    def _leaves(self, samples: Samples, future: Floats, paid: Floats) -> Flags:
        """[sample, option]: whether that future leaves just `paid` for the reward."""
        rest = self.fit.rest(samples, 0)[:, None] - self.fit.on_future * future
        return abs(rest - paid[:, None]) <= self.fit.slack(samples)[:, None]

    def _weight_of_the_reward(self) -> float | None:
        """b, if d is b·R on every step."""
        fit, samples, ends = self.fit, self.samples, self.ends
        options = np.column_stack([np.zeros(len(ends)), self._options_at_the_end()])
        guesses = [-fit.on_old]
        for some, paid in ((samples, self.paid), (ends, fit.rest(ends, 0))):
            if len(paying := np.flatnonzero(some.reward)):
                surest = paying[(fit.slack(some)[paying] / abs(some.reward[paying])).argmin()]
                guesses.append(snapped(paid[surest] / some.reward[surest]))
        if fit.is_one_of_many:
            return guesses[0]
        for weight in guesses:
            in_the_middle = abs(self.paid - weight * samples.reward) <= fit.slack(samples)
            at_the_end = self._leaves(ends, options, weight * ends.reward).any(axis=1)
            if all((~one).sum() <= UNEXPLAINED * one.size for one in (in_the_middle, at_the_end)):
                return weight
        return None

    def _usual_pay(self, samples: Samples) -> Floats:
        """d, as it is for like moves in mid-episode; nan where that is not known."""
        if self.on_reward is not None:
            return self.on_reward * samples.reward
        unit, middle = -self.fit.on_old, self.samples
        shifts = self.paid - unit * middle.reward
        if len(middle) and (abs(shifts - np.median(shifts)) <= self.fit.slack(middle)).all():
            paid: Floats = unit * samples.reward + np.median(shifts)
            return paid
        known = dict(zip(_keys(middle), self.paid.tolist(), strict=True))
        return np.array([known.get(key, np.nan) for key in _keys(samples)])

    def is_borne_out(self) -> bool:
        """A shaped reward must be the same for like moves."""
        samples = self.samples
        if self.on_reward is not None or not len(samples):
            return True
        usual = np.zeros(samples.kinds.max() + 1)
        by_slack = np.argsort(-self.fit.slack(samples))
        usual[samples.kinds[by_slack]] = self.paid[by_slack]
        is_odd = abs(self.paid - usual[samples.kinds]) > 2 * self.fit.slack(samples)
        return bool(is_odd.mean() <= UNEXPLAINED)

    def _written(self) -> Written:
        fit, ledger, alphas = self.fit, self.ledger, self.ledger.constants("alpha")
        size = 1.0
        if fit.schedule is not None:
            if fit.kept and fit.on_old == -1 and self._weights(1).look_right:
                return Written(RIGHT, 1, fit.on_future)
            size, alphas = 0.3, [0.3]  # any will do, to tell the form
        written = form_of(self._weights(size), alphas, ledger.constants("gamma"))
        is_negated = (self.on_reward or 0) < 0 and self._weights(size)._replace(
            reward=None
        ).look_right
        if is_negated and not ledger.recording.venue.world.stages[0].has_rules:
            return form_of(self._weights(size)._replace(reward=None), [], [])  # it may be a cost
        return written

    def _weights(self, size: float) -> Weights:
        fit, reward = self.fit, self.on_reward
        on_reward = None if reward is None else size * reward
        return Weights(fit.kept + size * fit.on_old, on_reward, size * fit.on_future)

    # The findings.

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
        elif future.slip and not (self.minimises or self._has_no_discount()):
            return self._with(remarks, *self._wrong_future())
        return self._with(remarks)

    def _with(self, remarks: list[str], *found: Finding) -> Reading:
        rule, samples = self.rule, self.samples
        findings = [*found, *self._wrong_weights(), *self._at_the_end(), *self._at_the_limit()]
        if self.minimises:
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
            rule.alpha,
            rule.gamma if self.fit.on_future else None,
            tuple(sorted(findings, key=lambda finding: finding.step)),
            tuple(remarks),
            rule=rule,
            is_of_values=bool(self.fit.on_future),
            minimises=self.minimises,
            alike=alike,
        )

    def _has_no_discount(self) -> bool:
        return self.fit.future is NOTHING and 0 in self.ledger.constants("gamma")

    def _is_masked(self) -> bool:
        """No move that it ever makes in the next state is better than the one that it takes."""
        if self.fit.future.slip != RESAMPLED:
            return False
        ledger, samples = self.ledger, self.samples
        is_made = np.bincount(ledger.own_entry, minlength=len(ledger.first)) > 0
        made = is_made.reshape(-1, ledger.width)[samples.moves.next_state]
        return not (made & (samples.next_row > self.future[:, None] + samples.slack[:, None])).any()

    def _wrong_future(self) -> Iterator[Finding]:
        future, samples = self.fit.future, self.samples
        right = self._right_future(samples)
        if future.slip == RESAMPLED:
            message = (
                "The update looks ahead to one next move, but another is then made. "
                "Sarsa must take the A′ of its update."
            )
            fix = "state, action = next_state, next_action  # and do not choose again"
            brief = "it does not take the A′ of its update"
            yield from self._first(
                samples, self.future != right, "resampled-action", message, brief, fix
            )
            return
        message = f"For the value of the future it takes {future.slip}."
        brief = f"its future is {future.symbols.strip()}"
        if future is NOTHING:
            message = "The next state's value is never added, so no reward can spread back."
        yield from self._first(samples, self.future != right, "wrong-future", message, brief)

    def _wrong_weights(self) -> Iterator[Finding]:
        form, _, gamma = self.written
        given = gamma_given(self.ledger, gamma) if self.fit.on_future else None
        if form is RIGHT and given is None:
            return
        message, brief = form.fault, f"its sum is {form.symbols.replace('F', 'Q′')}"
        if form is RIGHT and given is not None:
            message, brief = ignored_gamma(gamma, given)
        steps = np.sort(np.append(self.samples.steps, self.ends.steps))[:1000]
        everything = Samples(self.ledger, steps)
        yield from self._first(everything, steps >= 0, "wrong-weights", message, brief)

    def _at_the_end(self) -> Iterator[Finding]:
        fit, ends = self.fit, self.ends
        options = self._options_at_the_end()
        counts = abs(fit.on_future * options) > 10 * fit.slack(ends)[:, None]
        adds = np.zeros(len(ends), bool)
        for paid in (-fit.on_old * ends.reward, self._usual_pay(ends)):
            adds |= (self._leaves(ends, options, paid) & counts).any(axis=1)
        if self.on_reward is None and fit.on_old:
            # A shaped reward is a round number, unless a future has been added to it.
            whole = fit.rest(ends, 0)[:, None] / -fit.on_old
            slack = fit.slack(ends)[:, None] / abs(fit.on_old)
            less = whole - fit.on_future / -fit.on_old * options
            is_round = (abs(less - np.round(less, 2)) <= slack) & counts & (slack < 1e-4)
            if is_round.any(axis=1).all():
                adds |= (is_round & (abs(whole - np.round(whole, 3)) > slack)).any(axis=1)
        # Without a discount, a bonus of the script's own could be just that value.
        if self.written.gamma == 1 and self.on_reward is None and not adds.all():
            return
        message = (
            "The episode had ended, yet the update added a value for what comes next. "
            "Nothing does, so the target should be the reward alone."
        )
        brief = "it adds a future after the end"
        yield from self._first(ends, adds, "bootstraps-terminal", message, brief)

    def _at_the_limit(self) -> Iterator[Finding]:
        fit, cuts, ledger = self.fit, self.cuts, self.ledger
        lengths = np.arange(ledger.steps) - ledger.episode_began
        counts = abs(fit.on_future * self._options(cuts)) > 10 * fit.slack(cuts)[:, None]
        drops = self._leaves(cuts, np.zeros((len(cuts), 1)), self._usual_pay(cuts))[:, 0]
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
        if future.slip and not self.minimises:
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
        fit, written = self.fit, self.written
        alphas = np.full(len(samples), written.alpha)
        if fit.schedule is not None:
            alphas = fit.sizes(samples) * (written.alpha if written.form is RIGHT else 1)
        gamma = gamma_given(self.ledger, written.gamma) or written.gamma or 1
        future, reward = self._right_future(samples), samples.reward
        if self.rule.is_shaped and fit.on_old and written.form is RIGHT:
            reward = np.where(
                np.isnan(paid := self._usual_pay(samples)), reward, paid / -fit.on_old
            )
        expected = samples.old + alphas * (reward + gamma * future - samples.old)
        differs = np.flatnonzero(is_wrong & np.isfinite(expected) & ~samples.match(expected))
        if not len(differs):
            return
        at, one = differs[0], samples.only(differs[:1])
        right = Terms(samples.old[at], snapped(reward[at]), future[at], alphas[at], gamma)
        wanted, got = apart(expected[at], samples.new[at])
        name = entry_name(self.ledger, self.ledger.own_entry[one.steps[0]])
        terms = self.rule.terms_of(one)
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


def _keys(samples: Samples) -> Iterator[tuple[int, int, int]]:
    moves = samples.moves
    return zip(moves.state.tolist(), moves.action.tolist(), moves.next_state.tolist(), strict=True)
