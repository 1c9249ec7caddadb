"""Paces frames by the terminal's replies, so that a slow link drops them instead of queueing.

Each frame ends by asking where the cursor is. A reply that comes about as fast as the fastest
one ever did means that nothing is queueing, and one more frame may be under way at a time.
A slow reply halves that number. So plain delay does not cap the frame rate.
"""

import math
import threading
import time
from collections import deque
from collections.abc import Callable

QUESTION = "\x1b[6n"
MOST_UNDER_WAY = 16
QUEUEING_SECONDS = 0.06  # a reply this much later than the fastest has waited in a queue
UNANSWERED_QUESTIONS = 3  # a terminal that has never replied is asked no more than this
LOST_SECONDS = 10


class Link:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._asked: deque[float] = deque()
        self._fastest = math.inf
        self._window = 1
        self._heard = threading.Condition()  # replies arrive on the input thread

    @property
    def _has_replied(self) -> bool:
        return self._fastest < math.inf

    @property
    def has_room(self) -> bool:
        with self._heard:
            if self._has_replied and self._asked and self._clock() > self._asked[-1] + LOST_SECONDS:
                self._asked.clear()
            return not self._has_replied or len(self._asked) < self._window

    def question(self) -> str:
        """What to send after a frame."""
        with self._heard:
            if not self._has_replied and len(self._asked) >= UNANSWERED_QUESTIONS:
                return ""
            self._asked.append(self._clock())
            return QUESTION

    def hear_reply(self) -> None:
        with self._heard:
            if self._asked:
                was_full = len(self._asked) >= self._window
                took = self._clock() - self._asked.popleft()
                self._fastest = min(self._fastest, took)
                if took > self._fastest + QUEUEING_SECONDS:
                    self._window = max(self._window // 2, 1)
                elif was_full:
                    self._window = min(self._window + 1, MOST_UNDER_WAY)
                self._heard.notify_all()

    def drain(self) -> None:
        """Wait for the replies still to come, so that none lands in the user's shell."""
        with self._heard:
            if self._asked and not self._has_replied:
                self._heard.wait_for(lambda: self._has_replied, self._asked[0] + 1 - self._clock())
            if self._has_replied:
                self._heard.wait_for(lambda: not self._asked, 3)
