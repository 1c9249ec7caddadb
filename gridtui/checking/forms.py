"""The ways in which an update's sum gets written: the right one, and the usual slips."""

import re
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from gridtui.checking.samples import is_close, snapped


class Weights(NamedTuple):
    """new = old × `old` + R × `reward` + future × `future`."""

    old: float
    reward: float | None  # not known, if the reward is shaped
    future: float

    @property
    def look_right(self) -> bool:
        """As those of a right rule do, perhaps with a scaled reward."""
        alpha = 1 - self.old
        is_bounded = 0 < alpha <= 1 and 0 <= snapped(self.future / alpha) <= 1
        return is_bounded and (self.reward is None or self.reward > 0)


class Form(NamedTuple):
    symbols: str  # F is the future
    sum: Callable[[float, float, float, float, float], float]  # of Q, R, F, α and γ
    fault: str = ""
    is_made_up: bool = False  # from its weights, and so has no α or γ

    def gives(self, weights: Weights, alpha: float, gamma: float) -> bool:
        units = (1, 0, 0), (0, 1, 0), (0, 0, 1)
        return all(
            weight is None or is_close(weight, self.sum(*unit, alpha, gamma))
            for weight, unit in zip(weights, units, strict=True)
        )

    @property
    def working(self) -> str:
        """As a learner's WORKING."""
        names = {"Q": "old", "R": "reward", "F": "future", "α": "alpha", "γ": "gamma"}
        spaced = re.sub(r"(?<=[αγ)])(?=[QRF(γ])", "×", self.symbols)
        return re.sub("[QRFαγ]", lambda letter: f"{{{names[letter[0]]}}}", spaced)


RIGHT = Form("Q + α(R + γF − Q)", lambda q, r, f, a, g: q + a * (r + g * f - q))
_BRACKET = "A bracket is misplaced: "
DISCOUNTED_OLD = Form(
    "Q + α(R + γ(F − Q))",
    lambda q, r, f, a, g: q + a * (r + g * (f - q)),
    _BRACKET + "γ multiplies the old value as well as the future.",
)
WRONG_FORMS = (
    Form(
        "Q + α(R + γF)",
        lambda q, r, f, a, g: q + a * (r + g * f),
        "The old value is never subtracted, so the values pile up and never settle.",
    ),
    Form(
        "α(R + γF − Q)",
        lambda q, r, f, a, g: a * (r + g * f - q),
        "It has = where += belongs, so the change takes the old value's place.",
    ),
    Form(
        "Q − α(R + γF − Q)",
        lambda q, r, f, a, g: q - a * (r + g * f - q),
        "A sign is wrong, so each update moves the value away from its target.",
    ),
    Form(
        "Q + α(R + γF + Q)",
        lambda q, r, f, a, g: q + a * (r + g * f + q),
        "A sign is wrong: the old value is added inside the bracket, and should be subtracted.",
    ),
    Form(
        "Q + α(R − γF − Q)",
        lambda q, r, f, a, g: q + a * (r - g * f - q),
        "A sign is wrong: the future is subtracted, and should be added.",
    ),
    Form(
        "Q + α(−R + γF − Q)",
        lambda q, r, f, a, g: q + a * (-r + g * f - q),
        "A sign is wrong: the reward is subtracted, so it seeks what it should avoid.",
    ),
    Form(
        "Q + α(γF − Q)",
        lambda q, r, f, a, g: q + a * (g * f - q),
        "The reward is left out of the target.",
    ),
    Form(
        "Q + Q + α(R + γF − Q)",
        lambda q, r, f, a, g: 2 * q + a * (r + g * f - q),
        "It has += where = belongs, so the old value is counted twice.",
    ),
    DISCOUNTED_OLD,
    Form(
        "Q + α(γ(R + F) − Q)",
        lambda q, r, f, a, g: q + a * (g * (r + f) - q),
        _BRACKET + "γ multiplies the reward as well as the future.",
    ),
    Form(
        "Q + αR + γF − Q",
        lambda q, r, f, a, g: a * r + g * f,
        "The brackets are missing, so α multiplies only the reward.",
    ),
    Form(
        "Q + α(R + γF) − Q",
        lambda q, r, f, a, g: a * (r + g * f),
        "The old value is lost: either − Q stands outside the bracket, or (1 − α)Q is missing.",
    ),
    Form(
        "(1 − α)Q + αR + γF",
        lambda q, r, f, a, g: (1 - a) * q + a * r + g * f,
        _BRACKET + "α multiplies the reward, but not the future.",
    ),
    Form(
        "(1 − α)Q + R + γF",
        lambda q, r, f, a, g: (1 - a) * q + r + g * f,
        _BRACKET + "α does not multiply the target.",
    ),
    Form(
        "Q + (R + γF − Q)/α",
        lambda q, r, f, a, g: q + (r + g * f - q) / a,
        "It divides by α, and should multiply.",
    ),
)


