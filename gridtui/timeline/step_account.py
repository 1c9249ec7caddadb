"""A learner's step in words: the move, its update with the real numbers, and what else to know."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from gridtui.engine.learner import plain_rule
from gridtui.engine.run import Taken
from gridtui.judging.scores import DIVERGED
from gridtui.learners import NONE, Aside, Floats, Update
from gridtui.learners.parts.choosing import EXPLORING, GREEDY
from gridtui.timeline.frame import Entry, Frame, WorkedUpdate
from gridtui.timeline.move_words import move_in_words
from gridtui.timeline.phrases import DIVERGENCE, ONLY_VALUES, Part, Phrase, phrase
from gridtui.timeline.workings import (
    PLAIN_WORKING,
    flaw_in,
    future_in,
    has_the_shape_of,
    in_its_own_names,
    plain_update,
    sums_of,
)
from gridtui.words import count

UNEXPLAINED = "its own choice"  # in place of a reason, from a learner that gives none


class OpeningAccount(NamedTuple):
    """What is said before an episode's first step."""

    caveat: str

    def event(self, frame: Frame, worked: WorkedUpdate | None) -> list[Phrase]:
        opening = "A new episode" if frame.step else "It knows nothing yet. The first episode"
        return [phrase(f"{opening} begins at {frame.stage.name(frame.agent)}.")]

    def worked_update(self, frame: Frame, inspected: int | None) -> None:
        return None

    def remark(self, frame: Frame) -> str:
        return _why_no_learning(frame) or self.caveat


