"""From the entries that a table's updates write to the kind of rule to look for."""

from msgspec.structs import replace

from gridtui.checking import entries, later
from gridtui.checking.diagnosis import Finding
from gridtui.checking.ledger import Ledger
from gridtui.checking.mistakes import read_rule
from gridtui.checking.one_step import find_fit, fit_by_vote, fit_without_a_future
from gridtui.checking.rule import Reading
from gridtui.checking.samples import snapped
from gridtui.words import number

NEARLY_ALL = 0.98
_WITH_A_TRACE = {"sarsa": "sarsa-lambda", "q-learning": "q-lambda", "td": "td-lambda"}


def read_table(ledger: Ledger) -> Reading:
    if not len(ledger.step):
        return _only(entries.no_update(ledger))
    changing, is_last = ledger.written > 0, ledger.moves.is_last
    is_plain = ledger.has_own_update & (ledger.written == 1)
    if (is_plain[changing] | is_last[changing]).mean() >= NEARLY_ALL and (
        is_plain[changing].mean() > 0.9 and (is_plain | ~changing)[is_last].mean() > 0.9
    ):
        return _of_its_own_entry(ledger)
    if not (changing & ~is_last).any():
        found = later.monte_carlo(ledger) or later.replayed(ledger)
        return found or _only(entries.wrong_entry(ledger))
    if wait := later.wait_of(ledger):
        return later.n_steps(ledger, wait) or Reading()
    if finding := entries.wrong_entry(ledger):
        return _only(finding)
    return _with_others(ledger) or later.replayed(ledger) or Reading()


def _only(finding: Finding | None) -> Reading:
    return Reading(findings=(finding,) if finding else ())


def _of_its_own_entry(ledger: Ledger) -> Reading:
    if finding := entries.wrong_entry(ledger):  # on a few steps only
        return _only(finding)
    shows, skipped = ledger.has_own_update, entries.skipped_updates(ledger)
    if fit := find_fit(ledger, shows):
        reading = read_rule(ledger, fit, shows)
        if reading and skipped:
            return replace(reading, findings=(skipped, *reading.findings))
        return reading or Reading()
    if finding := entries.rounded_updates(ledger):
        return _only(finding)
    if reading := later.monte_carlo(ledger):  # with episodes of one step
        return reading
    if skipped and not shows[~ledger.moves.is_last].any():
        return _only(skipped)
    if fit := fit_without_a_future(ledger):
        reading = read_rule(ledger, fit, ledger.is_learning)
        if reading and (reading.findings or fit.on_future):
            return reading
    return Reading()


def _with_others(ledger: Ledger) -> Reading | None:
    """Its own entry gets the usual update, and others get a share of that, or a replay."""
    shows = ledger.has_own_update & ledger.is_first_visit
    fit = find_fit(ledger, shows)
    if fit is None and (voted := fit_by_vote(ledger)):
        fit, agree = voted
        shows = agree | (ledger.has_own_update & ledger.moves.ended)
        reading = read_rule(ledger, fit._replace(is_one_of_many=True), shows)
    else:
        reading = fit and read_rule(ledger, fit, shows)
    if not (reading and reading.is_of_values and reading.gamma):
        return None
    if (decay := later.trace_decay(ledger, shows)) and reading.name in _WITH_A_TRACE:
        details = (f"λ {number(snapped(decay / reading.gamma, 3))}",)
        return replace(reading, name=_WITH_A_TRACE[reading.name], details=details, alike=())
    if reading.name == "q-learning" and later.only_replays_besides(ledger):
        return replace(reading, name="dyna-q", alike=("q-learning",))
    return reading if reading.findings else None
