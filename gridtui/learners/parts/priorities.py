"""The bookkeeping of prioritized sweeping. A pair is the number state × actions + action."""

from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats, Ints
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.memory import NONE


class Queue(NamedTuple):
    """A binary heap that holds each pair at most once, the most urgent on top."""

    pairs: Ints  # in heap order
    priorities: Floats  # in heap order
    place: Ints  # [pair]: where it is in the heap, or NONE
    length: Ints  # one number, in an array so that it can change


class Sources(NamedTuple):
    """For each state, a linked list of the pairs that lead to it."""

    first: Ints  # [state]
    following: Ints  # [pair]


def new_queue(pairs: int) -> Queue:
    return Queue(np.zeros(pairs, int), np.zeros(pairs), np.full(pairs, NONE), np.zeros(1, int))


@kernel
def push(queue: Queue, pair: int, priority: float) -> None:
    """Add a pair, or raise its priority."""
    at = queue.place[pair]
    if at == NONE:
        at = queue.length[0]
        queue.length[0] += 1
    elif priority <= queue.priorities[at]:
        return
    while at > 0:
        parent = (at - 1) // 2
        if queue.priorities[parent] >= priority:
            break
        _put(queue, at, queue.pairs[parent], queue.priorities[parent])
        at = parent
    _put(queue, at, pair, priority)


@kernel
def pop(queue: Queue) -> int:
    pairs, priorities = queue.pairs, queue.priorities
    queue.length[0] -= 1
    top: int = pairs[0]
    at, child, last = 0, 1, queue.length[0]
    while child < last:
        child += 1 if priorities[child + 1] > priorities[child] else 0
        if priorities[child] <= priorities[last]:
            break
        _put(queue, at, pairs[child], priorities[child])
        at, child = child, 2 * child + 1
    _put(queue, at, pairs[last], priorities[last])
    queue.place[top] = NONE
    return top


@kernel
def _put(queue: Queue, at: int, pair: int, priority: float) -> None:
    queue.pairs[at], queue.priorities[at], queue.place[pair] = pair, priority, at


@kernel
def relink(sources: Sources, pair: int, old_state: int, new_state: int) -> None:
    """The pair now leads to `new_state`. `old_state` is NONE the first time."""
    if old_state != NONE:
        before = sources.first[old_state]
        if before == pair:
            sources.first[old_state] = sources.following[pair]
        else:
            while sources.following[before] != pair:
                before = sources.following[before]
            sources.following[before] = sources.following[pair]
    sources.following[pair] = sources.first[new_state]
    sources.first[new_state] = pair
