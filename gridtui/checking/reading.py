"""From the entries that a table's updates write to the kind of rule to look for."""

from msgspec.structs import replace

from gridtui.checking import entries, later
from gridtui.checking.diagnosis import Finding
from gridtui.checking.ledger import Ledger
from gridtui.checking.mistakes import read_rule
from gridtui.checking.one_step import find_fit, fit_by_vote, fit_without_a_future
from gridtui.checking.rule import Reading
from gridtui.checking.samples import NEARLY_ALL, snapped
from gridtui.checking.wording import right_line
from gridtui.words import number

_WITH_A_TRACE = {"sarsa": "sarsa-lambda", "q-learning": "q-lambda", "td": "td-lambda"}


def read_table(ledger: Ledger) -> Reading:
    if not len(ledger.step):
        return _only(entries.no_update(ledger))
    if finding := entries.forgotten(ledger):
        return _only(finding)
    changing, is_last = ledger.written > 0, ledger.moves.is_last
    is_plain = (ledger.has_own_update & (ledger.written == 1))[changing]
    # The last step of an episode may also be the one after which the table is made afresh.
    if is_plain.mean() > 0.9 and (is_plain | is_last[changing]).mean() >= NEARLY_ALL:
        return _of_its_own_entry(ledger)
    if not (changing & ~is_last).any():
        found = later.monte_carlo(ledger) or later.replayed(ledger)
        return found or _only(entries.wrong_entry(ledger))
    if wait := later.wait_of(ledger):
        return later.n_steps(ledger, wait) or Reading()
    if finding := entries.wrong_entry(ledger):
        return _only(finding)
    if is_plain.mean() > 0.5 and ledger.written[~is_last].max() == 1:
        return Reading()  # as where a script does not always make the move that it chose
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
    if not shows[~ledger.moves.is_last].any():
        if ledger.moves.is_last.mean() > 0.5 and (reading := later.monte_carlo(ledger)):
            return reading  # with episodes of one step
        if skipped:
            return _only(skipped)
    if fit := fit_without_a_future(ledger):
        reading = read_rule(ledger, fit, ledger.is_learning)
        if reading and (reading.findings or fit.on_future):
            return reading
    return Reading()


def _with_others(ledger: Ledger) -> Reading | None:
    """Its own entry gets the usual update, and others get a share of that, or a replay."""
    is_paid = (ledger.moves.reward != 0) & ledger.is_learning
    if is_paid.any() and ledger.has_own_update[is_paid][:200].mean() < 0.5:
        return None
    shows = ledger.has_own_update & ledger.is_first_visit
    fit = find_fit(ledger, shows)
    reading = fit and read_rule(ledger, fit, shows)
    decay = later.trace_decay(ledger, shows)
    if reading and reading.gamma and decay and reading.name in _WITH_A_TRACE:
        return _with_a_trace(reading, snapped(decay / reading.gamma, 3))
    is_plain = reading and reading.rule and not reading.rule.is_shaped
    if not is_plain and (voted := fit_by_vote(ledger)):
        shows = voted[1] | (ledger.has_own_update & ledger.moves.ended)
        reading = read_rule(ledger, voted[0]._replace(is_one_of_many=True), shows)
    if not (reading and reading.gamma):
        return None
    if reading.name != "q-learning" or not later.only_replays_besides(ledger):
        return reading if reading.findings else None
    findings = reading.findings
    if reading.alpha and not findings:
        findings = later.replayed_past_the_end(ledger, reading.alpha, reading.gamma)
    return replace(reading, name="dyna-q", findings=findings, alike=("q-learning",))


def _with_a_trace(reading: Reading, decay: float) -> Reading:
    name, usual_fix = _WITH_A_TRACE[reading.name or ""], right_line(reading.name)
    findings = tuple(
        replace(one, fix=right_line(name)) if one.fix == usual_fix else one
        for one in reading.findings
    )
    return replace(reading, name=name, findings=findings, details=(f"λ {number(decay)}",), alike=())
