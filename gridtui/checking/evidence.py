"""What a fit leaves for the reward, and so the form in which the update is written."""

from collections.abc import Iterator

import numpy as np

from gridtui.arrays import Flags, Floats
from gridtui.checking import futures
from gridtui.checking.fitting import Fit
from gridtui.checking.forms import RIGHT, WRONG_FORMS, Weights, Written, form_of
from gridtui.checking.futures import NEXT_MOVE
from gridtui.checking.ledger import Ledger
from gridtui.checking.one_step import VERIFIED, split
from gridtui.checking.rule import Rule
from gridtui.checking.samples import LARGEST, Samples, is_close, snapped

UNEXPLAINED = 0.02  # the share of updates that may follow no rule, as when a table is made afresh


class Evidence:
    """`samples` are from mid-episode, `ends` end one, and `cuts` stop one short."""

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
        is_negated = (self.on_reward or 0) < 0 and fit.on_old < 0
        self.minimises = fit.future is futures.LOWEST and is_negated
        if self.minimises:
            self.written = Written(RIGHT, -fit.on_old, snapped(fit.on_future / -fit.on_old))
            self.rule = Rule(fit, self.written, is_shaped=True)

    def options(self, samples: Samples) -> Floats:
        """[sample, option]: what it may have taken for the future, where no next move is made."""
        if self.fit.future.symbols == NEXT_MOVE.symbols:
            return samples.next_row
        return self.fit.future_of(samples)[:, None]

    def options_at_the_end(self) -> Floats:
        """It may also have looked on to the start of the next episode."""
        ends, ledger = self.ends, self.ledger
        starts = ledger.moves.state[np.minimum(ends.steps + 1, ledger.steps - 1)]
        return np.column_stack(
            [self.options(ends), ledger.rows_before(ends.steps, starts).max(axis=1)]
        )

    def leaves(self, samples: Samples, future: Floats, paid: Floats) -> Flags:
        """[sample, option]: whether that future leaves just `paid` for the reward."""
        rest = self.fit.rest(samples, 0)[:, None] - self.fit.on_future * future
        return abs(rest - paid[:, None]) <= self.fit.slack(samples)[:, None]

    def _weight_of_the_reward(self) -> float | None:
        """b, if d is b·R on every step."""
        fit, samples, ends = self.fit, self.samples, self.ends
        options = np.column_stack([np.zeros(len(ends)), self.options_at_the_end()])
        guesses = [-fit.on_old]
        for some, paid in ((samples, self.paid), (ends, fit.rest(ends, 0))):
            if len(paying := np.flatnonzero(some.reward)):
                surest = paying[(fit.slack(some)[paying] / abs(some.reward[paying])).argmin()]
                guesses.append(snapped(paid[surest] / some.reward[surest]))
        if fit.is_one_of_many:
            return guesses[0]
        for weight in guesses:
            in_the_middle = abs(self.paid - weight * samples.reward) <= fit.slack(samples)
            at_the_end = self.leaves(ends, options, weight * ends.reward).any(axis=1)
            if all((~one).sum() <= UNEXPLAINED * one.size for one in (in_the_middle, at_the_end)):
                return weight
        return None

    def usual_pay(self, samples: Samples) -> Floats:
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

    def pay_for_an_end(self, samples: Samples) -> Floats:
        """d, as it is where an episode ends with that reward, or else with any."""
        unit, rewards = -self.fit.on_old, self.ends.reward
        extras = self.fit.rest(self.ends, 0) - unit * rewards
        known = dict(zip(rewards.tolist(), extras.tolist(), strict=True))
        usual = next(iter(known.values()), np.nan)
        return np.array([unit * one + known.get(one, usual) for one in samples.reward.tolist()])

    def is_borne_out(self) -> bool:
        """A shaped reward must be the same for like moves."""
        samples, fit = self.samples, self.fit
        if not (fit.on_old or fit.on_future or self.on_reward):  # it only counts
            return False
        if fit.future.slip and self.written.form not in (RIGHT, *WRONG_FORMS):  # far from any rule
            return False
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
        unpaid = self._weights(size)._replace(reward=None)
        may_be_a_cost = not ledger.recording.venue.world.stages[0].has_rules
        if (self.on_reward or 0) < 0 and unpaid.look_right and may_be_a_cost:
            return form_of(unpaid, [], [])
        return written

    def _weights(self, size: float) -> Weights:
        fit, reward = self.fit, self.on_reward
        on_reward = None if reward is None else size * reward
        return Weights(fit.kept + size * fit.on_old, on_reward, size * fit.on_future)


def _keys(samples: Samples) -> Iterator[tuple[int, int, int]]:
    moves = samples.moves
    return zip(moves.state.tolist(), moves.action.tolist(), moves.next_state.tolist(), strict=True)
