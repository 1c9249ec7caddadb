"""The path that a table's greedy moves take from the start."""

from typing import Literal, NamedTuple

from gridtui.arrays import Flags, Floats
from gridtui.worlds import Stage

Ending = Literal["goal", "hazard", "loops", "unlearned"]


class Path(NamedTuple):
    states: tuple[int, ...]
    ending: Ending


def trace_path(stage: Stage, table: Floats | Flags, learned: Flags | None = None) -> Path:
    """Follow greedy moves with the likeliest luck. Of tied moves, prefer one to a new cell."""
    landings = stage.dynamics.next_state[:, :, int(stage.dynamics.chance.argmax())]
    state = int(stage.starts[0])
    path: dict[int, None] = {}
    while state not in path:
        path[state] = None
        if stage.ends[state]:
            return Path(tuple(path), "hazard" if stage.is_hazard(stage.letters[state]) else "goal")
        if learned is not None and not learned[state]:
            return Path(tuple(path)[:-1], "unlearned")
        moves = zip(
            table[state].tolist(),
            landings[state].tolist(),
            stage.offered[state].tolist(),
            strict=True,
        )
        state = max((value, to not in path, to) for value, to, offered in moves if offered)[2]
    return Path(tuple(path), "loops")
