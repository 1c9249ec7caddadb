"""What `check` prints and saves."""

import csv
import os
import re
import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from gridtui.checking.diagnosis import Diagnosis, Finding
from gridtui.draw.glyphs import spell
from gridtui.report.data import inert
from gridtui.report.page import Page
from gridtui.words import count

MOST_IN_FULL = 5  # files; of more, each gets a line
_STYLES = {"ok": "bold green", "mistaken": "bold red", "failed": "bold red"}
_OF_THE_UPDATE = (
    "bootstraps-terminal",
    "cut-as-ended",
    "wrong-entry",
    "wrong-future",
    "wrong-weights",
)

Diagnoses = Sequence[tuple[str, Diagnosis]]  # with each file's name


def print_checks(page: Page, checked: Diagnoses) -> None:
    if len(checked) <= MOST_IN_FULL:
        for place, (file, found) in enumerate(checked):
            if place:
                page.line()
            _print_in_full(page, file, found)
        return
    width = min(max(len(file) for file, _ in checked), 40)
    for file, found in checked:
        first = found.findings[0] if found.verdict == "mistaken" else None
        words = f"{first.code}, at step {first.step:,}: {first.brief}" if first else found.summary
        page.line(f"{file:<{width}}  {found.verdict:<12}  {words}", whole=True)
    verdicts = Counter(found.verdict for _, found in checked).most_common()
    page.heading(
        f"{count(len(checked), 'file')}: {', '.join(f'{n} {name}' for name, n in verdicts)}"
    )
    if stopped := sum(found.is_cut_short for _, found in checked):
        page.line(f"{stopped} did not run to the end; --steps and --timeout allow more.")
    page.line("Check one file alone for its full report.")


def _print_in_full(page: Page, file: str, found: Diagnosis) -> None:
    page.line(f"{file}: {found.verdict}", _STYLES.get(found.verdict, "bold"))
    page.line(found.summary)
    if found.steps and found.verdict != "failed":
        run = (
            f"{count(found.episodes, 'episode')} and {count(found.steps, 'step')} of {found.world}"
        )
        page.line(f"Seen in {' and '.join(found.tables)}, over {run}.", "dim")
    for finding in found.findings:
        _print_finding(page, finding, found)
    if notes := [found.outcome, *found.remarks][not found.outcome :]:
        page.line()
        for note in notes:
            page.line(note)
    if found.verdict == "unrecognised" and found.opening:
        command = _command([*found.opening, "--paused"], found)
        page.line(f"To follow its updates one by one: {command}", whole=True)


def _print_finding(page: Page, finding: Finding, found: Diagnosis) -> None:
    page.heading(f"{finding.code}, at step {finding.step:,}")
    page.line(finding.message)
    page.line()
    if finding.move:
        page.line(finding.move)
    page.line(f"  expected  {finding.expected}", whole=True)
    page.line(f"  got       {finding.got}", whole=True)
    if found.lines and finding.code in _OF_THE_UPDATE:
        page.line()
        page.line("Your update:")
        for number, text in found.lines:
            page.line(f"{number:>4}  {text}", whole=True)
    if finding.fix:
        page.line()
        page.line("It should be like this:")
        for text in finding.fix.splitlines():
            page.line(f"      {text}", whole=True)
    page.line()
    page.line(f"To see it: {command_for(finding, found)}", whole=True)


def command_for(finding: Finding, found: Diagnosis) -> str:
    return _command([*found.opening, "--step", str(finding.step)], found)


def _command(words: list[str], found: Diagnosis) -> str:
    own = ("--", *found.arguments) if found.arguments else ()
    return _as_text(shlex.join(["gridtui", *words, *own]))


def _as_text(name: str) -> str:
    """A file's name may be in any encoding."""
    return os.fsencode(name).decode(errors="replace")


def _in_full(finding: Finding) -> str:
    return f"{finding.message} {finding.move} Expected {finding.expected}; got {finding.got}."


def checks_record(checked: Diagnoses) -> list[dict[str, object]]:
    return [
        {
            "file": _as_text(file),
            "verdict": found.verdict,
            "rule": found.rule,
            "alpha": found.alpha,
            "gamma": found.gamma,
            "findings": [
                {
                    "code": one.code,
                    "step": one.step,
                    "message": _in_full(one),
                    "fix": one.fix,
                    "command": command_for(one, found),
                }
                for one in found.findings
            ],
            "summary": found.summary,
            "outcome": found.outcome or None,
            "remarks": found.remarks,
        }
        for file, found in checked
    ]


def write_marks(path: Path, checked: Diagnoses) -> None:
    """Our own words are in ASCII. If a file's name is not, Excel needs the BOM."""
    is_ascii = all(name.isascii() for name, _ in checked)
    with path.open("w", newline="", encoding="utf-8" if is_ascii else "utf-8-sig") as file:
        writer = csv.writer(file, lineterminator="\n")
        facts = ["file", "verdict", "rule", "alpha", "gamma", "findings", "step"]
        writer.writerow([*facts, "summary", "message", "outcome", "remarks"])
        for name, found in checked:
            codes = " ".join(one.code for one in found.findings)
            step = found.findings[0].step if found.findings else None
            message = " ".join(map(_in_full, found.findings))
            words = found.summary, message, found.outcome, " ".join(found.remarks)
            row = [
                inert(_as_text(name)),
                found.verdict,
                found.rule,
                found.alpha,
                found.gamma,
                codes,
                step,
            ]
            writer.writerow(
                [
                    *row,
                    *(
                        inert(spell(re.sub("(?<=[αγ])(?=[A-Z(])", "×", text).replace("←", "<-")))
                        for text in words
                    ),
                ]
            )
