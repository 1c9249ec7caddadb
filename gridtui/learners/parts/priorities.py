"""The bookkeeping of prioritized sweeping. A pair is the number state × actions + action."""

from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats, Ints
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.memory import NONE


class Queue(NamedTuple):
    """A binary heap that holds each pair at most once, the most urgent on top."""

    heap: Ints
    place: Ints  # [pair]: where it is in the heap, or NONE
    priority: Floats  # [pair]
    length: Ints  # one number, in an array so that it can change


class Sources(NamedTuple):
    """For each state, a linked list of the pairs that lead to it."""

    first: Ints  # [state]
    following: Ints  # [pair]


def new_queue(pairs: int) -> Queue:
    return Queue(np.zeros(pairs, int), np.full(pairs, NONE), np.zeros(pairs), np.zeros(1, int))


@kernel
def push(queue: Queue, pair: int, priority: float) -> None:
    """Add a pair, or raise its priority."""
    at = queue.place[pair]
    if at == NONE:
        at = queue.length[0]
        queue.length[0] += 1
    elif priority <= queue.priority[pair]:
        return
    queue.priority[pair] = priority
    while at > 0 and queue.priority[queue.heap[(at - 1) // 2]] < priority:
        parent = queue.heap[(at - 1) // 2]
        queue.heap[at], queue.place[parent] = parent, at
        at = (at - 1) // 2
    queue.heap[at], queue.place[pair] = pair, at


@kernel
def pop(queue: Queue) -> int:
    heap, priority = queue.heap, queue.priority
    queue.length[0] -= 1
    length = queue.length[0]
    top: int = heap[0]
    last, at, child = heap[length], 0, 1
    while child < length:
        if child + 1 < length and priority[heap[child + 1]] > priority[heap[child]]:
            child += 1
        if priority[heap[child]] <= priority[last]:
            break
        heap[at], queue.place[heap[child]] = heap[child], at
        at, child = child, 2 * child + 1
    heap[at], queue.place[last] = last, at
    queue.place[top] = NONE
    return top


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
