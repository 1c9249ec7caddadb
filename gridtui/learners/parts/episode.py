"""The moves that a learner holds on to until it can learn from them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridtui.arrays import Floats, Ints
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.memory import Move
from gridtui.learners.parts.notes import Aside, Update
from gridtui.words import count, number

BYTES_PER_MOVE = 13
TRIMMED = -1  # as a key in deepcopy's memo: copy an episode without its empty room


class Episode(NamedTuple):
    states: NDArray[np.int32]
    actions: NDArray[np.int8]
    rewards: Floats
    length: Ints  # the moves held, then the room for them; in an array so that it can change

    def __deepcopy__(self, memo: dict[int, object]) -> "Episode":
        """The room may be for millions of moves. It takes no memory until it is written to."""
        held, room = self.length.tolist()
        twin = new_episode(held if TRIMMED in memo else room)
        twin.states[:held], twin.actions[:held] = self.states[:held], self.actions[:held]
        twin.rewards[:held] = self.rewards[:held]
        twin.length[:] = self.length
        return twin


def new_episode(room: int) -> Episode:
    states, actions = np.zeros(room, np.int32), np.zeros(room, np.int8)
    return Episode(states, actions, np.zeros(room), np.array([0, room]))


@kernel
def remember(episode: Episode, move: Move) -> None:
    t = episode.length[0]
    episode.states[t] = move.state
    episode.actions[t] = move.action
    episode.rewards[t] = move.reward
    episode.length[0] = t + 1


@kernel
def drop_oldest(episode: Episode) -> None:
    episode.length[0] -= 1
    for t in range(episode.length[0]):
        episode.states[t] = episode.states[t + 1]
        episode.actions[t] = episode.actions[t + 1]
        episode.rewards[t] = episode.rewards[t + 1]


def waiting(episode: Episode) -> Aside:
    held = count(int(episode.length[0]), "move")
    return Aside(f"Waiting for the episode's end; {held} remembered so far.")


def flowing_back(updates: list[Update], text: str = "") -> Aside:
    """For updates from the last step back, each of which was explained with its return `g`."""
    returns = [update.terms["g"] for update in updates]
    flow = ", ".join(map(number, returns))
    if len(returns) > 4:
        flow = ", ".join(map(number, returns[:3])) + f" … {number(returns[-1])}"
    return Aside(
        text or f"The return flows back along the path: G = {flow}.",
        glow={update.state: 1 - age / len(updates) for age, update in enumerate(updates)},
        tags={update.state: update.terms["g"] for update in updates},
        is_deferred=True,
        glow_name="updated by the return",
    )


def show_window(window: Episode, n: int, updates: list[Update], noun: str) -> Aside:
    """For an n-step learner, whose `noun`s wait in the window."""
    held = window.states[: window.length[0]].tolist()
    states = [update.state for update in updates] + held
    text = f"Each {noun} waits for {count(n, 'reward')}; the window now holds {len(held)}."
    is_flushed = len(updates) > 1 and not held
    if is_flushed:
        flushed = min(len(updates), n)  # a driven step also makes the update that waited
        text = f"No more rewards will come, so all {flushed} {noun}s in the window are updated."
    glow = {state: (k + 1) / len(states) for k, state in enumerate(states)}
    return Aside(text, glow, is_deferred=is_flushed, glow_name="waiting for an update")
