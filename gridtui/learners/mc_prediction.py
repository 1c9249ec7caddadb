"""Learns a policy's values from whole episodes' returns.

Sutton & Barto, §5.1; with a fixed α it is the constant-α MC of §6.1.
gridtui runs the loop. It starts each episode in a state S, has `choose` draw A from the policy π
that you gave, takes it, and calls `learn` with R and S′. Then S ← S′, until the episode ends.
"""

from typing import NamedTuple

import numpy as np

from gridtui.learners import (
    Aside,
    Episode,
    Flags,
    Generator,
    Ints,
    Move,
    Settings,
    Update,
    ValueMemory,
    explain,
    flowing_back,
    follow_policy,
    kernel,
    new_episode,
    new_values,
    remember,
    waiting,
)

NAME = "mc-prediction"  # worlds give their defaults by this name
TITLE = "MC prediction"
LEARNS = "V"
DEFAULTS = {"alpha": 0.05, "initial_q": 0, "visits": "first", "sample_average": False}


class StateVisits(NamedTuple):
    episode: Episode  # S and R for each step t
    visits: Ints  # [state], in this episode
    returns_seen: Ints  # [state]: how long the book's list Returns(s) is


def new_memory(offered: Flags, settings: Settings, rng: Generator) -> ValueMemory[StateVisits]:
    """V(s) ← its first value, and Returns(s) ← empty."""
    own = StateVisits(
        new_episode(settings.max_steps),
        visits=np.zeros(len(offered), int),
        returns_seen=np.zeros(len(offered), int),
    )
    return new_values(offered, settings, rng, own)


choose = follow_policy  # A ← the move that π gives for S


@kernel
def learn(memory: ValueMemory[StateVisits], settings: Settings, move: Move, rng: Generator) -> None:
    v = memory.v
    episode, visits, returns_seen = memory.own

    # Generate an episode following π
    remember(episode, move)
    visits[move.state] += 1
    if not (move.ended or move.cut):
        return

    # G ← 0. If the step limit has cut the episode, V(S′) stands in for the rewards still to come.
    g = 0.0 if move.ended else v[move.next_state]
    for t in range(episode.length[0] - 1, -1, -1):  # from the last step back to the first
        state = episode.states[t]
        g = settings.gamma * g + episode.rewards[t]  # G ← γG + R

        # Unless S appears earlier. With this visit taken off, the count is of the earlier ones.
        visits[state] -= 1
        if settings.first_visit and visits[state] > 0:
            continue

        # Append G to Returns(S), and V(S) ← their average. With α = 1/n that needs no list (§2.4).
        # A fixed α makes the recent returns count for more.
        returns_seen[state] += 1
        alpha = 1 / returns_seen[state] if settings.sample_average else settings.alpha
        explain(v, state, alpha=alpha, g=g)
        v[state] += alpha * (g - v[state])
    episode.length[0] = 0


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "V ← V + α(G − V)"
WORKING = "{old} + {alpha}×({g} − {old})"
DIFFERS = "Its policy is given. It learns cells' values from real returns, and not from a guess."


def aside(memory: ValueMemory[StateVisits], settings: Settings, updates: list[Update]) -> Aside:
    return flowing_back(updates) if updates else waiting(memory.own.episode)
