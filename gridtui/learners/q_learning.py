"""Learns the best policy's value, however it explores.

Sutton & Barto, §6.5.
gridtui runs the loop. It starts each episode in a state S, has `choose` pick A, takes it, and
calls `learn` with the reward R and the next state S′. Then S ← S′, until the episode ends.
"""

from gridtui.learners import (
    EPSILON_GREEDY,
    Generator,
    Move,
    Settings,
    Table,
    best_value,
    epsilon_greedy,
    explain,
    kernel,
    new_table,
)

NAME = "q-learning"  # worlds give their defaults by this name
TITLE = "Q-learning"
LEARNS = "Q"
DEFAULTS = {**EPSILON_GREEDY, "alpha": 0.5}

new_memory = new_table  # Q(s,a) ← its first value, for every s and a
choose = epsilon_greedy  # a move from Q: usually the best, and with chance ε any


@kernel
def learn(memory: Table, settings: Settings, move: Move, rng: Generator) -> None:
    q, alpha, gamma = memory.q, settings.alpha, settings.gamma
    state, action, reward = move.state, move.action, move.reward

    # Q(S,A) ← Q(S,A) + α[R + γ max Q(S′,·) − Q(S,A)], where Q is 0 once the episode has ended
    future = 0.0 if move.ended else best_value(memory, move.next_state)
    target = reward + gamma * future
    explain(q, state, action, alpha=alpha, reward=reward, gamma=gamma, future=future)
    q[state, action] += alpha * (target - q[state, action])


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "Q ← Q + α(R + γ max Q(S′,a) − Q)"
WORKING = "{old} + {alpha}×({reward} + {gamma}×{future} − {old})"
DIFFERS = "It learns from the best next move, where Sarsa learns from the one that it will make."
