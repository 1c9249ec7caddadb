"""An environment's states as numbers, and what it tells of its rules."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import Any

# Any, in this file: the objects are those of any version of Gym.

MOST_ENTRIES = 400_000  # states × actions


class Unwatchable(Exception):
    """Its words say why."""


class Spaces:
    def __init__(self, env: Any) -> None:
        self.base = env.unwrapped
        self.name = str(getattr(getattr(env, "spec", None), "id", type(self.base).__name__))
        self.ranges = self._ranges_of(env, "observation")
        self.sizes = tuple(map(len, self.ranges))
        self.states = math.prod(self.sizes)
        actions = self._ranges_of(env, "action")
        if len(actions) > 1 or actions[0].start:
            raise Unwatchable(f"the actions of {self.name} are not numbered from 0")
        self.actions = len(actions[0])
        if self.states * self.actions > MOST_ENTRIES:
            raise Unwatchable(f"{self.name} has over {MOST_ENTRIES:,} pairs of state and action")
        self.grid = self._grid()
        # Unless a wrapper changes the states, the innermost environment's rules are the real ones.
        self.is_bare = not any(hasattr(type(one), "observation") for one in _wrappers(env))

    def _ranges_of(self, env: Any, kind: str) -> list[range]:
        space = getattr(env, f"{kind}_space", None)
        if space is None:
            raise Unwatchable(f"{self.name} has no {kind}_space")
        if not (ranges := _ranges(space)):
            raise Unwatchable(f"the {kind}s of {self.name} are continuous")
        return ranges

    def _grid(self) -> tuple[int, ...]:
        for shaped in (getattr(self.base, "desc", None), self.base):
            shape = getattr(shaped, "shape", None)
            if isinstance(shape, tuple) and len(shape) == 2 and math.prod(shape) == self.states:
                return tuple(map(int, shape))
        return ()

    def number(self, parts: Any) -> int:
        """Of a state, from an observation. Raises an error for anything else."""
        ranges = self.ranges
        if len(ranges) == 1 and not hasattr(parts, "__len__"):
            return ranges[0].index(int(parts))
        parts = list(_flat(parts))
        if len(parts) != len(ranges):
            ranges = [range(size) for size in self.grid]  # by row and column
        if len(parts) != len(ranges):
            raise ValueError(parts)
        state = 0
        for part, known in zip(parts, ranges):
            state = state * len(known) + known.index(int(part))
        return state

    def describe(self) -> dict[str, Any]:
        about = {"name": self.name, "states": self.states, "actions": self.actions}
        about["parts"] = [(part.start, part.stop) for part in self.ranges]
        if self.is_bare:
            with suppress(Exception):  # rules that cannot be read are not known
                about.update(self._rules())
        return about

    def _rules(self) -> dict[str, Any]:
        base = self.base
        if any(kind.__module__ == "gridtui.gym" for kind in type(base).__mro__):
            from importlib import import_module

            return {"world": import_module("gridtui.worlds.saving").world_text(base.world)}
        chances = getattr(base, "initial_state_distrib", getattr(base, "isd", ()))
        letters = getattr(base, "desc", None) if self.grid else None
        return {
            "grid": self.grid,
            "letters": "" if letters is None else letters.tobytes().decode("ascii"),
            "starts": [state for state, chance in enumerate(chances) if chance > 0],
            "transitions": [
                [
                    [(float(p), int(to), float(r), bool(ends)) for p, to, r, ends in base.P[s][a]]
                    for a in range(self.actions)
                ]
                for s in range(self.states)
            ],
        }


def _wrappers(env: Any) -> Any:
    while env is not env.unwrapped:
        yield env
        env = env.env


def _flat(parts: Any) -> Any:
    for part in parts.values() if isinstance(parts, dict) else parts:
        if hasattr(part, "__len__") and not isinstance(part, str):
            yield from _flat(part)
        else:
            yield part


def _ranges(space: Any) -> list[range]:
    """One for each part of an observation. None, if some part is continuous."""
    kind = type(space).__name__
    if kind == "Discrete":
        start = int(getattr(space, "start", 0))
        return [range(start, start + int(space.n))]
    if kind == "MultiDiscrete":
        return [range(size) for size in space.nvec.ravel().tolist()]
    if kind == "Box" and space.dtype.kind in "iu":
        bounds = zip(space.low.ravel().tolist(), space.high.ravel().tolist())
        return [range(low, min(high + 1, low + MOST_ENTRIES)) for low, high in bounds][:64]
    if kind == "Tuple":
        parts = [_ranges(part) for part in space.spaces]
        return [one for part in parts for one in part] if all(parts) else []
    return []
