"""Words with roles. A role has one colour, wherever it is drawn."""

from typing import Literal, NamedTuple

Role = Literal[
    "text",
    "faint",
    "strong",
    "accent",
    "alarm",
    "changed",
    "source",
    "path",
    "agent",
    "goal",
    "hazard",
    "cursor",
]


ONLY_VALUES = 'Only its V changes. To have that scored, put LEARNS = "V" and use memory.v.'
DIVERGENCE = "The values have diverged{}: each update overshoots. Lower α, or λ."


class Part(NamedTuple):
    text: str
    role: Role = "text"
    term: str = ""  # in a working, the name of the term whose number this is
    amount: float | None = None  # that number, before rounding


Phrase = tuple[Part, ...]


def phrase(*parts: str | Part) -> Phrase:
    return tuple(Part(part) if isinstance(part, str) else part for part in parts)


def as_text(words: Phrase) -> str:
    return "".join(part.text for part in words)
