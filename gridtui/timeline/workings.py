"""An update as arithmetic. A working is shown only if it really gives the value in the table."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats
from gridtui.learners import NONE, Update
from gridtui.learners.parts.updating import ONE_STEP_WORKING
from gridtui.timeline.phrases import Part, Phrase, Role
from gridtui.words import number

PLAIN_WORKING = "{old} + {change}"
TARGET = "_target"  # a learner may have a term named target of its own
# Most updates move a value toward a target: old + α×(target − old), perhaps times something more.
_TOWARD_IN_NUMBERS = re.compile(r"(.*?×\()(.+?)( − \{\w+\}\).*)")
_TOWARD_IN_SYMBOLS = re.compile(r"(.*?\()(.+)( − [QV](?:\(S(?:,A)?\))?\).*)")
_TERM = re.compile(r"\{(\w+)\}")


class Sum(NamedTuple):
    """It reads: name = symbols = numbers = result."""

    name: Part
    symbols: str
    numbers: Phrase
    result: Part


def unexplained(noted: Sequence[Update], old: Floats, new: Floats) -> list[Update]:
    """An update for each entry of the table that has changed, unless a note says how."""
    explained = {(update.state, update.action) for update in noted if update.new != update.old}
    updates = []
    for place in map(tuple, np.argwhere(old != new).tolist()):
        state, action = place if len(place) == 2 else (*place, NONE)
        if (state, action) not in explained:
            updates.append(plain_update(state, action, old[place], new[place]))
    return updates


def plain_update(state: int, action: int, old: float, new: float) -> Update:
    return Update(state, action, new, PLAIN_WORKING, {"old": old, "change": new - old})


def flaw_in(update: Update) -> str:
    """Why its working cannot be shown. A student who changes a rule may well forget that."""
    try:
        result = _work_out(_with_names(update), update.terms)
    except KeyError as name:
        return f"WORKING uses {name}, which explain was not given."
    except Exception:  # any text at all
        return "WORKING is missing or is not arithmetic, or one of its terms is not a number."
    if _gives(result, update):
        return ""
    return f"WORKING gives {number(result)}, not {number(update.new)}; make it match the update."


def future_in(update: Update) -> str | None:
    """The name of the term that the target ends in, as in reward + γ×future."""
    parts = _TOWARD_IN_NUMBERS.fullmatch(_with_names(update))
    found = parts and re.search(r"×\{(\w+)\}$", parts[2])
    return found[1] if found else None


def has_the_shape_of(update: Update, rule: str) -> bool:
    """A user's file may have a second kind of update, or a sum that its rule does not tell."""
    is_toward = bool(_TOWARD_IN_NUMBERS.fullmatch(_with_names(update)))
    return is_toward or not _TOWARD_IN_SYMBOLS.fullmatch(rule)


def in_its_own_names(update: Update, table: str) -> str:
    """Its working as a rule, which is true whatever the terms were made from."""
    working = _with_names(update)
    if update.working == ONE_STEP_WORKING:
        return f"{table} + α(R + γ×future − {table})"
    if any(name.isdigit() for name in update.terms):
        return f"{table} + Δ{table}"
    names = {"old": table, "alpha": "α", "gamma": "γ", "reward": "R"}
    return _TERM.sub(lambda term: names.get(term[1], term[1]), working).replace("α×(", "α(")


def sums_of(update: Update, rule: str, name: Part, source_term: str | None) -> tuple[Sum, ...]:
    """The target and then the update, where the rule has that form; or else the update alone."""
    working, terms = _with_names(update), dict(update.terms)
    symbols = rule.partition(" ← ")[2] or rule
    roles: dict[str, Role] = {"old": "changed", source_term or "": "source"}
    new = Part(number(update.new), "changed", "new", update.new)

    numeric, symbolic = _TOWARD_IN_NUMBERS.fullmatch(working), _TOWARD_IN_SYMBOLS.fullmatch(symbols)
    if numeric and symbolic and numeric[2].count("(") == numeric[2].count(")"):
        target = terms[TARGET] = _work_out(numeric[2], terms)
        toward = f"{numeric[1]}{{{TARGET}}}{numeric[3]}"
        if _gives(_work_out(toward, terms), update):
            roles[TARGET] = "strong"
            target_part, rest = (
                Part(number(target), "strong", TARGET, target),
                f"{symbolic[1]}target{symbolic[3]}",
            )
            return (
                Sum(
                    Part("target", "strong"),
                    symbolic[2],
                    fill_in(numeric[2], terms, roles),
                    target_part,
                ),
                Sum(name, rest, fill_in(toward, terms, roles), new),
            )
    return (Sum(name, symbols, fill_in(working, terms, roles), new),)


def fill_in(working: str, terms: Mapping[str, float], roles: Mapping[str, Role]) -> Phrase:
    """A negative number that follows a sign goes in brackets."""
    before_all, *rest = _TERM.split(working)
    parts = [Part(before_all)]
    for name, after in zip(rest[::2], rest[1::2], strict=True):
        term = Part(number(terms[name]), roles.get(name, "text"), name, terms[name])
        if terms[name] < 0 and parts[-1].text.rstrip().endswith(tuple("+−-×*/")):
            parts += [Part("("), term, Part(f"){after}")]
        else:
            parts += [term, Part(after)]
    return tuple(part for part in parts if part.text)


def _with_names(update: Update) -> str:
    """Its working, with each term under its name, where it may have been numbered."""
    names = {name: f"{{{name}}}" for name in update.terms}
    return update.working.format(*names.values(), **names)


def _work_out(working: str, terms: Mapping[str, float]) -> float:
    numbers = {name: float(term) for name, term in terms.items()}
    # The text is the learner's own, and the learner's file is code that already runs.
    return float(eval(_as_python(working), {"max": max, "min": min, "terms": numbers}))


@lru_cache(maxsize=16)
def _as_python(working: str) -> CodeType:
    python = _TERM.sub(r"terms['\1']", working).replace("×", "*").replace("−", "-")
    return compile(python.strip(), "WORKING", "eval")


def _gives(result: float, update: Update) -> bool:
    return math.isclose(result, update.new, rel_tol=1e-9, abs_tol=1e-12 * abs(update.old))
