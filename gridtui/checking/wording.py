"""A finding's step in the program's own numbers, and the line that would be right."""

import re
from collections.abc import Mapping

from gridtui.checking.diagnosis import Code, Finding
from gridtui.checking.ledger import Ledger
from gridtui.words import number

_FUTURES = {
    "sarsa": "Q[next_state, next_action]",
    "sarsa-lambda": "Q[next_state, next_action]",
    "expected-sarsa": "chances @ Q[next_state]",
    "double-q": "other[next_state, Q[next_state].argmax()]",
    "td": "V[next_state]",
    "td-lambda": "V[next_state]",
}


def right_line(rule: str | None) -> str:
    entry = "V[state]" if rule in ("td", "td-lambda", "mc-prediction") else "Q[state, action]"
    if rule in ("mc", "mc-prediction"):
        return f"G = reward + gamma * G\n{entry} += alpha * (G - {entry})"
    future = f"future = 0 if terminated else {_FUTURES.get(rule or '', 'Q[next_state].max()')}"
    if rule and rule.endswith("lambda"):
        return f"{future}\n{entry[0]} += alpha * (reward + gamma * future - {entry}) * z"
    return f"{future}\n{entry} += alpha * (reward + gamma * future - {entry})"


def entry_name(ledger: Ledger, entry: int) -> str:
    state, action = divmod(int(entry), ledger.width)
    seen = ledger.recording.venue.world.stages[0].observation(state)
    return f"Q[{seen}, {action}]" if ledger.width > 1 else f"V[{seen}]"


def finding_at(
    ledger: Ledger, step: int, code: Code, message: str, brief: str, **more: str
) -> Finding:
    """`step` is the ledger's own."""
    move = ledger.moves.at(slice(step, step + 1))
    ending = ", and the episode ended" if move.ended[0] else ""
    if move.is_last[0] and not move.ended[0]:
        ending = ", and the episode was stopped there"
    stage = ledger.recording.venue.world.stages[0]
    here, there = (stage.observation(int(one[0])) for one in (move.state, move.next_state))
    told = (
        f"From state {here}, action {move.action[0]} led to state {there} "
        f"with reward {number(move.reward[0])}{ending}."
    )
    return Finding(code, ledger.began + int(step) + 1, message, brief, told, **more)


def in_numbers(working: str, terms: Mapping[str, float]) -> str:
    """A negative number that follows a sign goes in brackets."""
    text = working.format(**{name: number(term) for name, term in terms.items()})
    return re.sub(r"([+−] |[×/])(−[\d.,e-]*\d)", r"\1(\2)", text)


def apart(expected: float, got: float) -> tuple[str, str]:
    """With digits enough to tell them apart."""
    texts = number(expected), number(got)
    for digits in range(5, 13):
        if texts[0] == texts[1]:
            texts = (
                f"{expected:.{digits}g}".replace("-", "−"),
                f"{got:.{digits}g}".replace("-", "−"),
            )
    return texts
