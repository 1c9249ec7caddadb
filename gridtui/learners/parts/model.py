"""A learned model of the world: what each move did the last time it was tried."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gridtui.arrays import Flags, Floats, Ints
from gridtui.learners.parts.choosing import random_action, random_index
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.memory import Memory, Move, Table, first_values
from gridtui.learners.parts.notes import Aside, Update
from gridtui.settings import Settings
from gridtui.words import count
from gridtui.worlds import Stage


class Model(NamedTuple):
    known: Flags  # [state, action], as are the next four
    reward: Floats
    next_state: Ints
    ended: Flags
    last_tried: Ints
    is_seen: Flags  # [state]
    seen: Ints  # the states seen so far, to draw from
    seen_count: Ints  # one number, in an array so that it can change


def new_model(offered: Flags, settings: Settings, rng: Generator) -> Memory[Model]:
    pairs, states = offered.shape, len(offered)
    model = Model(
        known=np.zeros(pairs, bool),
        reward=np.zeros(pairs),
        next_state=np.zeros(pairs, int),
        ended=np.zeros(pairs, bool),
        last_tried=np.zeros(pairs, int),
        is_seen=np.zeros(states, bool),
        seen=np.zeros(states, int),
        seen_count=np.zeros(1, int),
    )
    return Memory(first_values(offered, settings, rng), offered, model)


@kernel
def update_model(model: Model, move: Move) -> None:
    """Model(S,A) ← R, S′."""
    state, action = move.state, move.action
    if not model.is_seen[state]:
        model.is_seen[state] = True
        model.seen[model.seen_count[0]] = state
        model.seen_count[0] += 1
    model.known[state, action] = True
    model.reward[state, action] = move.reward
    model.next_state[state, action] = move.next_state
    model.ended[state, action] = move.ended
    model.last_tried[state, action] = move.step


@kernel
def random_known_move(model: Model, rng: Generator) -> tuple[int, int]:
    """A random state seen before, and a random action known there."""
    state = model.seen[random_index(model.seen_count[0], rng)]
    return state, random_action(model.known, state, rng)


def show_replays(memory: Table, settings: Settings, updates: list[Update]) -> Aside:
    replays = updates[1:]
    changed = [replay.state for replay in replays if replay.new != replay.old]
    text = f"Then it replayed {count(len(replays), 'past move')}; {len(changed)} changed a value."
    glow = {replay.state: 0.5 if replay.state in changed else 0.0 for replay in replays}
    return Aside(text, glow, glow_name="replayed")


def needs_certainty(stage: Stage, settings: Settings) -> str:
    if stage.is_random:
        return "Its model keeps only a move's last outcome, so luck misleads it."
    return ""
