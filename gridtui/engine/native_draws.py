"""`rng` in compiled code: the very numbers that NumPy's `Generator` draws from SFC64.

Calling out to NumPy for each would cost a quarter of a step, and Numba has no `choice`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.extending import overload_method, register_jitable
from numpy.typing import NDArray

# Any, in this file: Numba's types are untyped, and so is NumPy's state.

# Kernels allocate nothing, so they need no reference counts, which would cost half the speed.
OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True}
WITH_ARRAYS = {**OPTIONS, "_nrt": True}
_HAS_SPARE, _SPARE = 4, 5  # after SFC64's four words: half of a word that is still to be used
_LOW_HALF = 2**32 - 1


class Stream(NamedTuple):
    words: NDArray[np.uint64]


def stream_of(state: Any) -> Stream:
    words = np.empty(6, np.uint64)
    words[:4], words[_HAS_SPARE], words[_SPARE] = (
        state["state"]["state"],
        state["has_uint32"],
        state["uinteger"],
    )
    return Stream(words)


def state_after(stream: Stream, state: Any) -> Any:
    has_spare, spare = stream.words[_HAS_SPARE:].tolist()
    return state | {
        "state": {"state": stream.words[:4]},
        "has_uint32": has_spare,
        "uinteger": spare,
    }


def _method(name: str, options: Any = OPTIONS) -> Callable[[Callable[..., Any]], Any]:
    return overload_method(numba.types.NamedUniTuple, name, jit_options=options, strict=False)  # type: ignore[no-any-return]


@register_jitable(**OPTIONS)  # type: ignore[untyped-decorator]
def _word(words: Any) -> Any:
    a, b, c, counter = words[0], words[1], words[2], words[3]
    drawn = a + b + counter
    words[0] = b ^ (b >> np.uint64(11))
    words[1] = c + (c << np.uint64(3))
    words[2] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + drawn
    words[3] = counter + np.uint64(1)
    return drawn


@register_jitable(**OPTIONS)  # type: ignore[untyped-decorator]
def _half_word(words: Any) -> Any:
    if words[_HAS_SPARE]:
        words[_HAS_SPARE] = 0
        return words[_SPARE]
    word = _word(words)
    words[_HAS_SPARE], words[_SPARE] = 1, word >> np.uint64(32)
    return word & np.uint64(_LOW_HALF)


@register_jitable(**OPTIONS)  # type: ignore[untyped-decorator]
def _below(words: Any, size: int) -> Any:
    """By Lemire's method: scale a draw, and draw again where that would be uneven."""
    if not 0 < size < _LOW_HALF:
        raise ValueError
    if size == 1:
        return 0
    scale, low_half = np.uint64(size), np.uint64(_LOW_HALF)
    scaled = _half_word(words) * scale
    if scaled & low_half < scale:
        uneven = np.uint64(2**32 % size)
        while scaled & low_half < uneven:
            scaled = _half_word(words) * scale
    return np.int64(scaled >> np.uint64(32))


def _are_whole(*kinds: Any) -> bool:
    return all(isinstance(kind, numba.types.Integer) for kind in kinds)


def _is_left_out(kind: Any) -> bool:
    return kind is None or isinstance(kind, numba.types.Omitted | numba.types.NoneType)


@_method("random")
def _random(rng: Any) -> Any:
    if rng.instance_class is Stream:
        return lambda rng: float(np.int64(_word(rng.words) >> np.uint64(11))) * 2.0**-53
    return None


@_method("uniform")
def _uniform(rng: Any, low: Any = 0.0, high: Any = 1.0) -> Any:
    def uniform(rng: Any, low: Any = 0.0, high: Any = 1.0) -> Any:
        if not 0 <= high - low < np.inf:
            raise ValueError
        return low + (high - low) * rng.random()

    return uniform if rng.instance_class is Stream else None


@_method("integers")
def _integers(rng: Any, low: Any, high: Any = None) -> Any:
    if rng.instance_class is Stream and _are_whole(low) and _is_left_out(high):
        return lambda rng, low, high=None: _below(rng.words, low)
    if rng.instance_class is Stream and _are_whole(low, high):
        return lambda rng, low, high=None: low + _below(rng.words, high - low)
    return None


@register_jitable(**WITH_ARRAYS)  # type: ignore[untyped-decorator]
def _pick(rng: Any, size: int, chances: Any) -> Any:
    if chances is None:
        return _below(rng.words, size)
    totals = np.cumsum(chances)
    if len(totals) != size or not (chances.min() >= 0 and abs(totals[-1] - 1) < 1e-9):
        raise ValueError
    return np.searchsorted(totals / totals[-1], rng.random(), side="right")


@_method("choice", WITH_ARRAYS)
def _choice(rng: Any, a: Any, size: Any = None, replace: Any = None, p: Any = None) -> Any:
    if not (rng.instance_class is Stream and _is_left_out(size) and _is_left_out(replace)):
        return None
    if _are_whole(a):
        return lambda rng, a, size=None, replace=None, p=None: _pick(rng, a, p)
    return lambda rng, a, size=None, replace=None, p=None: a[_pick(rng, len(a), p)]
