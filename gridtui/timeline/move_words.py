"""One move in a sentence: what was chosen and why, and what came of it."""

from gridtui.engine.run import Taken
from gridtui.learners.parts.choosing import EXPLORING, GREEDY, TIE
from gridtui.timeline.phrases import Part, Phrase, phrase
from gridtui.words import number
from gridtui.worlds.spec import CLIFF, GOAL, HOLE
from gridtui.worlds.stage import sends_on

_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TIES = {TIE.format(ties): word for ties, word in enumerate(_SMALL_NUMBERS)}


def move_in_words(taken: Taken, reason: str, is_changed: bool, is_source: bool) -> list[Phrase]:
    """Ever shorter forms. The flags say whether its two cells are the ones in the update."""
    move, _, stage = taken
    arrow = Part(stage.directions[move.action].arrow, "changed" if is_changed else "strong")
    origin = Part(stage.name(move.state), arrow.role)
    arrival = Part(stage.name(move.next_state), "source" if is_source else "strong")
    in_full, in_brief = _reasons(reason)
    outcome, reward = _outcome(taken, arrival), number(move.reward)
    return [
        phrase("Chose ", arrow, f" {in_full} at ", origin, *outcome, f". Reward {reward}."),
        phrase("Chose ", arrow, f" {in_full.rstrip(',')}", *outcome, f". Reward {reward}."),
        phrase("Chose ", arrow, f" {in_brief} at ", origin, *outcome, f". Reward {reward}."),
        phrase("Chose ", arrow, f" {in_brief}", *outcome, f". Reward {reward}."),
        phrase("Chose ", arrow, f" {in_brief}", *outcome, "."),
        phrase("Chose ", arrow, *outcome, f". Reward {reward}."),
        phrase("Chose ", arrow, *outcome, "."),
    ]


def _reasons(reason: str) -> tuple[str, str]:
    """In full, and in brief."""
    if reason in _TIES:
        return f"at random from {_TIES[reason]} equally good moves", "(a tie)"
    if reason == EXPLORING:
        return "at random, to explore,", "(exploring)"
    brief = "(its best)" if reason == GREEDY else f"({reason})"
    return brief, brief


def _outcome(taken: Taken, arrival: Part) -> Phrase:
    move, outcome, stage = taken
    letter = stage.letters[move.state]
    if stage.exits[move.state]:
        return phrase(f"; any move leaves by the exit {letter}")
    if sends_on(stage.tiles[letter]) == "leaving":
        return phrase(f"; {letter} sent it to ", arrival)

    landed = int(stage.landed[move.state, outcome])
    way = _way(taken, has_moved=landed != move.state)
    if landed != move.next_state:
        tile = "the cliff" if stage.letters[landed] == CLIFF else stage.letters[landed]
        return phrase(f"; {way} {tile}, and was sent to ", arrival)
    if move.ended:
        end = {GOAL: ", the goal", HOLE: ", a hole"}.get(stage.letters[landed], ", an end")
        return phrase(f"; {way} ", arrival, end)
    if stage.exits[landed]:
        return phrase(f"; {way} ", arrival, ", an exit")
    return phrase(f"; {way} ", arrival)


def _way(taken: Taken, has_moved: bool) -> str:
    """How it got to where it came down. A place comes next."""
    move, outcome, stage = taken
    heading, gust, *_ = stage.outcomes[outcome]
    direction, events = stage.directions[heading], []
    if heading != move.action:
        events.append(f"it slipped {direction.arrow}")
    if stage.bumped[move.state, outcome]:
        events.append("bumped" if events else "it bumped")

    # Along the top edge, the wind blows but moves nothing.
    row, column = divmod(move.state, stage.width)
    unblown = min(max(row + direction.down, 0), stage.height - 1)
    if stage.bumped[move.state, outcome]:
        unblown = row
    lift = unblown - int(stage.landed[move.state, outcome]) // stage.width
    if lift * stage.wind[column] > 0:
        wind = {0: "the wind", 1: "a gust", -1: "a weak wind"}[gust]
        if not has_moved:
            return " and ".join([*events, f"{wind} blew it back to"])
        return " and ".join([*events, f"{wind} {'lifted it' if lift > 0 else 'pushed it down'} to"])
    if not has_moved:
        return f"{', '.join(events)} and stayed at" if events else "it stayed at"
    return ", ".join([*events, "to"]) if events else "it moved to"
