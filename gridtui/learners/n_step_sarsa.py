"""Waits for n rewards: between Sarsa and Monte Carlo.

Sutton & Barto, §7.2.
gridtui runs the loop. It starts each episode in a state S, and has `choose` pick A. On each step it
takes A, sees R and S′, has `choose` pick A′, and calls `learn`. Then S ← S′ and A ← A′, until the
episode ends.
"""

from gridtui.learners import (
    EPSILON_GREEDY,
    MAX_N,
    Aside,
    Episode,
    Flags,
    Generator,
    Memory,
    Move,
    Settings,
    Update,
    drop_oldest,
    epsilon_greedy,
    explain,
    first_values,
    kernel,
    new_episode,
    remember,
    show_window,
)

NAME = "n-step-sarsa"  # worlds give their defaults by this name
TITLE = "n-step Sarsa"
LEARNS = "Q"
DEFAULTS = {**EPSILON_GREEDY, "alpha": 0.2, "n": 4}
LOOKS_AHEAD = True  # A′ is chosen before the update, and then taken


def new_memory(offered: Flags, settings: Settings, rng: Generator) -> Memory[Episode]:
    """Q(s,a) ← its first value. Its own memory is a window: the moves that await their update."""
    return Memory(first_values(offered, settings, rng), offered, new_episode(MAX_N))


choose = epsilon_greedy  # a move from Q: usually the best, and with chance ε any


@kernel
def learn(memory: Memory[Episode], settings: Settings, move: Move, rng: Generator) -> None:
    q, window, alpha = memory.q, memory.own, settings.alpha
    remember(window, move)

    # The window holds the steps from τ = t − n + 1 to now, so the book's τ ≥ 0 is a full window.
    # Once the episode is over, at T, it is emptied: the book's "until τ = T − 1".
    is_over = move.ended or move.cut
    while window.length[0] >= (1 if is_over else settings.n):
        state, action = window.states[0], window.actions[0]

        # G ← R + γR + γ²R + …, over the window
        rewards, discount = 0.0, 1.0
        for k in range(window.length[0]):
            rewards += discount * window.rewards[k]
            discount *= settings.gamma

        # Unless the episode has ended, G ← G + γⁿQ(S′,A′)
        future = 0.0 if move.ended else q[move.next_state, move.next_action]
        g = rewards + discount * future

        # Q(S,A) ← Q(S,A) + α[G − Q(S,A)], for the move at τ
        explain(q, state, action, alpha=alpha, rewards=rewards, discount=discount, future=future)
        q[state, action] += alpha * (g - q[state, action])
        drop_oldest(window)  # τ ← τ + 1


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "Q ← Q + α(ΣγᵏR + γⁿQ′ − Q)"
WORKING = "{old} + {alpha}×({rewards} + {discount}×{future} − {old})"
DIFFERS = "Its target has n real rewards before the guess, where Sarsa's has one."
ON_POLICY = True  # its values count its exploring, so the screen shows what those would be


def aside(memory: Memory[Episode], settings: Settings, updates: list[Update]) -> Aside:
    return show_window(memory.own, settings.n, updates, "move")
