"""A script's step in words. Its update is worked out only by a rule that gives the very number."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from gridtui.checking.ledger import Ledger
from gridtui.checking.picking import Examined
from gridtui.checking.recording import Recording
from gridtui.checking.rule import Reading
from gridtui.engine.learner import built_in, plain_rule
from gridtui.engine.run import Taken
from gridtui.learners import NONE, Move, Update
from gridtui.timeline.frame import Entry, Frame, WorkedUpdate
from gridtui.timeline.inferred import Inferred, infer
from gridtui.timeline.move_words import move_in_words
from gridtui.timeline.phrases import Part, Phrase, phrase
from gridtui.timeline.recorded import Recorded, short_name
from gridtui.timeline.workings import PLAIN_WORKING, future_in, plain_update, sums_of
from gridtui.words import number

LARGEST_SHOWN = 1e100


def rule_of(shown: Examined) -> str:
    """Nothing, unless the numbers bear one out."""
    reading, table = shown.reading, "Q" if shown.ledger.width > 1 else "V"
    if reading.rule:
        return f"{table} ← {reading.rule.symbols(table)}"
    return built_in(reading.name).rule if reading.name and not reading.findings else ""


class ScriptOpening:
    def event(self, frame: Frame, worked: WorkedUpdate | None) -> list[Phrase]:
        opening = "A new episode" if frame.step else "The first episode"
        return [phrase(f"{opening} begins at {frame.stage.name(frame.agent)}.")]

    def worked_update(self, frame: Frame, inspected: int | None) -> None:
        return None

    def remark(self, frame: Frame) -> str:
        return ""


class ScriptAccount(Struct, frozen=True, eq=False, dict=True):
    script: Recorded
    shown: Examined
    step: Recording  # of this one alone

    @cached_property
    def _move(self) -> Move:
        """With the script's own number for the action."""
        state, action, reward, after, ended, is_last, next_action = (
            column[0].item() for column in self.step.moves
        )
        return Move(state, action, reward, after, next_action, ended, is_last and not ended, 0)

    @property
    def last_cell(self) -> int:
        stage, move = self.script.venue.world.stages[0], self._move
        return move.state if stage.has_map and move.next_state == stage.outside else move.next_state

    @cached_property
    def _ledger(self) -> Ledger:
        """Of two tables, the one that changed."""
        changed = [at for at in self.script.tables if at in self.step.changes.variable]
        return Ledger(self.step, (changed or self.script.tables)[0])

    @cached_property
    def _inferred(self) -> Inferred:
        """A script that makes several runs may have another rule in each."""
        ledger, shown = self._ledger, self.shown
        readings: list[Reading] = [shown.reading, *shown.runs]
        if ledger.number != shown.ledger.number:
            readings = [shown.reading.for_its_partner(shown.ledger.number)]
        found = (infer(reading, ledger) for reading in readings)
        first = next(found)
        return first if first.update else next((one for one in found if one.update), first)

    @property
    def rule(self) -> str:
        """This step's own, where it shows one."""
        symbols = self._inferred.symbols
        return f"{self.script.table_name} ← {symbols}" if symbols else rule_of(self.shown)

    @property
    def mistake(self) -> str:
        return self._inferred.mistake

    def most_telling(self, inspected: int | None) -> Update | None:
        """In our order of moves."""
        ledger, own = self._ledger, self._inferred.update
        states, actions = np.divmod(ledger.entry, ledger.width)
        wanted = (states == inspected) * 2 + (ledger.entry == ledger.own_entry[0])
        at = int(wanted.argmax()) if len(wanted) else None
        is_own = at is None or ledger.entry[at] == ledger.own_entry[0]
        if own and is_own and (at is not None or len(self.script.tables) == 1):
            update = own
        elif at is None:
            return None
        else:
            old, new = float(ledger.old[at]), float(ledger.new[at])
            update = plain_update(int(states[at]), int(actions[at]), old, new)
        action = self.script.venue.actions[update.action] if ledger.width > 1 else NONE
        return update._replace(action=action)

    def worked_update(self, frame: Frame, inspected: int | None) -> WorkedUpdate | None:
        update, ledger = self.most_telling(inspected), self._ledger
        if not (update and abs(update.old) + abs(update.new) < LARGEST_SHOWN):
            return None
        index = frame.stage.observation(update.state)
        if update.action != NONE:
            index += f",{frame.action_numbers[update.action]}"
        name = Part(f"{short_name(ledger.name)}[{index}]", "changed")
        is_plain = update.working == PLAIN_WORKING
        rule = plain_rule(self.script.table_name) if is_plain else self.rule
        source = self._source(update) if future_in(update) else None
        sums = sums_of(update, rule, name, "future" if source else None)
        changed = Entry(update.state, update.action, update.new)
        return WorkedUpdate(changed, (source,) if source else (), sums)

    def _source(self, update: Update) -> Entry | None:
        move, future, ledger = self._move, update.terms["future"], self._ledger
        row = ledger.first.reshape(-1, ledger.width)[move.next_state]
        same = np.flatnonzero(row == future).tolist()
        if not same or (move.ended and not future):
            return None
        theirs = move.next_action if move.next_action in same else same[0]
        is_clear = ledger.width > 1 and (len(same) == 1 or "A′" in self.rule)
        action = self.script.venue.actions[theirs] if is_clear else NONE
        return Entry(move.next_state, action, future)

    def event(self, frame: Frame, worked: WorkedUpdate | None) -> list[Phrase]:
        move, stage, reason = self._move, frame.stage, self._reason()
        is_changed = worked is not None and worked.changed.state == move.state
        is_source = worked is not None and move.next_state in (one.state for one in worked.sources)
        if taken := self._taken(frame):
            reason = ", ".join(filter(None, [f"action {move.action}", reason]))
            return move_in_words(taken, reason, is_changed, is_source)
        action = Part(f"action {move.action}", "changed" if is_changed else "strong")
        origin = Part(stage.name(move.state), action.role)
        arrival = Part(stage.name(move.next_state), "source" if is_source else "strong")
        ending = f"{', an end' * move.ended}. Reward {number(move.reward)}."
        why = f" ({reason})" if reason else ""
        return [
            phrase("Chose ", action, f"{why} in ", origin, "; it led to ", arrival, ending),
            phrase("Chose ", action, " in ", origin, "; it led to ", arrival, ending),
            phrase("Chose ", action, "; to ", arrival, ending),
        ]

    def _taken(self, frame: Frame) -> Taken | None:
        """The likeliest way in which our world does what the script's did."""
        move, stage = self._move, frame.stage
        if not (stage.has_map and stage.active[move.state]):
            return None
        action, dynamics = self.script.venue.actions[move.action], stage.dynamics
        leads_there = dynamics.next_state[move.state] == move.next_state
        pays_that = dynamics.reward[move.state] == move.reward
        chances = stage.chances[action] * leads_there * (1 + 1000 * pays_that)
        chances *= [1 + (outcome.heading == action) for outcome in stage.outcomes]
        if not chances.any():
            return None
        return Taken(move._replace(action=action), int(chances.argmax()), stage)

    def _reason(self) -> str:
        move, ledger = self._move, self._ledger
        if ledger.width == 1 or len(self.script.tables) > 1:
            return ""
        row = ledger.first.reshape(-1, ledger.width)[move.state]
        if row[move.action] < row.max():
            return "not its best"
        return "a tie" if (row == row.max()).sum() > 1 else "its best"

    def remark(self, frame: Frame) -> str:
        ledger, move, own = self._ledger, self._move, self._inferred.update
        if frame.has_diverged:
            return "Its values have diverged."
        if move.cut:
            return "The episode was stopped here, before it could end."
        if len(ledger.step) > 1:
            return f"This step changed {len(ledger.step):,} entries."
        if own and own.terms["reward"] != move.reward:
            return f"It learns from a reward of its own, {number(own.terms['reward'])}."
        if len(ledger.step):
            return ""
        if not (frame.position.rewarded or frame.known.learned.any()):
            return "No reward has been seen yet, so there is nothing to learn from."
        if own:
            return "Nothing changed: the target is just what it had."
        return "Its table did not change."
