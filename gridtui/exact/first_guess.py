"""A first policy for the solver: one that is sure to finish, and nearly the best."""

import heapq
import math

import numpy as np

from gridtui.arrays import Flags, Floats, Ints
from gridtui.worlds import Stage

REST = -1  # in place of an action: wander for ever, at no cost
_FAR = 1e6


def free_to_wander(stage: Stage) -> Flags:
    """The states from which the agent can go on for ever with rewards of exactly 0."""
    free = stage.offered & (stage.dynamics.reward == 0).all(axis=2)
    inside: Flags = stage.active & free.any(axis=1)
    while True:
        kept = inside & (free & inside[stage.dynamics.next_state].all(axis=2)).any(axis=1)
        if (kept == inside).all():
            return inside
        inside = kept


def head_for_the_end(stage: Stage, resting: Flags, surely: bool) -> tuple[Ints, Flags]:
    """An action for each state, and the states from which those actions surely finish or rest."""
    next_state, reward = stage.dynamics.next_state, stage.dynamics.reward
    ending = stage.ends[next_state] & stage.active[:, None, None]
    prize = reward[ending].max(initial=0)
    cost = np.maximum(np.where(ending, prize, 0) - reward, 0)
    cost += 1e-6 * max(cost.max(), 1e-6)  # so that every step counts for something

    allowed = stage.offered & stage.active[:, None]
    while True:
        first = np.where(stage.ends, 0, np.where(resting, _FAR * cost.max(), np.inf))
        distance = _cheapest_ways(next_state, cost, allowed, first)
        safe = allowed & np.isfinite(distance)[next_state].all(axis=2)
        if not surely or (safe == (allowed & np.isfinite(distance)[:, None])).all():
            break
        allowed = safe

    advances = allowed & (distance[next_state] < distance[:, None, None]).any(axis=2)
    outlook = (cost + np.nan_to_num(distance, posinf=1e100)[next_state]) @ stage.dynamics.chance
    action = np.where(advances, outlook, np.inf).argmin(axis=1)
    fallback = np.where(resting, REST, stage.offered.argmax(axis=1))
    return np.where(advances.any(axis=1), action, fallback), np.isfinite(distance)


def _cheapest_ways(next_state: Ints, cost: Floats, allowed: Flags, first: Floats) -> Floats:
    """Dijkstra's algorithm, backwards from the ends, as if the agent could pick its luck."""
    size = len(first)
    # One edge for each pair of cells: the cheapest.
    pairs = (next_state * size + np.arange(size)[:, None, None])[allowed].ravel()
    order = np.argsort(pairs, kind="stable")
    pairs, begins = np.unique(pairs[order], return_index=True)
    costs = np.minimum.reduceat(cost[allowed].ravel()[order], begins).tolist() if len(pairs) else []
    sources = (pairs % size).tolist()
    edges = np.searchsorted(pairs // size, np.arange(size + 1)).tolist()

    distance = first.tolist()
    queue = sorted((far, state) for state, far in enumerate(distance) if far < math.inf)
    while queue:
        far, state = heapq.heappop(queue)
        if far == distance[state]:
            for edge in range(edges[state], edges[state + 1]):
                source, further = sources[edge], far + costs[edge]
                if further < distance[source]:
                    distance[source] = further
                    heapq.heappush(queue, (further, source))
    return np.array(distance)
