"""Sums up what a program does."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from gridtui.checking import choices
from gridtui.checking.diagnosis import Diagnosis, Finding, Verdict, failure
from gridtui.checking.ledger import Ledger
from gridtui.checking.outcome import Ending, judge
from gridtui.checking.picking import (
    Examined,
    examine,
    likeliest,
    may_be_learned,
    runs_of,
    tables_of_values,
)
from gridtui.checking.recording import Recording
from gridtui.checking.rule import Reading
from gridtui.checking.wording import right_line
from gridtui.engine.learner import built_in
from gridtui.words import count

NO_TABLE = (
    "It has no table that gridtui can find. Keep Q in an array, a dict or lists, by state and "
    "action, in a variable or attribute that exists when step is called."
)


class Insight(NamedTuple):
    diagnosis: Diagnosis
    shown: Examined | None = None  # the table that it is about
    others: tuple[Examined, ...] = ()  # that surely hold values too
    epsilon: int | None = None  # the variable by which it explores


def diagnose(
    recording: Recording,
    table: str | None = None,
    intended: str | None = None,
    judging: bool = True,
) -> Insight:
    """`table` is a name, where there are several. `intended` is the rule that was asked for.

    Without `judging`, nothing is said of how well it learns.
    """
    variables = recording.variables
    numbers = [at for at, one in enumerate(variables) if one.role == "table"]
    named = [at for at in numbers if table is None or _is_called(variables[at].names, table)]
    if numbers and not named:
        known = ", ".join(dict.fromkeys(variables[at].names[0] for at in numbers))
        return Insight(failure(f"It has no table called {table}; give --table one of {known}."))

    with np.errstate(all="ignore"):  # a wrong rule may well diverge
        each = (runs_of(recording, at, is_named=bool(table)) for at in named)
        everyone = [examine(runs, intended) for runs in each if runs]
        learned = tables_of_values(everyone, intended)
        if not (shown := learned[0] if learned else likeliest(everyone, is_named=bool(table))):
            return Insight(failure(NO_TABLE))
        has_choices = shown.has_moves and len(shown.ledger.step)
        exploring = choices.exploring_of(shown.ledger) if has_choices else None
        found = _sum_up(shown, exploring, intended, judging)
    others = [one for one in learned if one.ledger.number not in shown.tables]
    if others:
        found = _with_several(found, [shown, *others])
    elif found.verdict == "ok" and shown.ledger.width == 1:
        found = _with_an_actor(found, shown, everyone)
    return Insight(found, shown, tuple(others), exploring.variable if exploring else None)


def _with_an_actor(found: Diagnosis, critic: Examined, everyone: list[Examined]) -> Diagnosis:
    """A right V says little of a program that learns its moves in another table."""
    for one in everyone:
        if one.ledger.width > 1 and len(one.ledger.step) and may_be_learned(one.ledger):
            known = f"{critic.ledger.name} follows {found.summary}"
            summary = f"{known} {one.ledger.name} follows no rule that gridtui knows."
            return replace(found, verdict="unrecognised", summary=summary, rule=None)
    return found


def _is_called(names: tuple[str, ...], wanted: str) -> bool:
    return any(name == wanted or name.endswith(f".{wanted}") for name in names)


def _sum_up(
    shown: Examined, exploring: choices.Exploration | None, intended: str | None, judging: bool
) -> Diagnosis:
    ledger, reading, last_run = shown.ledger, shown.reading, shown.last_run
    recording, findings = ledger.recording, list(reading.findings)
    if intended in reading.alike:
        reading = replace(reading, name=intended, alike=())
    elif intended and reading.name and reading.name != intended and not findings:
        findings.append(_other_rule(ledger, reading.name, intended))
    if shown.has_moves and not findings and (stuck := choices.stuck_on_a_tie(last_run)):
        findings.append(stuck)
    reading = replace(reading, findings=tuple(findings))

    tables = [last_run, *(last_run.partners[at] for at in shown.tables if at != ledger.number)]
    last = np.mean([table.last for table in tables], axis=0)
    ending = Ending("", [])
    if judging:
        ending = judge(last_run, last, reading, exploring.in_the_end if exploring else None)
    in_words = _in_words(ledger, reading) + (f", {exploring}." if exploring else ".")
    verdict: Verdict = "mistaken" if findings else "ok" if reading.name else "unrecognised"
    return Diagnosis(
        verdict,
        in_words,
        reading.name,
        reading.alpha,
        reading.gamma,
        reading.findings,
        _remarks(shown, reading, ending),
        ending.outcome,
        tables=tuple(recording.variables[at].names[0] for at in shown.tables),
        world=recording.venue.name,
        steps=recording.moves.steps,
        episodes=int(recording.moves.is_last.sum()),
    )


def _remarks(shown: Examined, reading: Reading, ending: Ending) -> tuple[str, ...]:
    """Why it does not learn comes first: a plain cause if there is one, or else the likely ones."""
    ledger, causes = shown.ledger, _steps_past_the_end(shown.ledger)
    if shown.has_moves:
        causes += choices.remarks_on_choices(ledger)
    if reading.alpha and reading.alpha > 1:
        causes.append("Its α is above 1, so each update overshoots. Use a value from 0 to 1.")
    if not (causes or reading.findings):
        causes = ending.reasons

    remarks = [*causes, *reading.remarks, *_on_runs(shown)]
    is_sparse = len(ledger.step) and (ledger.moves.reward == 0).mean() > 0.8
    has_learned = shown.has_moves and not (reading.findings or ending.reasons)
    if has_learned and is_sparse and choices.favours_the_first(ledger):
        remarks.append("It takes the first of tied moves. That can trap a learner, but did not.")
    return tuple(remarks)


def _steps_past_the_end(ledger: Ledger) -> list[str]:
    goes_on = np.flatnonzero(ledger.moves.ended[:-1] & ~ledger.moves.is_last[:-1])
    if not len(goes_on):
        return []
    step = ledger.began + goes_on[0] + 1
    return [f"The episode ended at step {step:,}, but it went on stepping. Call reset there."]


def _in_words(ledger: Ledger, reading: Reading) -> str:
    if reading.name is None:
        if not len(ledger.step):
            return "Its table has not changed, so no rule can be seen"
        if not reading.findings and len(ledger.step) < 20:
            times = count(len(ledger.step), "time")
            return f"Its table changed only {times}, too few to show a rule"
        return "It follows no rule that gridtui knows"
    title = built_in(reading.name).title
    if reading.name == "q-learning" and "sarsa" in reading.alike:
        title = "Q-learning or Sarsa, which are alike in this run"
    if reading.rule and reading.rule.form.is_made_up:
        return f"Nearly {title}"
    if any(one.code in ("wrong-future", "wrong-weights") for one in reading.findings):
        title = f"Nearly {title}"
    alpha = "a changing α" if reading.alpha is None else f"α {reading.alpha:g}"
    gamma = [] if reading.gamma is None else [f"γ {reading.gamma:g}"]
    return ", ".join([title, alpha, *gamma, *reading.details])


def _other_rule(ledger: Ledger, name: str, intended: str) -> Finding:
    found, wanted = built_in(name), built_in(intended)
    step = int(ledger.step[0])
    if {name, intended} == {"sarsa", "q-learning"}:  # the first step on which they part
        steps = np.flatnonzero(ledger.has_own_update & ~ledger.moves.is_last)[:20_000]
        rows = ledger.rows_before(steps, ledger.moves.next_state[steps])
        taken = rows[np.arange(len(steps)), ledger.moves.next_action[steps]]
        step = int(steps[(taken < rows.max(axis=1)).argmax()])
    return Finding(
        "other-rule",
        ledger.began + step + 1,
        f"This is a correct {found.title}, but {wanted.title} was asked for.",
        f"it is {found.title}, not {wanted.title}",
        expected=wanted.rule,
        got=found.rule,
        fix=right_line(intended) if "′" in wanted.rule and "ⁿ" not in wanted.rule else "",
    )


def _on_runs(shown: Examined) -> list[str]:
    if len(shown.runs) == 1:
        return []
    kinds = dict.fromkeys(_in_words(shown.ledger, one) for one in shown.runs if one.name)
    differ = f" Its runs differ: {'; '.join(kinds)}." if len(kinds) > 1 else ""
    return [
        f"It makes its table afresh for several runs, and the last of this kind is judged.{differ}"
    ]


def _with_several(diagnosis: Diagnosis, learned: list[Examined]) -> Diagnosis:
    each = "; ".join(f"{one.ledger.name} ({_in_words(one.ledger, one.reading)})" for one in learned)
    ledger = learned[0].ledger
    remark = (
        f"It learns several tables: {each}. This is about {ledger.name}; name another with --table."
    )
    first, last = ledger.episode[ledger.step[[0, -1]]]
    return replace(
        diagnosis,
        remarks=(*diagnosis.remarks, remark),
        steps=int(((first <= ledger.episode) & (ledger.episode <= last)).sum()),
        episodes=int(last - first + 1),
    )
