"""A step of a user's code, worked out by the rule that its numbers bear out, not by its word."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from gridtui import catalog
from gridtui.arrays import Floats
from gridtui.checking.diagnosis import Finding
from gridtui.checking.ledger import Ledger
from gridtui.checking.probe import OF_UPDATES, ROLES, probe
from gridtui.checking.recording import Recording, Variable, Venue, from_rows
from gridtui.checking.rule import Reading
from gridtui.checking.samples import Samples
from gridtui.engine.learner import Learner, built_in, plain_rule
from gridtui.engine.run import Taken
from gridtui.errors import LearnerError
from gridtui.learners import NONE, Settings, Update
from gridtui.words import number
from gridtui.worlds import World, load_world

ONE_UPDATE = ("sarsa", "q-learning", "expected-sarsa", "td")  # on each step
PROBING_SECONDS = 1  # at most; a usual learner takes a tenth of that


class Inferred(NamedTuple):
    """Of one step."""

    update: Update | None = None  # of its own entry, in the program's numbering
    mistake: str = ""
    symbols: str = ""  # of the rule that gives that update


def infer(reading: Reading, ledger: Ledger) -> Inferred:
    """`ledger` has that one step."""
    sample, rule = Samples(ledger, np.zeros(1, int)), reading.rule
    with np.errstate(all="ignore"):
        terms = rule.terms_of(sample) if rule else None
        expected = rule.expected(sample, terms) if rule and terms else None
        is_wrong = expected is not None and not sample.match(np.array([expected]))[0]
    shown = (one for one in reading.findings if _shows(one, ledger, is_wrong))
    mistake = next((f"Mistake: {finding.brief}." for finding in shown), "")
    if mistake and is_wrong and expected is not None and np.isfinite(expected):
        mistake += f" Expected {number(expected)}."
    if not (rule and terms):
        return Inferred(None, mistake)
    action = int(sample.moves.action[0]) if ledger.width > 1 else NONE
    place = int(sample.moves.state[0]), action
    # In single precision the last digits differ, but none that is shown.
    new, summed = float(sample.new[0]), rule.form.sum(*terms)
    new = summed if number(summed) == number(new) else new
    update = Update(*place, new, rule.form.working, terms._asdict())
    return Inferred(update, mistake, rule.symbols("Q" if ledger.width > 1 else "V"))


def _shows(finding: Finding, ledger: Ledger, is_wrong: bool) -> bool:
    moves = ledger.moves
    ended, is_last = bool(moves.ended[0]), bool(moves.is_last[0])
    match finding.code:
        case "bootstraps-terminal":
            return is_wrong and ended
        case "cut-as-ended":
            return is_wrong and is_last and not ended
        case "wrong-future" | "resampled-action":
            return is_wrong and not is_last
        case "wrong-weights":
            return is_wrong
        case "wrong-entry":
            return bool((ledger.entry != ledger.own_entry[0]).any())
        case "no-update" | "integer-table":
            old = ledger.first[ledger.own_entry[0]]
            return bool(moves.reward[0] not in (0, old) and not len(ledger.step))
    return False


class Vetted(Struct, frozen=True, eq=False):
    """What a probe has shown of a learner file."""

    world: World  # the probe's
    reading: Reading
    rule: str  # to print; empty if only the names in its WORKING are sure to be true

    def bears_out(self, own: Update | None) -> bool:
        """Whether its rule may be printed for a step. A replay can hide its own update."""
        return bool(own or not self.reading.rule or self.reading.name not in ONE_UPDATE)

    def infer(self, taken: Taken, settings: Settings, before: Floats, after: Floats) -> Inferred:
        move, _, stage = taken
        if before.ndim > 1:  # a move that is not on offer counts in no future
            before, after = (np.where(stage.offered, table, np.nan) for table in (before, after))
        reading = self.reading.with_settings(OF_UPDATES.options, settings)
        width = before.size // len(before)
        variables = [Variable(role, np.array([getattr(settings, role)])) for role in ROLES]
        variables.append(Variable("table", before.ravel(), 0, ("q",), width))
        changed = np.flatnonzero((before != after) & ~np.isnan(before))
        changes = np.column_stack([0 * changed + len(ROLES), changed, after.ravel()[changed]])
        row = [*move[:4], move.ended, move.ended or move.cut, move.next_action, len(changed)]
        venue = Venue("", len(before), self.world, tuple(range(width)))
        recording = Recording(venue, *from_rows(np.array(row, float), changes), variables)
        return infer(reading, Ledger(recording, len(ROLES)))


@lru_cache(maxsize=16)
def vetted(learner: Learner) -> Vetted:
    reading = Reading()
    with suppress(LearnerError):  # the probe's world may be one that it was not written for
        reading = probe(learner, seconds=PROBING_SECONDS).reading
    if reading.rule and reading.rule.fit.future.partner is not None:
        reading = Reading(reading.name, findings=reading.findings)  # its other table is not at hand
    return Vetted(load_world(OF_UPDATES.world), reading, _rule_to_print(learner, reading))


def _rule_to_print(learner: Learner, reading: Reading) -> str:
    table, name, said = learner.table_name, reading.name or "", learner.rule
    if reading.rule and not name.endswith("lambda"):
        found = f"{table} ← {reading.rule.symbols(table)}"
    elif reading.findings:
        return ""
    elif name:
        found = built_in(name).rule
    else:  # a rule of its own is its author's word; a textbook's, that it does not follow, is false
        textbook = (built_in(one).rule for one in catalog.LEARNERS if learner.learns != "π")
        return "" if _bare(said) in map(_bare, [plain_rule(table), *textbook]) else said
    return said if _bare(said) == _bare(found) else found


def _bare(rule: str) -> str:
    """So that two ways of writing one rule are equal."""
    return re.sub(r"\((S′?(,[Aa·][′*]?)?|a)\)|[′' ]", "", rule)
