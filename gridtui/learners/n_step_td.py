"""Learns a policy's values, from n rewards and then a guess.

Sutton & Barto, §7.1.
gridtui runs the loop. It starts each episode in a state S, has `choose` draw A from the policy π
that you gave, takes it, and calls `learn` with R and S′. Then S ← S′, until the episode ends.
"""

from gridtui.learners import (
    MAX_N,
    Aside,
    Episode,
    Flags,
    Generator,
    Move,
    Settings,
    Update,
    ValueMemory,
    drop_oldest,
    explain,
    follow_policy,
    kernel,
    new_episode,
    new_values,
    remember,
    show_window,
)

NAME = "n-step-td"  # worlds give their defaults by this name
TITLE = "n-step TD"
LEARNS = "V"
DEFAULTS = {"alpha": 0.05, "initial_q": 0, "n": 4}


def new_memory(offered: Flags, settings: Settings, rng: Generator) -> ValueMemory[Episode]:
    """V(s) ← its first value. Its own memory is a window: the steps that await their update."""
    return new_values(offered, settings, rng, new_episode(MAX_N))


choose = follow_policy  # A ← the move that π gives for S


@kernel
def learn(memory: ValueMemory[Episode], settings: Settings, move: Move, rng: Generator) -> None:
    v, window, alpha = memory.v, memory.own, settings.alpha
    remember(window, move)

    # The window holds the steps from τ = t − n + 1 to now, so the book's τ ≥ 0 is a full window.
    # Once the episode is over, at T, it is emptied: the book's "until τ = T − 1".
    is_over = move.ended or move.cut
    while window.length[0] >= (1 if is_over else settings.n):
        state = window.states[0]

        # G ← R + γR + γ²R + …, over the window
        rewards, discount = 0.0, 1.0
        for k in range(window.length[0]):
            rewards += discount * window.rewards[k]
            discount *= settings.gamma

        # Unless the episode has ended, G ← G + γⁿV(S′)
        future = 0.0 if move.ended else v[move.next_state]
        g = rewards + discount * future

        # V(S) ← V(S) + α[G − V(S)], for the state at τ
        explain(v, state, alpha=alpha, rewards=rewards, discount=discount, future=future)
        v[state] += alpha * (g - v[state])
        drop_oldest(window)  # τ ← τ + 1


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "V ← V + α(ΣγᵏR + γⁿV′ − V)"
WORKING = "{old} + {alpha}×({rewards} + {discount}×{future} − {old})"
DIFFERS = "Its policy is given. It learns cells' values, with n real rewards before the guess."


def aside(memory: ValueMemory[Episode], settings: Settings, updates: list[Update]) -> Aside:
    return show_window(memory.own, settings.n, updates, "visit")
