"""How numbers and users' text are written, on screen and in reports."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache


def plain(text: str) -> str:
    """Users' text without control characters, so that it can never steer a terminal."""
    if text.isprintable():
        return text
    spaced = (" " if char.isspace() else char for char in text)
    return "".join(char for char in spaced if char.isprintable())


def number(value: float) -> str:
    """A value to about four digits, with a real minus sign."""
    if math.isnan(value):
        return "?"
    sign = "−" if value < 0 else ""
    return sign + _short_exponent(_about_four_digits(abs(value)))


def _about_four_digits(size: float) -> str:
    if math.isinf(size):
        return "∞"
    if size == 0:
        return "0"
    if not 0.001 <= size < 1e7:
        return f"{size:.2g}"
    if size < 1:
        return f"{size:.4g}" if size >= 0.1 else f"{size:.3g}"
    if size < 10:
        return _without_zeros(f"{size:.3f}")
    return _without_zeros(f"{size:,.2f}" if size < 1000 else f"{size:,.1f}")


def _without_zeros(decimal: str) -> str:
    return decimal.rstrip("0").rstrip(".")


def _short_exponent(text: str) -> str:
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def to_digits(value: float, digits: int) -> float:
    """Rounded to so many significant digits."""
    return float(f"{value:.{digits}g}")


def in_full(value: float) -> str:
    """A value with all the digits that are not rounding."""
    sign = "−" if value < 0 else ""
    return sign + _short_exponent(f"{abs(value):,.12g}")


@lru_cache(maxsize=4096)  # most cells hold the same values as in the last frame
def squeezed(value: float, room: int) -> str:
    """A value in as many digits as fit in `room` characters."""
    if value == 0 or not math.isfinite(value):
        return number(value)
    sign, size = "−" if value < 0 else "", abs(float(value))
    for form in _ever_shorter(size):
        is_all_zeros = not form.strip("0.")
        if len(sign + form) <= room and not is_all_zeros:
            return sign + form
    return "≈0" if size < 1 else f"{sign}big"


def _ever_shorter(size: float) -> Iterator[str]:
    if size == round(size):
        yield f"{size:.0f}"
    for decimals in range(3 if size < 1 else 2, -1, -1):
        yield f"{size:.{decimals}f}".lstrip("0")
    for unit, name in ((1e3, "k"), (1e6, "M")):
        if size >= unit:
            yield f"{size / unit:.0f}{name}"
    yield _short_exponent(f"{size:.1e}").replace(".0e", "e")
    yield _short_exponent(f"{size:.0e}")


def decimals_for(values: Iterable[float], room: int) -> int:
    """How many places to give all of these, so that they line up in `room` characters."""
    finite = [value for value in values if math.isfinite(value)]
    largest = max(map(abs, finite), default=0)
    if all(value == round(value) for value in finite):
        return 0
    whole = max(len(f"{value:.0f}") for value in finite)
    if largest < 1 and room < 5:
        whole -= 1  # the 0 before the point is left out
    wanted = 2 if largest >= 1 else 3 if largest >= 0.1 else 4
    return max(min(wanted, room - whole - 1), 0)


@lru_cache(maxsize=4096)
def with_decimals(value: float, decimals: int, room: int) -> str:
    """Unless that is too long, or would pass a small value off as 0."""
    text = f"{value + 0.0:.{decimals}f}"
    if len(text) > room:
        text = text.replace("0.", ".", 1) if abs(value) < 1 else text
    is_lost = value != 0 and not text.strip("-0.")
    if len(text) > room or is_lost or not math.isfinite(value):
        return squeezed(value, room)
    return text.replace("-", "−")


def fitted(value: float, room: int) -> str:
    """As `number` writes it, unless that is too long."""
    text = number(value)
    if len(text) <= room:
        return text
    return squeezed(value, min(room, 5) if abs(value) >= 1e5 else room)  # 200k, and not 200000


def percent(share: float) -> str:
    """Never rounded to 0% or 100%, unless it is."""
    is_near_an_end = 0 < share < 0.02 or 0.98 < share < 1
    return f"{100 * share:.4g}%" if is_near_an_end else f"{share:.0%}"


def count(amount: float, noun: str) -> str:
    """`1 step`, `1,200 steps`, `10.96 steps`."""
    text = _without_zeros(f"{amount:,.2f}" if amount < 100 else f"{amount:,.1f}")
    return f"{text} {noun}" if text == "1" else f"{text} {noun}s"
