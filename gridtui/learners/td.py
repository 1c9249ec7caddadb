"""Learns a policy's values, each from the next one's guess.

TD(0): Sutton & Barto, §6.1.
gridtui runs the loop. It starts each episode in a state S, has `choose` draw A from the policy π
that you gave, takes it, and calls `learn` with R and S′. Then S ← S′, until the episode ends.
"""

from gridtui.learners import (
    Generator,
    Move,
    Settings,
    Values,
    explain,
    follow_policy,
    kernel,
    new_values,
)

NAME = "td"  # worlds give their defaults by this name
TITLE = "TD(0)"
LEARNS = "V"
DEFAULTS = {"alpha": 0.1, "initial_q": 0}

new_memory = new_values  # V(s) ← its first value, for every s
choose = follow_policy  # A ← the move that π gives for S


@kernel
def learn(memory: Values, settings: Settings, move: Move, rng: Generator) -> None:
    v, alpha, gamma = memory.v, settings.alpha, settings.gamma
    state, reward = move.state, move.reward

    # V(S) ← V(S) + α[R + γV(S′) − V(S)], where V is 0 once the episode has ended
    future = 0.0 if move.ended else v[move.next_state]
    target = reward + gamma * future
    explain(v, state, alpha=alpha, reward=reward, gamma=gamma, future=future)
    v[state] += alpha * (target - v[state])


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "V ← V + α(R + γV(S′) − V)"
WORKING = "{old} + {alpha}×({reward} + {gamma}×{future} − {old})"
DIFFERS = "It makes Sarsa's update for cells, not moves. Its policy is given, and never improves."
