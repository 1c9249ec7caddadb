"""Watch tabular reinforcement learning happen, and understand it."""

# Nothing is imported here, not even typing: until the command starts, Ctrl+C shows a traceback.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridtui.api import (
        Comparison,
        InputError,
        Results,
        Solution,
        World,
        compare,
        load_world,
        solve,
        train,
    )

__version__ = "0.1.0"
__all__ = [
    "Comparison",
    "InputError",
    "Results",
    "Solution",
    "World",
    "compare",
    "load_world",
    "solve",
    "train",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `gridtui --help` does not wait for NumPy.
    if name in __all__:
        from importlib import import_module

        return getattr(import_module("gridtui.api"), name)
    raise AttributeError(f"module 'gridtui' has no attribute {name!r}")
