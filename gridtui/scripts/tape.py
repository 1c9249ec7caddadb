"""What the recorder has sent of a script, as far as it is kept."""

import json
import threading
import time
from bisect import bisect_right
from typing import IO, Any, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from gridtui.checking.recording import Changes, Moves, Recording, Variable, Venue, from_rows, joined
from gridtui.scripts.printout import Printout
from gridtui.scripts.recorder.outbox import HEADER
from gridtui.scripts.venues import Description, venue_of

LARGEST_PACKET = 2**28
SMALL_REEL = 2**17  # bytes; smaller ones are joined, as a slow script sends a few steps at a time

SourceLine = tuple[str, int]  # a file, and a line in it


class Reel(NamedTuple):
    first: int  # the steps before it
    moves: Moves
    changes: Changes

    @property
    def end(self) -> int:
        return self.first + self.moves.steps

    @property
    def size(self) -> int:
        return sum(column.nbytes for column in (*self.moves, *self.changes))


class End(NamedTuple):
    fault: str = ""  # the exception, if there was one
    line: SourceLine | None = None
    is_ours: bool = False  # the fault is in following the script, which may be sound


class Tape:
    """One thread may add to it while another reads."""

    def __init__(self) -> None:
        self.venue: Venue | None = None
        self.variables: list[Variable] = []
        self.reels: list[Reel] = []
        self.printout = Printout()
        self.steps = self.size = 0
        self._last_step_at, self._lock = time.monotonic(), threading.Lock()
        self.first_update: int | None = None  # the step at which a table first changed
        self.line: SourceLine | None = None  # where the script was last seen
        self.refusal, self.refusals = "", 0  # of environments that cannot be watched
        self.has_left = False  # for another world, which is not followed
        self.end: End | None = None
        self.is_late = self.is_hung = False  # it ran out of time; and was making no steps then

    def read(self, stream: IO[bytes]) -> bool:
        """Waits for one packet, and takes it in. False, once there will be no more."""
        header = stream.read(HEADER.size)
        sizes = HEADER.unpack(header) if len(header) == HEADER.size else (LARGEST_PACKET, 1)
        if sum(sizes) > LARGEST_PACKET:
            return False
        pieces = [stream.read(size) for size in sizes]
        if tuple(map(len, pieces)) != sizes:
            return False
        all_news = json.loads(pieces[0])
        for news in all_news:
            if news["kind"] != "end":
                self._hear(news)
        if pieces[1]:
            self._add(*from_rows(np.frombuffer(pieces[1]), np.frombuffer(pieces[2]), self.steps))
        for news in all_news:
            if news["kind"] == "end":
                self.end = End(news["fault"], news["place"] and tuple(news["place"]))
        return self.end is None

    def _hear(self, news: dict[str, Any]) -> None:  # Any: each kind has its own keys
        match news["kind"]:
            case "print":
                self.printout.add(news["step"], news["text"])
            case "place":
                self.line = news["place"] and tuple(news["place"])
            case "refusal":
                self.refusal, self.refusals = news["why"], self.refusals + 1
            case "left":
                self.has_left = True
            case "world":  # nothing was learned in any earlier one
                self.variables, self.reels, self.steps, self.size = [], [], 0, 0
                self.printout.begin_again()
                self.venue = venue_of(msgspec.convert(news, Description))
            case "number":
                self.variables.append(
                    Variable(news["role"], np.array([news["value"]]), news["step"])
                )
            case "table":
                self.variables.append(self._table(news))
            case "name":
                known = self.variables[news["number"]]
                self.variables[news["number"]] = replace(known, names=(*known.names, news["name"]))

    def _table(self, news: dict[str, Any]) -> Variable:
        assert self.venue
        first, since = np.full(self.venue.states * news["width"], np.nan), 0
        if news["values"]:
            first, since = np.array(news["values"]), news["step"]
        names, is_a_dict = tuple(news["names"]), bool(np.isnan(first).any())
        return Variable("table", first, since, names, news["width"], news["type"], is_a_dict)

    def _add(self, moves: Moves, changes: Changes) -> None:
        if self.first_update is None:
            is_a_table = np.array([one.role == "table" for one in self.variables], bool)
            updates = changes.step[is_a_table[changes.variable] & (changes.value != 0)]
            self.first_update = int(updates[0]) if len(updates) else None
        reel = Reel(self.steps, moves, changes)
        with self._lock:
            self.size += reel.size
            last = self.reels[-1] if self.reels else None
            if last and last.size < SMALL_REEL:
                self.reels[-1] = Reel(last.first, *joined([last[1:], reel[1:]]))
            else:
                self.reels.append(reel)
        self.steps, self._last_step_at = reel.end, time.monotonic()

    def forget_before(self, step: int) -> None:
        with self._lock:
            self.size -= sum(reel.size for reel in self.reels if reel.end <= step)
            self.reels = [reel for reel in self.reels if reel.end > step]

    @property
    def has_its_start(self) -> bool:
        return self.reels[0].first == 0

    @property
    def silence(self) -> float:
        """Seconds since its last step came in."""
        return time.monotonic() - self._last_step_at

    def expect_steps(self) -> None:
        """The script has been held up by us until now, so its silence has meant nothing."""
        self._last_step_at = time.monotonic()

    @property
    def has_stalled(self) -> bool:
        return self.silence > 1

    def reel_with(self, step: int) -> Reel:
        """`step` counts from 0."""
        reels = self.reels
        return reels[bisect_right(reels, step, key=lambda reel: reel.first) - 1]

    def recording(self, most_steps: int) -> Recording | None:
        """From the first step, if that is still there."""
        reels = self.reels[:]
        if not (self.venue and reels and reels[0].first == 0):
            return None
        is_whole = self.end is not None and self.steps <= most_steps
        moves, changes = joined([reel[1:] for reel in reels if reel.first < most_steps])
        moves, changes = moves.at(slice(most_steps)), changes.between(0, most_steps)
        return Recording(self.venue, moves, changes, self.variables[:], is_whole)
