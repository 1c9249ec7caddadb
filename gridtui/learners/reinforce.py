"""Learns each move's chance, by the policy gradient.

REINFORCE with a baseline: Sutton & Barto, §13.4. In a table, π is the softmax of one θ for each
state and action, and the book's weights w are one value V for each state.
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
    Memory,
    Move,
    Settings,
    Stage,
    Update,
    draw_action,
    even_policy,
    explain,
    faded,
    kernel,
    new_episode,
    number,
    refresh_policy,
    remember,
    waiting,
)

NAME = "reinforce"  # worlds give their defaults by this name
TITLE = "REINFORCE"
LEARNS = "π"
DEFAULTS = {"alpha": 0.01, "gamma_t": True}

BASELINE_ALPHA = 0.1  # the step size for V; `alpha` is the one for θ


class Actor(NamedTuple):
    policy: Floats  # π[state, action]; memory.q holds θ
    baseline: Floats  # V[state]
    episode: Episode  # S, A and R for each step t


def new_memory(offered: Flags, settings: Settings, rng: Generator) -> Memory[Actor]:
    """θ ← 0 and V ← 0."""
    actor = Actor(even_policy(offered), np.zeros(len(offered)), new_episode(settings.max_steps))
    return Memory(np.zeros(offered.shape), offered, actor)


@kernel
def choose(memory: Memory[Actor], settings: Settings, state: int, rng: Generator) -> int:
    return draw_action(memory.own.policy, memory, state, rng)


@kernel
def learn(memory: Memory[Actor], settings: Settings, move: Move, rng: Generator) -> None:
    remember(memory.own.episode, move)


@kernel
def end_episode(memory: Memory[Actor], settings: Settings) -> None:
    theta, alpha = memory.q, settings.alpha
    pi, baseline, episode = memory.own

    # G ← R + γR + γ²R + …, from each step t on. The returns take the rewards' place.
    returns = episode.rewards
    for t in range(episode.length[0] - 2, -1, -1):
        returns[t] += settings.gamma * returns[t + 1]

    discount = 1.0  # γ^t
    for t in range(episode.length[0]):  # from the first step to the last
        s, g, v = episode.states[t], returns[t], baseline[episode.states[t]]
        delta = g - v  # δ ← G − V(S)
        baseline[s] += BASELINE_ALPHA * delta  # V(S) ← V(S) + αδ

        # θ ← θ + α γ^t δ ∇ln π(A|S). For a softmax, ∇ln π is 1 − π for the move taken, else −π.
        for a in range(theta.shape[1]):
            if memory.offered[s, a]:
                taken = 1.0 if a == episode.actions[t] else 0.0
                explain(theta, s, a, alpha=alpha, weight=discount, g=g, v=v, i=taken, pi=pi[s, a])
                theta[s, a] += alpha * discount * delta * (taken - pi[s, a])
        refresh_policy(pi, memory, s)  # π(·|S) ← the softmax of θ(S,·)

        if settings.gamma_t:
            discount = faded(discount, settings.gamma)  # discount × γ
    episode.length[0] = 0


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "θ ← θ + αγ^t(G − V)∇lnπ"
WORKING = "{old} + {alpha}×{weight}×({g} − {v})×({i} − {pi})"
DIFFERS = "It learns chances of moves, after each episode. Sarsa learns values, after each step."


def policy(memory: Memory[Actor]) -> Floats:
    return memory.own.policy


def state_values(memory: Memory[Actor]) -> Floats:
    return memory.own.baseline


def aside(memory: Memory[Actor], settings: Settings, updates: list[Update]) -> Aside:
    if not updates:
        return waiting(memory.own.episode)
    ending = f"From the start, G = {number(updates[0].terms['g'])}."
    if not settings.gamma_t:
        ending = "Here, γ^t is taken as 1."
    return Aside(
        f"δ = G − V: moves that beat V grow likelier. {ending}",
        tags={update.state: update.terms["g"] for update in reversed(updates)},
        is_deferred=True,
    )


def caveat(stage: Stage, settings: Settings) -> str:
    cells = stage.active.sum()
    typical_update = settings.alpha * -stage.spec.mean_step_reward * cells
    if settings.gamma == 1 and typical_update > 0.3:
        return "Undiscounted returns can swamp its updates. Try γ 0.95, or a smaller α."
    if settings.gamma_t and settings.gamma**cells < 0.1:
        return "γ^t leaves little of an update late in an episode. Try --no-gamma-t."
    return ""
