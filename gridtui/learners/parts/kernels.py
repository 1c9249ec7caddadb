"""Marks for the functions that the engine may compile. They change nothing by themselves.

A kernel allocates nothing, and uses plain loops and `math`: NumPy's `sum`, `exp` and `**`
round differently once compiled, and a run must be the same to the last bit either way.
"""

from collections.abc import Callable
from typing import TypeVar

Function = TypeVar("Function", bound=Callable[..., object])

KERNELS: list[Callable[..., object]] = []
COMMENTARY: set[Callable[..., object]] = set()


def kernel(function: Function) -> Function:
    KERNELS.append(function)
    return function


def commentary(function: Function) -> Function:
    """A function that only informs the screen. Compiled code leaves its calls out."""
    COMMENTARY.add(function)
    return function
