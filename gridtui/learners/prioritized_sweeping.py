"""Replays first the moves whose values would change most.

Sutton & Barto, §8.4.
gridtui runs the loop. It starts each episode in a state S, has `choose` pick A, takes it, and
calls `learn` with the reward R and the next state S′. Then S ← S′, until the episode ends.
"""

from typing import NamedTuple

import numpy as np

from gridtui.learners import (
    EPSILON_GREEDY,
    NONE,
    Aside,
    Flags,
    Generator,
    Memory,
    Model,
    Move,
    Predecessors,
    Queue,
    Settings,
    Stage,
    Update,
    best_value,
    count,
    epsilon_greedy,
    explain,
    kernel,
    needs_certainty,
    new_model,
    new_predecessors,
    new_queue,
    pop,
    push,
    set_successor,
    update_model,
)

NAME = "prioritized-sweeping"  # worlds give their defaults by this name
TITLE = "Prioritized sweeping"
LEARNS = "Q"
DEFAULTS = {**EPSILON_GREEDY, "alpha": 0.5, "planning": 10}

THETA = 1e-4  # a smaller error is not worth queueing


class Agenda(NamedTuple):
    model: Model
    queue: Queue  # it holds each move as one number, a pair: state × actions + action
    predecessors: Predecessors


def new_memory(offered: Flags, settings: Settings, rng: Generator) -> Memory[Agenda]:
    """Q(s,a) ← its first value, with an empty Model(s,a) and an empty queue."""
    q, _, model = new_model(offered, settings, rng)
    return Memory(q, offered, Agenda(model, new_queue(q.size), new_predecessors(len(q), q.size)))


choose = epsilon_greedy  # a move from Q: usually the best, and with chance ε any


@kernel
def learn(memory: Memory[Agenda], settings: Settings, move: Move, rng: Generator) -> None:
    q, alpha, gamma = memory.q, settings.alpha, settings.gamma
    model, queue, predecessors = memory.own
    actions = q.shape[1]

    update_model(model, move)  # Model(S,A) ← R, S′
    pair = move.state * actions + move.action
    set_successor(predecessors, pair, move.next_state)  # so that S′ can find the moves into it

    queue_if_wrong(memory, settings, pair)  # find P; and if P > θ, insert S,A into the queue

    for _ in range(settings.planning):  # n times, while the queue is not empty
        if queue.length[0] == 0:
            break
        pair = pop(queue)  # S, A ← the first in the queue
        state, action = pair // actions, pair % actions

        # R, S′ ← Model(S,A), and Q(S,A) ← Q(S,A) + α[R + γ max Q(S′,·) − Q(S,A)]
        reward, future = model.reward[state, action], modelled_future(memory, state, action)
        target = reward + gamma * future
        explain(q, state, action, alpha=alpha, reward=reward, gamma=gamma, future=future)
        q[state, action] += alpha * (target - q[state, action])

        # For each move that the model says leads to S: find its P, and perhaps insert it.
        earlier = predecessors.first[state]  # they are a linked list, which ends in NONE
        while earlier != NONE:
            queue_if_wrong(memory, settings, earlier)
            earlier = predecessors.next[earlier]


@kernel
def queue_if_wrong(memory: Memory[Agenda], settings: Settings, pair: int) -> None:
    """P ← |R + γ max Q(S′,·) − Q(S,A)|. If P > θ, the move joins the queue with priority P."""
    state, action = pair // memory.q.shape[1], pair % memory.q.shape[1]
    reward = memory.own.model.reward[state, action]
    target = reward + settings.gamma * modelled_future(memory, state, action)
    priority = abs(target - memory.q[state, action])
    if priority > THETA:
        push(memory.own.queue, pair, priority)  # if it is there already, the higher P stays


@kernel
def modelled_future(memory: Memory[Agenda], state: int, action: int) -> float:
    """max Q(S′,·) for the S′ that the model expects, or 0 if the move ended the episode."""
    model = memory.own.model
    if model.ended[state, action]:
        return 0.0
    return best_value(memory, model.next_state[state, action])


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "Q ← Q + α(R + γ max Q(S′,a) − Q)"
WORKING = "{old} + {alpha}×({reward} + {gamma}×{future} − {old})"
DIFFERS = "Unlike Sarsa, it replays moves, and first those whose values would change most."
MOST_SHOWN = 500  # of the queue


def aside(memory: Memory[Agenda], settings: Settings, updates: list[Update]) -> Aside:
    queue = memory.own.queue
    shown = min(queue.length[0], MOST_SHOWN)
    states = queue.pairs[:shown] // memory.q.shape[1]
    queued = sorted(zip(queue.priorities[:shown].tolist(), states.tolist(), strict=True))
    priorities = {state: priority for priority, state in queued}  # each state's highest
    highest = max(priorities.values(), default=1)
    return Aside(
        f"It made {count(len(updates), 'update')} from its queue, the most urgent first. "
        f"The queue now holds {queue.length[0]:,}.",
        glow={state: priority / highest for state, priority in priorities.items()},
        tags=priorities,
        is_deferred=True,
        glow_name="queued for an update",
    )


def caveat(stage: Stage, settings: Settings) -> str:
    if settings.planning == 0:
        return "All its updates come from the queue, so with no planning it learns nothing."
    if 0 < np.abs(stage.dynamics.reward).max() <= THETA:
        return f"No reward here is above its threshold θ = {THETA}, so nothing is queued."
    return needs_certainty(stage, settings)
