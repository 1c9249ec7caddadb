"""Watch tabular reinforcement learning happen, and understand it."""

from importlib import import_module
from typing import TYPE_CHECKING

from gridtui.errors import InputError

if TYPE_CHECKING:
    from gridtui.api import Results, Solution, World, load_world, solve, train

__version__ = "0.1.0"
__all__ = ["InputError", "Results", "Solution", "World", "load_world", "solve", "train"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `gridtui --help` does not wait for NumPy.
    if name in __all__:
        return getattr(import_module("gridtui.api"), name)
    raise AttributeError(f"module 'gridtui' has no attribute {name!r}")
