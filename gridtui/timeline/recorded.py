"""A script, in the place of a learner."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from gridtui.checking.outcome import gamma_of
from gridtui.checking.picking import Examined
from gridtui.checking.recording import Venue
from gridtui.engine.learner import Algorithm, plain_rule
from gridtui.engine.setup import Setup
from gridtui.exact import RANDOM
from gridtui.scripts.feed import Feed
from gridtui.words import plain
from gridtui.worlds.listed import ListedWorld


class Recorded(Algorithm, frozen=True):
    HOOKS = ()

    feed: Feed
    venue: Venue
    tables: tuple[int, ...]  # the variables that are shown; of two, their mean

    @property
    def is_built_in(self) -> bool:
        return False


def setup_of(feed: Feed) -> Setup:
    """As far as it is known now. The feed must have a table to show."""
    assert feed.insight and feed.insight.shown
    shown = feed.insight.shown
    ledger, venue = shown.ledger, shown.ledger.recording.venue
    gamma = min(max(gamma_of(ledger, shown.reading), 0), 1)
    predicts = ledger.width == 1 and venue.world.stages[0].has_map and _moves_at_random(shown)
    if ledger.width == 1 and not predicts and venue.world.stages[0].has_rules:
        # The true values of its policy are not known.
        parts, start = [range(venue.states)], int(ledger.moves.state[0])
        venue = replace(
            venue, world=ListedWorld(venue.name, parts, len(venue.actions), [start], [])
        )

    learns = "V" if ledger.width == 1 else "Q"
    words: dict[str, Any] = dict.fromkeys(("family", "summary", "differs"), "")  # Any: fields
    script = Recorded(
        **words,
        name=feed.script.path,
        title=plain(Path(feed.script.path).name),
        learns=learns,
        rule=plain_rule(learns),
        is_on_policy=False,
        defaults={},
        recipe=(setup_of, ()),
        feed=feed,
        venue=venue,
        tables=shown.tables,
    )
    return Setup(venue.world, script, {"gamma": gamma}, gamma, RANDOM if predicts else None)


def is_outdated(setup: Setup) -> bool:
    """More of the script has been seen, and it has another γ, table or world than it seemed to."""
    script = setup.algorithm
    assert isinstance(script, Recorded) and script.feed.insight
    shown = script.feed.insight.shown
    assert shown
    is_same_table = shown.tables == script.tables and shown.reading.gamma in (None, setup.gamma)
    return not (is_same_table and shown.ledger.recording.venue.name == script.venue.name)


def short_name(name: str) -> str:
    """Of a table, for an update's sum."""
    last = re.split(r"[.]", name)[-1]
    return last if len(last) <= 8 and last.isidentifier() else "Q"


def _moves_at_random(shown: Examined) -> bool:
    moves, actions = shown.ledger.moves, len(shown.ledger.recording.venue.actions)
    made = np.zeros((shown.ledger.recording.venue.states, actions))
    np.add.at(made, (moves.state, moves.action), 1)
    even = made.mean(axis=1, keepdims=True)
    return bool((abs(made - even) <= 4 * np.sqrt(even) + 1).all())
