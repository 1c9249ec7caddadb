"""The moves that a learner holds on to until it can learn from them."""

from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats, Ints
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.memory import Move
from gridtui.learners.parts.notes import Aside
from gridtui.words import count


class Episode(NamedTuple):
    states: Ints
    actions: Ints
    rewards: Floats
    length: Ints  # one number, in an array so that it can change


def new_episode(room: int) -> Episode:
    return Episode(np.zeros(room, int), np.zeros(room, int), np.zeros(room), np.zeros(1, int))


@kernel
def remember(episode: Episode, move: Move) -> None:
    t = episode.length[0]
    episode.states[t], episode.actions[t], episode.rewards[t] = move.state, move.action, move.reward
    episode.length[0] = t + 1


def waiting(episode: Episode) -> Aside:
    held = count(int(episode.length[0]), "move")
    return Aside(f"Waiting for the episode's end; {held} remembered so far.")
