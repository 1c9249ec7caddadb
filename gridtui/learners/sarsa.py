"""Learns the value of its own policy, exploring included.

Sutton & Barto, §6.4.
gridtui runs the loop. It starts each episode in a state S, and has `choose` pick A. On each step it
takes A, sees R and S′, has `choose` pick A′, and calls `learn`. Then S ← S′ and A ← A′, until the
episode ends.
"""

from gridtui.learners import (
    EPSILON_GREEDY,
    Generator,
    Move,
    Settings,
    Table,
    epsilon_greedy,
    explain,
    kernel,
    new_table,
)

NAME = "sarsa"  # worlds give their defaults by this name
TITLE = "Sarsa"
LEARNS = "Q"
DEFAULTS = {**EPSILON_GREEDY, "alpha": 0.5}
LOOKS_AHEAD = True  # A′ is chosen before the update, and then taken

new_memory = new_table  # Q(s,a) ← its first value, for every s and a
choose = epsilon_greedy  # a move from Q: usually the best, and with chance ε any


@kernel
def learn(memory: Table, settings: Settings, move: Move, rng: Generator) -> None:
    q, alpha, gamma = memory.q, settings.alpha, settings.gamma
    state, action, reward = move.state, move.action, move.reward

    # Q(S,A) ← Q(S,A) + α[R + γQ(S′,A′) − Q(S,A)], where Q is 0 once the episode has ended
    future = 0.0 if move.ended else q[move.next_state, move.next_action]
    target = reward + gamma * future
    explain(q, state, action, alpha=alpha, reward=reward, gamma=gamma, future=future)
    q[state, action] += alpha * (target - q[state, action])


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "Q ← Q + α(R + γQ(S′,A′) − Q)"
WORKING = "{old} + {alpha}×({reward} + {gamma}×{future} − {old})"
DIFFERS = "This is it, and the place to start. It learns from the move that it makes next."
ON_POLICY = True  # its values count its exploring, so the screen shows what those would be
