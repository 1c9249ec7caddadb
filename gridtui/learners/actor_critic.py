"""An actor learns each move's chance, from a critic's error δ.

One-step actor–critic: Sutton & Barto, §13.5. In a table, π is the softmax of one θ for each state
and action, and the critic's weights w are one value V for each state.
gridtui runs the loop. It starts each episode in a state S, has `choose` pick A, takes it, and
calls `learn` with the reward R and the next state S′. Then S ← S′, until the episode ends.
"""

from typing import NamedTuple

import numpy as np

from gridtui.learners import (
    Aside,
    Flags,
    Floats,
    Generator,
    Memory,
    Move,
    Settings,
    Stage,
    Update,
    draw_kept_action,
    even_policy,
    explain,
    faded,
    kernel,
    number,
    refresh_policy,
)

NAME = "actor-critic"  # worlds give their defaults by this name
TITLE = "Actor–critic"
LEARNS = "π"
DEFAULTS = {"alpha": 0.2, "gamma_t": True}
CRITIC_ALPHA = 0.2  # the step size for V; `alpha` is the one for θ


class ActorAndCritic(NamedTuple):
    policy: Floats  # π[state, action]; memory.q holds θ
    v: Floats  # V[state]
    discount: Floats  # the book's I, which is γ^t: one number, in an array so that it can change


def new_memory(offered: Flags, settings: Settings, rng: Generator) -> Memory[ActorAndCritic]:
    """θ ← 0, V ← 0 and I ← 1."""
    own = ActorAndCritic(even_policy(offered), np.zeros(len(offered)), np.ones(1))
    return Memory(np.zeros(offered.shape), offered, own)


@kernel
def choose(memory: Memory[ActorAndCritic], settings: Settings, state: int, rng: Generator) -> int:
    return draw_kept_action(memory.own.policy, memory, state, rng)


@kernel
def learn(memory: Memory[ActorAndCritic], settings: Settings, move: Move, rng: Generator) -> None:
    theta, alpha, gamma = memory.q, settings.alpha, settings.gamma
    pi, v, discount = memory.own
    s, r = move.state, move.reward

    # δ ← R + γV(S′) − V(S), where V is 0 once the episode has ended
    future = 0.0 if move.ended else v[move.next_state]
    now = v[s]
    delta = r + gamma * future - now

    v[s] += CRITIC_ALPHA * delta  # V(S) ← V(S) + αδ

    # θ ← θ + α I δ ∇ln π(A|S). For a softmax, ∇ln π is 1 − π for the move taken, else −π.
    i = discount[0] if settings.gamma_t else 1.0
    for a in range(theta.shape[1]):
        if memory.offered[s, a]:
            taken, p = 1.0 if a == move.action else 0.0, pi[s, a]
            explain(theta, s, a, alpha=alpha, i=i, r=r, g=gamma, v=future, now=now, t=taken, p=p)
            theta[s, a] += alpha * i * delta * (taken - p)
    refresh_policy(pi, memory, s)  # π(·|S) ← the softmax of θ(S,·)

    discount[0] = faded(discount[0], gamma)  # I ← γI


@kernel
def end_episode(memory: Memory[ActorAndCritic], settings: Settings) -> None:
    memory.own.discount[0] = 1.0  # I ← 1


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "θ ← θ + αI(R + γV(S′) − V)∇lnπ"
WORKING = "{old} + {alpha}×{i}×({r} + {g}×{v} − {now})×({t} − {p})"
DIFFERS = "It learns chances of moves beside values of cells. Sarsa reads its moves off its values."


def policy(memory: Memory[ActorAndCritic]) -> Floats:
    return memory.own.policy


def state_values(memory: Memory[ActorAndCritic]) -> Floats:
    return memory.own.v


def aside(memory: Memory[ActorAndCritic], settings: Settings, updates: list[Update]) -> Aside:
    if not updates:
        return Aside("")
    terms = updates[0].terms
    delta = terms["r"] + terms["g"] * terms["v"] - terms["now"]
    v = number(memory.own.v[updates[0].state])
    if delta == 0:
        return Aside("δ = target − V = 0. That is what the critic expected, so nothing changes.")
    news, way = ("Good", "rises") if delta > 0 else ("Bad", "falls")
    return Aside(
        f"δ = target − V = {number(delta)}. {news} news: the move's θ {way}, and V to {v}."
    )


def caveat(stage: Stage, settings: Settings) -> str:
    if settings.gamma_t and settings.gamma ** stage.active.sum() < 0.1:
        return "I = γ^t leaves little of an update late in an episode. Try --no-gamma-t."
    return ""
