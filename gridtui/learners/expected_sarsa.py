"""Sarsa without the luck: it averages over the next move.

Sutton & Barto, §6.6.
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

NAME = "expected-sarsa"  # worlds give their defaults by this name
TITLE = "Expected Sarsa"
LEARNS = "Q"
DEFAULTS = {**EPSILON_GREEDY, "alpha": 0.5}

new_memory = new_table  # Q(s,a) ← its first value, for every s and a
choose = epsilon_greedy  # a move from Q: usually the best, and with chance ε any


@kernel
def learn(memory: Table, settings: Settings, move: Move, rng: Generator) -> None:
    q, alpha, gamma = memory.q, settings.alpha, settings.gamma
    state, action, reward = move.state, move.action, move.reward

    # Q(S,A) ← Q(S,A) + α[R + γ Σ π(a|S′)Q(S′,a) − Q(S,A)], where Q is 0 once the episode has ended
    future = 0.0 if move.ended else expected_value(memory, move.next_state, settings.epsilon)
    target = reward + gamma * future
    explain(q, state, action, alpha=alpha, reward=reward, gamma=gamma, future=future)
    q[state, action] += alpha * (target - q[state, action])


@kernel
def expected_value(memory: Table, state: int, epsilon: float) -> float:
    """Σ π(a|state)Q(state,a). π spreads ε over the moves, and gives the rest to the best."""
    total, choices = 0.0, 0
    for action in range(memory.q.shape[1]):
        if memory.offered[state, action]:
            total += memory.q[state, action]
            choices += 1
    return epsilon * total / choices + (1 - epsilon) * best_value(memory, state)


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "Q ← Q + α(R + γΣπ(a)Q(S′,a) − Q)"
WORKING = "{old} + {alpha}×({reward} + {gamma}×{future} − {old})"
DIFFERS = "It learns from the average of the moves that it might make next, not from just one."
ON_POLICY = True  # its values count its exploring, so the screen shows what those would be
