"""The path that a policy's moves take from the start."""

import heapq
import math
from typing import Literal, NamedTuple

from gridtui.arrays import Flags
from gridtui.exact.policies import follow, trapped
from gridtui.worlds import Stage

WalkEnd = Literal["goal", "hazard", "loops", "unlearned"]


class Walk(NamedTuple):
    states: tuple[int, ...]
    ending: WalkEnd
    back_to: int | None = None  # where a loop joins the path again

    def steps(self, stage: Stage) -> int:
        """Leaving by an exit is one more."""
        return len(self.states) - 1 + int(stage.exits[list(self.states[-1:])].sum())


def trace_path(
    stage: Stage, moves: Flags, learned: Flags | None = None, most_states: float = math.inf
) -> Walk:
    """Where chance has a say, the likeliest path that a search of `most_states` finds."""
    start = int(stage.starts[0])
    path, is_usual = _usual_path(stage, moves, learned, (start,))
    if not stage.is_random or (is_usual and path.ending in ("goal", "hazard")):
        return path
    # The usual landings go round in a circle, or are a toss-up. Chance may yet lead further.
    endless = trapped(follow(stage, moves, most_states))
    if is_usual and endless.intersection(path.states):
        return path
    way = _likeliest_way(stage, moves, learned, endless, most_states)
    return _usual_path(stage, moves, learned, way)[0] if way else path


def _usual_path(
    stage: Stage, moves: Flags, learned: Flags | None, so_far: tuple[int, ...]
) -> tuple[Walk, bool]:
    """Go on by each move's likeliest landing. Also, whether that was always the one likeliest."""
    *earlier, state = so_far
    path, is_usual = dict.fromkeys(earlier), True  # a dict, as a set that keeps its order
    is_an_end = stage.last_cells
    while state not in path:
        if not is_an_end[state] and learned is not None and not learned[state]:
            return Walk(tuple(path), "unlearned"), is_usual
        path[state] = None
        if is_an_end[state]:
            return Walk(tuple(path), "hazard" if stage.hazards[state] else "goal"), is_usual
        landings = [_usual_landing(stage, state, action) for action in _chosen(moves, state)]
        fresh = [(cell, is_clear) for cell, is_clear in landings if cell not in path]
        # Of tied moves, take one to a new cell.
        state, is_clear = fresh[0] if fresh else (landings[0][0] if landings else state, True)
        is_usual = is_usual and is_clear
    return Walk(tuple(path), "loops", back_to=state), is_usual


def _chosen(moves: Flags, state: int) -> list[int]:
    return [action for action, is_chosen in enumerate(moves[state].tolist()) if is_chosen]


def _usual_landing(stage: Stage, state: int, action: int) -> tuple[int, bool]:
    """The likeliest next state, and whether no other is as likely."""
    if not stage.is_random:
        return int(stage.dynamics.next_state[state, action]), True
    chances = stage.next_states(state, action)
    landing = max(chances, key=chances.__getitem__)
    rivals = sum(math.isclose(chance, chances[landing]) for chance in chances.values()) - 1
    return landing, rivals == 0


def _likeliest_way(
    stage: Stage, moves: Flags, learned: Flags | None, endless: set[int], most_states: float
) -> tuple[int, ...]:
    """To a goal, or to where nothing ends any more.

    On ice the best move often points at a wall, and it is a slip that makes the progress.
    """
    start = int(stage.starts[0])
    queue = [(0.0, start, start)]  # −log of the way's chance, its last state, and the one before
    came_from: dict[int, int] = {}
    while queue and len(came_from) < most_states:
        surprise, state, before = heapq.heappop(queue)
        if state in came_from:
            continue
        came_from[state] = before
        if state in endless or (stage.last_cells[state] and not stage.hazards[state]):
            way = [state]
            while way[-1] != start:
                way.append(came_from[way[-1]])
            return tuple(reversed(way))
        if not stage.last_cells[state] and (learned is None or learned[state]):
            for action in _chosen(moves, state):
                for landing, chance in stage.next_states(state, action).items():
                    if landing not in came_from:
                        heapq.heappush(queue, (surprise - math.log(chance), landing, state))
    return ()
