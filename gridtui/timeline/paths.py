"""The path that a table's greedy moves take from the start."""

import heapq
import math
from typing import Literal, NamedTuple

from gridtui.arrays import Flags, Floats
from gridtui.worlds import Stage

Ending = Literal["goal", "hazard", "loops", "unlearned"]


class Path(NamedTuple):
    states: tuple[int, ...]
    ending: Ending


def trace_path(
    stage: Stage, table: Floats | Flags, learned: Flags | None = None, effort: float = math.inf
) -> Path:
    """Where luck has a say, the likeliest way to the goal among the nearest `effort` cells."""
    way = _likeliest_way(stage, table, learned, effort) if len(stage.luck) > 1 else ()
    return Path(way, "goal") if way else _follow(stage, table, learned)


def _greedy(stage: Stage, table: Floats | Flags, state: int) -> list[int]:
    moves = zip(table[state].tolist(), stage.offered[state].tolist(), strict=True)
    values = [value if offered else -math.inf for value, offered in moves]
    best = max(values)
    return [action for action, value in enumerate(values) if value == best]


def _follow(stage: Stage, table: Floats | Flags, learned: Flags | None) -> Path:
    """Greedy moves, with neither slip nor gust. Of tied moves, prefer one to a new cell."""
    state = int(stage.starts[0])
    path: dict[int, None] = {}
    while state not in path:
        path[state] = None
        if stage.ends[state]:
            return Path(tuple(path), "hazard" if stage.is_hazard(stage.letters[state]) else "goal")
        if learned is not None and not learned[state]:
            return Path(tuple(path)[:-1], "unlearned")
        landings = stage.dynamics.next_state[state, :, 0].tolist()
        options = [landings[action] for action in _greedy(stage, table, state)]
        state = next((option for option in options if option not in path), state)
    return Path(tuple(path), "loops")


def _likeliest_way(
    stage: Stage, table: Floats | Flags, learned: Flags | None, effort: float
) -> tuple[int, ...]:
    """On ice the best move often points at a wall, and it is a slip that makes the progress."""
    start = int(stage.starts[0])
    queue, came_from = [(0.0, start, start)], dict[int, int]()
    while queue and len(came_from) < effort:
        surprise, state, before = heapq.heappop(queue)
        if state in came_from:
            continue
        came_from[state] = before
        if stage.ends[state] and not stage.is_hazard(stage.letters[state]):
            way = [state]
            while way[-1] != start:
                way.append(came_from[way[-1]])
            return tuple(reversed(way))
        if stage.active[state] and (learned is None or learned[state]):
            for action in _greedy(stage, table, state):
                for (to, _), chance in stage.outcomes(state, action).items():
                    if to not in came_from:
                        heapq.heappush(queue, (surprise - math.log(chance), to, state))
    return ()
