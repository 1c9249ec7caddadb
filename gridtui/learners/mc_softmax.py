"""Not the policy gradient; tiny mazes only. See reinforce.

This rule is not in Sutton & Barto. It favours the moves that it made most, and ignores rewards.
The gradient has a minus where this has a plus. It works in `maze` because short episodes weigh
more; it does not learn the windy world.
gridtui runs the loop. It plays an episode, with `choose` picking each move and `learn` noting it
down. Then it calls `end_episode`.
"""

from typing import NamedTuple

import numpy as np

from gridtui.learners import (
    Aside,
    Episode,
    Flags,
    Floats,
    Generator,
    Ints,
    Memory,
    Move,
    Settings,
    Stage,
    Update,
    draw_action,
    even_policy,
    explain,
    kernel,
    new_episode,
    refresh_policy,
    remember,
    waiting,
)

NAME = "mc-softmax"  # worlds give their defaults by this name
TITLE = "MC softmax"
LEARNS = "π"
DEFAULTS = {"alpha": 0.1}

SMALL_CHANGE = 1e-8  # it stops once an episode's Σ|Δπ| is below this


class Counts(NamedTuple):
    policy: Floats  # π[state, action]; memory.q holds θ
    episode: Episode
    taken: Ints  # N[state, action], in this episode
    visited: Ints  # N[state], in this episode
    before: Floats  # one state's π before its update
    change: Floats  # one number: the last episode's Σ|Δπ|


def new_memory(offered: Flags, settings: Settings, rng: Generator) -> Memory[Counts]:
    """θ ← 1."""
    states, actions = offered.shape
    counts = Counts(
        even_policy(offered),
        new_episode(settings.max_steps),
        taken=np.zeros((states, actions), int),
        visited=np.zeros(states, int),
        before=np.zeros(actions),
        change=np.ones(1),
    )
    return Memory(np.ones(offered.shape), offered, counts)


@kernel
def choose(memory: Memory[Counts], settings: Settings, state: int, rng: Generator) -> int:
    return draw_action(memory.own.policy, memory, state, rng)


@kernel
def learn(memory: Memory[Counts], settings: Settings, move: Move, rng: Generator) -> None:
    remember(memory.own.episode, move)
    memory.own.taken[move.state, move.action] += 1
    memory.own.visited[move.state] += 1


@kernel
def end_episode(memory: Memory[Counts], settings: Settings) -> None:
    theta, alpha = memory.q, settings.alpha
    pi, episode, taken, visited, before, change = memory.own
    steps = episode.length[0]  # T

    change[0] = 0.0
    for t in range(steps):
        s = episode.states[t]
        if visited[s] == 0:
            continue  # each state is updated once

        # θ(s,a) ← θ(s,a) + α[N(s,a) + π(s,a)N(s)] / T
        for a in range(theta.shape[1]):
            if memory.offered[s, a]:
                explain(
                    theta, s, a, alpha=alpha, n=taken[s, a], pi=pi[s, a], ns=visited[s], t=steps
                )
                theta[s, a] += alpha * (taken[s, a] + pi[s, a] * visited[s]) / steps
            taken[s, a] = 0
            before[a] = pi[s, a]
        visited[s] = 0

        refresh_policy(pi, memory, s)  # π(·|s) ← the softmax of θ(s,·)
        for a in range(theta.shape[1]):
            change[0] += abs(pi[s, a] - before[a])
    episode.length[0] = 0


@kernel
def has_settled(memory: Memory[Counts]) -> bool:
    return bool(memory.own.change[0] < SMALL_CHANGE)


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "θ ← θ + α(N + πNs)/T"
WORKING = "{old} + {alpha}×({n} + {pi}×{ns})/{t}"
DIFFERS = (
    "It learns chances of moves, from how often it made them. Sarsa learns values, from rewards."
)


def policy(memory: Memory[Counts]) -> Floats:
    return memory.own.policy


def aside(memory: Memory[Counts], settings: Settings, updates: list[Update]) -> Aside:
    if not updates:
        return waiting(memory.own.episode)
    return Aside(
        f"θ grows with a move's count. Σ|Δπ| = {memory.own.change[0]:.2g}; it stops below 1e-8.",
        is_deferred=True,
    )


def caveat(stage: Stage, settings: Settings) -> str:
    if len(stage.letters) > 9:
        return "It ignores rewards, and learns only tiny mazes. Try reinforce."
    return ""
