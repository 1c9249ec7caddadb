"""Waits for the episode's end, then learns from returns.

Sutton & Barto, §5.4.
gridtui runs the loop. It plays an episode, with `choose` picking each move and `learn` noting it
down. Then it calls `end_episode`.
"""

from typing import NamedTuple

import numpy as np

from gridtui.learners import (
    EPSILON_GREEDY,
    Aside,
    Episode,
    Flags,
    Generator,
    Ints,
    Memory,
    Move,
    Settings,
    Update,
    epsilon_greedy,
    explain,
    first_values,
    flowing_back,
    kernel,
    new_episode,
    remember,
    waiting,
)

NAME = "mc"  # worlds give their defaults by this name
TITLE = "Monte Carlo"
LEARNS = "Q"
DEFAULTS = {**EPSILON_GREEDY, "alpha": 0.1, "visits": "first", "sample_average": False}


class Experience(NamedTuple):
    episode: Episode  # S, A and R for each step t
    visits: Ints  # [state, action], in this episode
    returns_seen: Ints  # [state, action]: how long the book's list Returns(s,a) is


def new_memory(offered: Flags, settings: Settings, rng: Generator) -> Memory[Experience]:
    """Q(s,a) ← its first value, and Returns(s,a) ← empty."""
    experience = Experience(
        new_episode(settings.max_steps),
        visits=np.zeros(offered.shape, int),
        returns_seen=np.zeros(offered.shape, int),
    )
    return Memory(first_values(offered, settings, rng), offered, experience)


# A* ← argmax Q(S,·), and π ← ε-greedy round A*. It is read off Q when needed, and not stored.
choose = epsilon_greedy


@kernel
def learn(memory: Memory[Experience], settings: Settings, move: Move, rng: Generator) -> None:
    remember(memory.own.episode, move)
    memory.own.visits[move.state, move.action] += 1


@kernel
def end_episode(memory: Memory[Experience], settings: Settings) -> None:
    q = memory.q
    episode, visits, returns_seen = memory.own

    g = 0.0  # the return G
    steps = episode.length[0]  # T
    for t in range(steps - 1, -1, -1):  # from the last step back to the first
        state, action = episode.states[t], episode.actions[t]
        g = settings.gamma * g + episode.rewards[t]  # G ← γG + R

        # Unless S,A appears earlier. With this visit taken off, the count is of the earlier ones.
        visits[state, action] -= 1
        appears_earlier = visits[state, action] > 0
        if settings.first_visit and appears_earlier:
            continue

        # Append G to Returns(S,A), and Q(S,A) ← their average. With α = 1/n that needs no list
        # (§2.4). A fixed α makes the recent returns count for more.
        returns_seen[state, action] += 1
        alpha = 1 / returns_seen[state, action] if settings.sample_average else settings.alpha
        explain(q, state, action, alpha=alpha, g=g)
        q[state, action] += alpha * (g - q[state, action])
    episode.length[0] = 0


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "Q ← Q + α(G − Q)"
WORKING = "{old} + {alpha}×({g} − {old})"
DIFFERS = (
    "It waits for the episode's end, and learns from the real return. Sarsa learns from a guess."
)
ON_POLICY = True  # its values count its exploring, so the screen shows what those would be


def aside(memory: Memory[Experience], settings: Settings, updates: list[Update]) -> Aside:
    return flowing_back(updates) if updates else waiting(memory.own.episode)