class Written(NamedTuple):
    """A form, with the numbers that the program has in it."""

    form: Form
    alpha: float
    gamma: float


def form_of(weights: Weights, alphas: Sequence[float], gammas: Sequence[float]) -> Written:
    """`alphas` and `gammas` are the values of the program's variables that are so named.

    Some slips act just as a right rule with other settings would. Only those tell them apart.
    """
    alpha = snapped(1 - weights.old)
    right = Written(RIGHT, alpha, snapped(weights.future / alpha) if alpha else 0)
    if weights.look_right and weights.reward is not None and is_close(weights.reward, alpha):
        return right
    named = list(product(alphas, gammas))
    unpaid = weights._replace(reward=None)
    if weights.reward is None and any(RIGHT.gives(unpaid, *pair) for pair in named):
        return right
    for form, pair in product(WRONG_FORMS, named):
        if pair[0] and form.gives(weights, *pair) and not RIGHT.gives(weights, *pair):
            return Written(form, *pair)
    if alpha > 1 and 0 <= right.gamma <= 1 and RIGHT.gives(weights, *right[1:]) and weights.reward:
        return right  # but for an α that is too large
    if weights.look_right:
        return _discounted_old(weights) or right
    return _with_any_settings(weights) or _by_its_weights(weights, named)


def _discounted_old(weights: Weights) -> Written | None:
    """It acts as γ = 1 would, with rewards divided by a number such as 0.9 or 0.99."""
    if weights.reward is None or not is_close(weights.future, 1 - weights.old):
        return None
    gamma = snapped(weights.future / weights.reward)
    alpha, seeming_alpha = snapped(weights.reward), snapped(weights.future)
    is_a_discount = 0.5 < gamma < 1 and gamma == round(gamma, 3)
    is_likelier = len(str(alpha)) < len(str(seeming_alpha)) or alpha == 1
    return Written(DISCOUNTED_OLD, alpha, gamma) if is_a_discount and is_likelier else None


def _with_any_settings(weights: Weights) -> Written | None:
    old, reward, future = weights
    for form, guess in product(WRONG_FORMS, (reward or 0, 1 - old, old, 2 - old)):
        if 0 < (alpha := snapped(abs(guess))) <= 1:
            for gamma in map(snapped, (abs(future) / alpha, abs(future))):
                if gamma <= 1 and form.gives(weights, alpha, gamma):
                    return Written(form, alpha, gamma)
    return None


def _by_its_weights(weights: Weights, named: Sequence[tuple[float, float]]) -> Written:
    old, reward, future = (snapped(weight or 0) for weight in weights)
    symbols = f"({old:g})Q + ({reward:g})R + ({future:g})F".replace("-", "−")
    fault = "Its terms have the wrong weights, which should be 1 − α, α and αγ."
    form = Form(symbols, lambda q, r, f, a, g: old * q + reward * r + future * f, fault, True)
    alpha = min(abs(reward), 1) or 1
    return Written(form, *(named[0] if named else (alpha, min(abs(future) / alpha, 1))))
