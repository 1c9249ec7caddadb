"""What is found out about a program."""

from typing import Literal

from msgspec import Struct

Verdict = Literal["ok", "mistaken", "unrecognised", "failed"]
Code = Literal[
    "bootstraps-terminal",
    "cut-as-ended",
    "wrong-entry",
    "wrong-future",
    "wrong-weights",
    "resampled-action",
    "integer-table",
    "no-update",
    "first-of-ties",
    "other-rule",
]


class Finding(Struct, frozen=True):
    """A mistake, where it first shows."""

    code: Code
    step: int  # from 1
    message: str  # what goes wrong, in plain words
    brief: str  # the same, for one line of a screen
    move: str = ""  # what happened on that step
    expected: str = ""  # what a right update would have done
    got: str = ""
    fix: str = ""  # the code as it should be


class Diagnosis(Struct, frozen=True):
    verdict: Verdict
    summary: str  # what it does, or why it could not be checked
    rule: str | None = None  # a built-in's name
    alpha: float | None = None
    gamma: float | None = None
    findings: tuple[Finding, ...] = ()
    remarks: tuple[str, ...] = ()
    outcome: str = ""  # how good its last policy is
    tables: tuple[str, ...] = ()  # what the program calls it; Double Q has two
    lines: tuple[tuple[int, str], ...] = ()  # those of the program that write to it, by number
    world: str = ""
    steps: int = 0
    episodes: int = 0
    is_cut_short: bool = False  # it was stopped while it was still running
    opening: tuple[str, ...] = ()  # the arguments of the command that shows this run
    arguments: tuple[str, ...] = ()  # and the script's own


def failure(why: str) -> Diagnosis:
    return Diagnosis("failed", why)
