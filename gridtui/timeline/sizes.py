"""Roughly how much memory a learner's tables take."""

from collections import deque
from collections.abc import Sized
from itertools import islice

import numpy as np

from gridtui.learners.parts.episode import BYTES_PER_MOVE, Episode

SAMPLED = 100  # of a long list's items, to estimate its size from
DEEPEST = 6  # a user's learner may keep anything, even something that holds itself


def bytes_in(held: object, depth: int = 0) -> int:
    if isinstance(held, np.ndarray):
        return held.nbytes
    if isinstance(held, Episode):
        return BYTES_PER_MOVE * int(held.length[0])
    if isinstance(held, str):
        return 48 + len(held)
    if not isinstance(held, Sized):
        held = getattr(held, "__dict__", None)
    if depth > DEEPEST or not isinstance(held, tuple | list | dict | set | deque):
        return 32
    items = held.items() if isinstance(held, dict) else held
    sample = [bytes_in(item, depth + 1) for item in islice(items, SAMPLED)]
    return 64 + sum(sample) * len(items) // max(len(sample), 1)
