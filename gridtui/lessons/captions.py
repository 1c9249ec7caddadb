"""A caption is text, in which `{value 2,3}` and the like stand for facts of the run."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from gridtui.errors import InputError
from gridtui.learners import NONE
from gridtui.lessons.facts import LEADER, QUANTITIES, Actions, FactValue, Leaders, Whereabouts
from gridtui.lessons.places import entry_named
from gridtui.lessons.runs import NamedRun, blaming
from gridtui.lessons.spec import LONGEST_CAPTION
from gridtui.timeline.phrases import Part, Phrase
from gridtui.words import number, plain
from gridtui.worlds import Stage

FACTS = (*QUANTITIES, LEADER)
_BRACES = re.compile(r"(\{\{|\}\}|\{ *[A-Za-z][^{}]*\})")


class Quote(NamedTuple):
    """A fact, as a lesson asks for it."""

    text: str
    name: str
    run: NamedRun
    state: int = NONE
    action: int = NONE


Template = tuple[Part | Quote, ...]
RunFinder = Callable[[str], NamedRun]  # by its name; the scene's own for none


def read_quote(text: str, find_run: RunFinder) -> Quote:
    fact, _, run_name = " ".join(text.split()).partition(" of ")
    name, _, place = fact.partition(" ")
    name = name.lower().replace("_", "-")
    with blaming(f"{{{text[:60]}}}"):
        if name not in FACTS:
            close = get_close_matches(name, FACTS, n=1)
            fix = f"did you mean {close[0]}?" if close else f"choose from {', '.join(FACTS)}"
            raise InputError(f"there is no such fact; {fix}")
        run, needs_a_cell = find_run(run_name), name != LEADER and QUANTITIES[name].needs_a_cell
        if needs_a_cell != bool(place):
            fix = f"name one, as in {name} 0,0" if needs_a_cell else f"write only {name}"
            raise InputError(f"this takes {'a' if needs_a_cell else 'no'} cell; {fix}")
        entry = entry_named(place, run.setup.world.stages[0]) if place else (NONE, NONE)
    return Quote(text, name, run, *entry)


def read_caption(text: str, stressed: Sequence[str], find_run: RunFinder) -> Template:
    """Braces that hold nothing like a fact are only braces, and doubled ones always are."""
    template: list[Part | Quote] = []
    for index, piece in enumerate(_BRACES.split(" ".join(plain(text).split()))):
        if index % 2 and _is_like_a_fact(piece):
            template.append(read_quote(piece[1:-1], find_run))
        elif piece:
            template += _with_stress(piece[0] if piece in ("{{", "}}") else piece, stressed)
    if length_of(tuple(template)) > LONGEST_CAPTION:
        raise InputError(f"its text has over {LONGEST_CAPTION} characters; make two scenes of it")
    return tuple(template)


def as_written(caption: str) -> str:
    """For a file, so that it reads back as just this text."""
    return caption.replace("{", "{{").replace("}", "}}")


def _is_like_a_fact(piece: str) -> bool:
    name = re.split(r"[\s}]", piece[1:].lstrip())[0].lower().replace("_", "-")
    return bool(get_close_matches(name, FACTS, cutoff=0.8))


def _with_stress(text: str, stressed: Sequence[str]) -> list[Part]:
    words = "|".join(re.escape(word) for word in stressed if word.strip())
    pieces = re.split(rf"(?i)(?<!\w)({words})(?!\w)", text) if words else [text]
    return [Part(piece, "accent" if at % 2 else "text") for at, piece in enumerate(pieces) if piece]


def length_of(template: Template) -> int:
    """Roughly, once it is filled in."""
    return sum(len(one.text) if isinstance(one, Part) else 5 for one in template)


def filled(template: Template, find: Callable[[Quote], FactValue]) -> Phrase:
    return tuple(one if isinstance(one, Part) else _quoted(one, find(one)) for one in template)


def _quoted(quote: Quote, finding: FactValue) -> Part:
    role = QUANTITIES[quote.name].role if quote.name in QUANTITIES else "strong"
    return Part(in_words(finding, quote.run.setup.world.stages[0]), role)


def in_words(finding: FactValue, stage: Stage) -> str:
    match finding:
        case Actions(actions):
            return " or ".join(stage.directions[action].arrow for action in actions)
        case Whereabouts(state):
            return stage.name(state)
        case Leaders(titles):
            return " and ".join(titles)
        case str():
            return finding
    return f"{finding:,}".replace("-", "−") if isinstance(finding, int) else number(finding)