class StepAccount(Struct, frozen=True, eq=False):
    """All that there is to tell of one step."""

    taken: Taken
    reason: str  # for the move
    is_outdated: bool  # it was chosen a step ahead, and an update has since put another first
    next_reason: str  # for the move after it, if that has been chosen
    next_values: Floats  # [action]: the table's row for S′, before the step
    next_value: float | None  # V(S′) likewise, for a learner that keeps V
    updates: tuple[Update, ...]
    is_explain_misplaced: bool  # it told of no change, and yet there was one
    changed: frozenset[int]  # states
    aside: Aside | None
    was_driven: bool
    is_held: bool  # its update waits for the driver's next move
    resumed: tuple[int, int] | None  # the move before, if its update was made instead
    mistake: str  # in a user's learner
    is_borne_out: bool  # the frame's rule gives this step's numbers

    def event(self, frame: Frame, worked: WorkedUpdate | None) -> list[Phrase]:
        move = self.taken.move
        is_changed = worked is not None and worked.changed[:2] == self._own_entry
        is_source = worked is not None and move.next_state in (one.state for one in worked.sources)
        return move_in_words(self.taken, self._reason(frame), is_changed, is_source)

    @property
    def _own_entry(self) -> tuple[int, int]:
        """The one that belongs to the move made. A table of V has none for an action."""
        move = self.taken.move
        return move.state, move.action if self.next_values.ndim else NONE

    def _reason(self, frame: Frame) -> str:
        if self.was_driven:
            return "your move"
        if self.is_outdated and self.reason not in (EXPLORING, UNEXPLAINED):
            return "its best a step ago"
        if self.reason == GREEDY and not frame.greedy[self.taken.move[:2]]:
            return "its best till now"
        return self.reason

    def worked_update(self, frame: Frame, inspected: int | None) -> WorkedUpdate | None:
        if not (self.updates and np.abs(frame.known.written).max() < DIVERGED):
            return None
        update, stage, algorithm = self.most_telling(inspected), frame.stage, frame.setup.algorithm
        state, action, old, new = update.state, update.action, update.old, update.new
        table, rule = algorithm.table_name, frame.rule
        if update.working == PLAIN_WORKING or flaw_in(update):
            update, rule = plain_update(state, action, old, new), plain_rule(table)
        elif not algorithm.is_built_in and not (
            self.is_borne_out and rule and has_the_shape_of(update, rule)
        ):
            rule = in_its_own_names(update, table)

        name = f"new {table}"
        if (state, action) != self._own_entry or self._is_deferred:
            name = stage.name_of_move(state, action)
        term = future_in(update)
        source = self._source(frame, update, update.terms[term]) if term else None
        sums = sums_of(update, rule, Part(name, "changed"), term if source else None)
        return WorkedUpdate(Entry(state, action, new), (source,) if source else (), sums)

    def _source(self, frame: Frame, update: Update, future: float) -> Entry | None:
        """Where the target's future comes from. It is named only if the numbers bear that out."""
        move, _, stage = self.taken
        if future == self.next_value and not move.ended:
            return Entry(move.next_state, NONE, future)
        if frame.setup.algorithm.predicts:
            return None
        is_own = update is self.most_telling(None) and not self._is_deferred
        if not is_own and self.aside and "z" not in update.terms:  # a replay, from its model
            landings = list(stage.next_states(update.state, update.action))
            is_found = len(landings) == 1 and stage.active[landings[0]]
            is_found = is_found and future == frame.known.written[landings[0]].max()
            return Entry(landings[0], NONE, future) if is_found and future else None
        if move.ended:
            return None

        offered, values = stage.offered[move.next_state], self.next_values
        same = np.flatnonzero(offered & (values == future)).tolist()
        if move.next_action in same or len(same) == 1:
            action = move.next_action if move.next_action in same else same[0]
            return Entry(move.next_state, action, future)
        is_a_mean = values[offered].min() <= future <= values[offered].max()
        is_known = is_a_mean or frame.setup.algorithm.is_built_in  # Double Q reads a hidden table
        return Entry(move.next_state, NONE, future) if is_known else None

    @property
    def _is_deferred(self) -> bool:
        return self.aside is not None and self.aside.is_deferred

    def most_telling(self, inspected: int | None) -> Update:
        """An update of the inspected cell, if it had one; and if possible, of the move made."""
        # Of several deferred updates to one entry, the last gave the value that is on screen.
        updates = self.updates[::-1] if self._is_deferred else self.updates
        subject = self.aside.subject if self.aside else NONE
        candidates = (
            [update for update in updates if update.state == inspected]
            or [update for update in updates if update.state == subject][:1]
            or updates
        )
        made = self.resumed or self._own_entry
        return next((one for one in candidates if (one.state, one.action) == made), candidates[0])

    def remark(self, frame: Frame) -> str:
        return (
            _why_no_learning(frame)
            or self._interruption(frame)
            or self._on_explaining()
            or self._on_learning(frame)
        )

    def _interruption(self, frame: Frame) -> str:
        move = self.taken.move
        if move.cut:
            limit = count(int(frame.options["max_steps"]), "step")
            if not frame.stage.ends.any():
                return f"This world never ends, so an episode is cut after {limit}."
            return f"The episode was cut at the limit of {limit}, before it could end."
        if frame.agent != self.taken.last_cell:
            return "Its cell can no longer be stood on, so the agent is back at the start."
        if self.is_held:
            return "It needs A′ to use this step, so it waits for your next move."
        return ""

    def _on_explaining(self) -> str:
        if self.is_explain_misplaced:
            return "Call explain just before the update, with the state and action that change."
        return flaw_in(self.most_telling(None)) if self.updates else ""

    def _on_learning(self, frame: Frame) -> str:
        position, move, learned = frame.position, self.taken.move, frame.known.learned
        ignores_alpha = frame.options.get("sample_average")
        if frame.options.get("alpha") == 0 and not (self.changed or ignores_alpha):
            return "α is 0, so no update changes anything."
        if frame.known.is_only_of_values:
            return ONLY_VALUES
        is_waiting = not (self.updates or self._is_deferred)
        if self.aside and (self.changed or is_waiting):
            return self.aside.text
        if frame.setup.algorithm.predicts and self.updates and not self.changed:
            return "Nothing changed: the target is just what it had expected."
        if not (position.rewarded or learned.any()):
            return "No reward has been seen yet, so there is nothing to learn from."
        if self.updates and not (self.changed or learned[move.state] or move.reward):
            return "Nothing changed: no reward has spread back to this cell yet."
        return self.aside.text if self.aside else ""


def _why_no_learning(frame: Frame) -> str:
    if frame.has_diverged:
        return DIVERGENCE.format("")
    if frame.position.settled:
        return f"It stopped by itself after {count(frame.position.episodes, 'episode')}."
    return ""
