"""Dyna-Q with curiosity: long-untried moves earn a bonus.

Sutton & Barto, §8.3.
gridtui runs the loop. It starts each episode in a state S, has `choose` pick A, takes it, and
calls `learn` with the reward R and the next state S′. Then S ← S′, until the episode ends.
"""

import math

from gridtui.learners import (
    EPSILON_GREEDY,
    Generator,
    Memory,
    Model,
    Move,
    Settings,
    best_value,
    epsilon_greedy,
    explain,
    kernel,
    needs_certainty,
    new_model,
    random_known_move,
    show_replays,
    update_model,
)

NAME = "dyna-q-plus"  # worlds give their defaults by this name
TITLE = "Dyna-Q+"
LEARNS = "Q"
DEFAULTS = {**EPSILON_GREEDY, "alpha": 0.5, "planning": 10, "kappa": 0.001}

new_memory = new_model  # Q(s,a) ← its first value, and an empty Model(s,a)
choose = epsilon_greedy  # a move from Q: usually the best, and with chance ε any


@kernel
def learn(memory: Memory[Model], settings: Settings, move: Move, rng: Generator) -> None:
    q, alpha, gamma = memory.q, settings.alpha, settings.gamma
    state, action, reward = move.state, move.action, move.reward
    model = memory.own

    # Q(S,A) ← Q(S,A) + α[R + γ max Q(S′,·) − Q(S,A)], where Q is 0 once the episode has ended
    future = 0.0 if move.ended else best_value(memory, move.next_state)
    target = reward + gamma * future
    explain(q, state, action, alpha=alpha, reward=reward, gamma=gamma, future=future)
    q[state, action] += alpha * (target - q[state, action])

    update_model(model, move)  # Model(S,A) ← R, S′, and last_tried(S,A) ← this step

    # An untried move is modelled as staying put with reward 0, so that it earns the bonus too.
    for untried in range(q.shape[1]):
        if memory.offered[state, untried] and not model.known[state, untried]:
            model.known[state, untried] = True
            model.next_state[state, untried] = state
            model.reward[state, untried] = 0.0

    for _ in range(settings.planning):  # n times
        # S ← a random state seen before, and A ← a random move known there
        state, action = random_known_move(model, rng)

        # R, S′ ← Model(S,A), with a bonus of κ√τ for the τ steps since it was really tried
        tau = move.step - model.last_tried[state, action]
        reward = model.reward[state, action] + settings.kappa * math.sqrt(tau)
        next_state, ended = model.next_state[state, action], model.ended[state, action]

        # Q(S,A) ← Q(S,A) + α[R + γ max Q(S′,·) − Q(S,A)]
        future = 0.0 if ended else best_value(memory, next_state)
        target = reward + gamma * future
        explain(q, state, action, alpha=alpha, reward=reward, gamma=gamma, future=future)
        q[state, action] += alpha * (target - q[state, action])


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "Q ← Q + α(R + γ max Q(S′,a) − Q)"
WORKING = "{old} + {alpha}×({reward} + {gamma}×{future} − {old})"
DIFFERS = "Unlike Sarsa, it replays moves, and adds a bonus to those that it has long left untried."
aside = show_replays
caveat = needs_certainty
