"""Learns the greedy policy from the ends of exploring episodes.

Off-policy MC control, with weighted importance sampling: Sutton & Barto, §5.7. The target policy π
is greedy, and the behaviour policy b is ε-greedy.
gridtui runs the loop. It starts each episode in a state S, has `choose` pick A, takes it, and
calls `learn` with the reward R and the next state S′. Then S ← S′, until the episode ends.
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
    Table,
    Update,
    best_value,
    count,
    epsilon_greedy,
    explain,
    first_values,
    flowing_back,
    kernel,
    new_episode,
    number,
    remember,
    waiting,
)

NAME = "off-policy-mc"  # worlds give their defaults by this name
TITLE = "Off-policy MC"
LEARNS = "Q"
# Q starts low. Otherwise an untried move would be the greedy one, and end each pass at once.
DEFAULTS = {"epsilon": 1, "epsilon_decay": 0.99, "epsilon_min": 0.05, "initial_q": -1000}


class Sampling(NamedTuple):
    episode: Episode  # S, A and R for each step t
    b: Floats  # [state, action]: the chance that the move had, when this episode made it
    c: Floats  # C[state, action]: the sum of the weights of its returns


def new_memory(offered: Flags, settings: Settings, rng: Generator) -> Memory[Sampling]:
    """Q(s,a) ← its first value, and C(s,a) ← 0."""
    own = Sampling(new_episode(settings.max_steps), np.ones(offered.shape), np.zeros(offered.shape))
    return Memory(first_values(offered, settings, rng), offered, own)


choose = epsilon_greedy  # b: usually the best move, and with chance ε any


@kernel
def learn(memory: Memory[Sampling], settings: Settings, move: Move, rng: Generator) -> None:
    q = memory.q
    episode, b, c = memory.own

    # Generate an episode using b
    remember(episode, move)
    b[move.state, move.action] = chance_under_b(memory, move.state, move.action, settings.epsilon)
    if not (move.ended or move.cut):
        return

    # G ← 0, and W ← 1. If the step limit has cut the episode, max Q(S′,·) stands in for the rest.
    g = 0.0 if move.ended else best_value(memory, move.next_state)
    w = 1.0
    for t in range(episode.length[0] - 1, -1, -1):  # from the last step back
        state, action = episode.states[t], episode.actions[t]
        g = settings.gamma * g + episode.rewards[t]  # G ← γG + R
        c[state, action] += w  # C(S,A) ← C(S,A) + W

        # Q(S,A) ← Q(S,A) + W/C(S,A) [G − Q(S,A)]
        explain(q, state, action, w=w, c=c[state, action], g=g)
        q[state, action] += w / c[state, action] * (g - q[state, action])

        # If A ≠ π(S), go on to the next episode: π would never have made the moves up to here.
        if action != target_action(memory, state) or b[state, action] == 0:
            break
        w /= b[state, action]  # W ← W × 1/b(A|S): the importance ratio π/b, as π is 1
    episode.length[0] = 0


@kernel
def target_action(memory: Table, state: int) -> int:
    """π(S) = argmax Q(S,·). Ties must be broken consistently, so the first wins."""
    best, action = best_value(memory, state), 0
    while not (memory.offered[state, action] and memory.q[state, action] == best):
        action += 1
    return action


@kernel
def chance_under_b(memory: Table, state: int, action: int, epsilon: float) -> float:
    """b(A|S). ε is spread over all the moves, and the rest over the best."""
    best, choices, ties = best_value(memory, state), 0, 0
    for other in range(memory.q.shape[1]):
        if memory.offered[state, other]:
            choices += 1
            ties += 1 if memory.q[state, other] == best else 0
    is_best = memory.q[state, action] == best
    return epsilon / choices + ((1 - epsilon) / ties if is_best else 0.0)


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "Q ← Q + W/C×(G − Q)"
WORKING = "{old} + {w}/{c}×({g} − {old})"
DIFFERS = (
    "It learns from real returns, weighted so that its exploring does not count, as Sarsa's does."
)


def aside(memory: Memory[Sampling], settings: Settings, updates: list[Update]) -> Aside:
    if not updates:
        return waiting(memory.own.episode)
    text = "No move follows this one, so its importance ratio W is 1."
    if later := updates[:-1]:
        factors = [f"1/{memory.own.b[update.state, update.action]:.3g}" for update in later]
        product = " × ".join(factors if len(factors) <= 2 else [*factors[:2], "…"])
        moves, ratio = count(len(later), "later move"), number(updates[-1].terms["w"])
        text = f"Importance ratio of {moves}: W = {product} = {ratio}."
    return flowing_back(updates, text)._replace(subject=updates[-1].state)


def caveat(stage: Stage, settings: Settings) -> str:
    if stage.is_random:
        return "A lucky return with a large ratio W can outweigh all later ones, and mislead it."
    return ""
