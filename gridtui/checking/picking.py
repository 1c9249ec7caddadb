"""Which of a program's tables holds its values, among counts, traces, models and copies."""

import re
from functools import partial
from typing import NamedTuple

from gridtui.checking.ledger import Ledger
from gridtui.checking.reading import read_table
from gridtui.checking.recording import Recording
from gridtui.checking.rule import Reading

_LIKE_Q = re.compile(r"(^|[^a-z])[qv]|table|value|tab$|(?-i:[a-z]Q)", re.IGNORECASE)
_UNLIKE_Q = re.compile(
    r"count|visit|trace|elig|model|reward|return|sum|polic|best|old|prev|copy|^own|^[nezcr]$"
)


class Examined(NamedTuple):
    """One table, in the run of it that tells most."""

    ledger: Ledger
    reading: Reading
    last_run: Ledger
    runs: list[Reading]

    @property
    def has_moves(self) -> bool:
        """Whether its rows alone show which moves were the greedy ones."""
        return self.ledger.width > 1 and len(self.tables) == 1 and not self.reading.minimises

    @property
    def tables(self) -> tuple[int, ...]:
        """Their mean is what it acts on."""
        rule, own = self.reading.rule, self.ledger.number
        partner = rule.fit.future.partner if rule and self.reading.name == "double-q" else None
        return (own,) if partner is None else (min(own, partner), max(own, partner))


def examine(runs: list[Ledger], intended: str | None) -> Examined:
    readings = [Reading() if _only_counts(run) else read_table(run) for run in runs]
    last_of = {reading.name: run for run, reading in zip(runs, readings, strict=True)}
    found = [
        Examined(run, one, last_of[one.name], readings)
        for run, one in zip(runs, readings, strict=True)
    ]
    return min(found, key=partial(_by_concern, intended))


def runs_of(recording: Recording, number: int, is_named: bool) -> list[Ledger]:
    """One that is asked for, and never changes, may be what a function learned and returned."""
    ledgers = {
        at: Ledger(recording, at, one.since)
        for at, one in enumerate(recording.variables)
        if one.role == "table" and (at == number or is_named)
    }
    own = ledgers.pop(number)
    if not len(own.step) and own.first.min() < own.first.max():
        for run in (run for other in ledgers.values() if len(other.step) for run in other.runs()):
            if run.width == own.width and (run.last != own.last).sum() <= 1:
                return [run]
    return list(own.runs()) if own.steps else []


def _by_concern(intended: str | None, one: Examined) -> tuple[bool, ...]:
    reading = one.reading
    is_other = intended is not None and reading.name != intended
    return (
        not reading.is_of_values,
        not reading.findings,
        is_other,
        not reading.name,
        one.ledger.width == 1,
    )


def _only_counts(ledger: Ledger) -> bool:
    gains = ledger.new - ledger.old
    is_whole = len(gains) > 0 and bool(((gains >= 1) & (gains == gains.round())).all())
    is_paid = ledger.moves.reward[ledger.step] != 0
    return is_whole and (gains == 1).mean() > 0.3 and not (is_paid.all() and _is_like_q(ledger))


def last_word_of(name: str) -> str:
    """`q`, for `agent.q` or `tables['q']`."""
    return re.split(r"[.\[]", name)[-1].strip("']")


def _is_like_q(ledger: Ledger) -> bool:
    words = map(last_word_of, ledger.variable.names)
    return any(_LIKE_Q.search(word) and not _UNLIKE_Q.search(word.lower()) for word in words)


def may_be_learned(ledger: Ledger) -> bool:
    name = ledger.name.rpartition(".")[2].lower()
    return not (_only_counts(ledger) or _UNLIKE_Q.search(name))


def likeliest(everyone: list[Examined], is_named: bool) -> Examined | None:
    """None of them follows a rule with a future. So it is accused only if it is surely the one."""
    tables = [one for one in everyone if not _only_counts(one.ledger)]
    if not is_named:
        tables = [one for one in tables if one.ledger.width > 1 or _is_like_q(one.ledger)]
    if not tables:
        return None

    def likeness(one: Examined) -> tuple[bool, ...]:
        return len(one.ledger.step) > 0, one.ledger.width > 1, _is_like_q(one.ledger)

    shown = max(tables, key=likeness)
    is_sure = _is_like_q(shown.ledger) or (len(tables) == 1 and may_be_learned(shown.ledger))
    changing = [one for one in tables if len(one.ledger.step)]
    is_sure = is_sure or (len(changing) > 1 and all(one.reading.findings for one in changing))
    return shown if is_sure or is_named else shown._replace(reading=Reading())


def tables_of_values(everyone: list[Examined], intended: str | None) -> list[Examined]:
    """Those that follow a rule with a future in it; a mistaken one first."""
    learned = [one for one in everyone if one.reading.is_of_values]
    learned = [one for one in learned if may_be_learned(one.ledger) or not one.reading.findings]
    if any(one.reading.rule for one in learned):  # a copy of one looks as if it replayed moves
        learned = [one for one in learned if one.reading.rule or not one.reading.alike]
    return sorted(learned, key=partial(_by_concern, intended))
