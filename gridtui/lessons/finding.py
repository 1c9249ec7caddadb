"""Finds the facts that one scene quotes, in the frames at which the lesson's runs stand."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from gridtui.draw.standing import Lane, ranked
from gridtui.draw.state import Exact
from gridtui.errors import InputError
from gridtui.learners import NONE
from gridtui.lessons.captions import Quote
from gridtui.lessons.facts import LEADER, QUANTITIES, FactValue, Leaders, Source
from gridtui.lessons.runs import blaming, lane_titles
from gridtui.lessons.scenes import PlannedScene
from gridtui.timeline import Frame


class FactFinder(NamedTuple):
    scene: PlannedScene
    frames: Mapping[str, Frame]  # by run

    @property
    def source(self) -> Source:
        """The scene's own run, with the cell that it is about."""
        subject = self.scene.shown.subject
        return Source(self.frames[self.scene.runs[0].name], NONE if subject is None else subject)

    @property
    def titles(self) -> list[str]:
        return lane_titles(self.scene.runs)

    def find(self, quote: Quote) -> FactValue:
        with blaming(f"{{{quote.text}}}"):
            if quote.name == LEADER:
                return self._leaders()
            source = Source(self.frames[quote.run.name], quote.state, quote.action)
            if quote.state == NONE and quote.run.name == self.scene.runs[0].name:
                source = self.source
            finding = QUANTITIES[quote.name].read(source)
            if isinstance(finding, float) and math.isnan(finding):
                raise InputError("the run has none at this moment; name another moment")
            return finding

    def _leaders(self) -> Leaders:
        frames, titles = [self.frames[run.name] for run in self.scene.runs], self.titles
        _, scores = ranked(list(map(Lane, titles, frames, map(Exact.of, frames))))
        if len(frames) < 2 or not scores:
            raise InputError("only a race has a leader, once an episode has ended")
        best = next(iter(scores.values()))
        return Leaders(tuple(titles[lane] for lane, score in scores.items() if score == best))
