"""Shares each error with recent moves, along a trace.

Sutton & Barto, §12.7. In a table, the book's weights w are Q, with one feature for each (s,a).
gridtui runs the loop. It starts each episode in a state S, and has `choose` pick A. On each step it
takes A, sees R and S′, has `choose` pick A′, and calls `learn`. Then S ← S′ and A ← A′, until the
episode ends.
"""

from gridtui.learners import (
    EPSILON_GREEDY,
    Generator,
    Memory,
    Move,
    Settings,
    Traces,
    clear_traces,
    epsilon_greedy,
    explain,
    faded,
    keep_track_of,
    kernel,
    new_traces,
    show_traces,
)

NAME = "sarsa-lambda"  # worlds give their defaults by this name
TITLE = "Sarsa(λ)"
LEARNS = "Q"
DEFAULTS = {**EPSILON_GREEDY, "alpha": 0.2, "lambda": 0.8, "trace": "replacing"}
LOOKS_AHEAD = True  # A′ is chosen before the update, and then taken

new_memory = new_traces  # Q(s,a) ← its first value, and z(s,a) ← 0
choose = epsilon_greedy  # a move from Q: usually the best, and with chance ε any
end_episode = clear_traces  # z ← 0 for the next episode


@kernel
def learn(memory: Memory[Traces], settings: Settings, move: Move, rng: Generator) -> None:
    q, traces, z = memory.q, memory.own, memory.own.z
    alpha, gamma, reward = settings.alpha, settings.gamma, move.reward

    # δ ← R + γQ(S′,A′) − Q(S,A), where Q is 0 once the episode has ended
    future = 0.0 if move.ended else q[move.next_state, move.next_action]
    now = q[move.state, move.action]
    delta = reward + gamma * future - now

    # z(S,A) ← z(S,A) + 1 for an accumulating trace, or z(S,A) ← 1 for a replacing one
    keep_track_of(traces, move.state, move.action)  # lists it for the loop below
    z[move.state, move.action] = z[move.state, move.action] + 1 if settings.accumulating else 1.0

    # For each s and a that has a trace: Q ← Q + αδz, and then z ← γλz
    for k in range(traces.length[0]):
        s, a = traces.states[k], traces.actions[k]
        explain(q, s, a, alpha=alpha, r=reward, gamma=gamma, future=future, now=now, z=z[s, a])
        q[s, a] += alpha * delta * z[s, a]
        z[s, a] = faded(z[s, a], gamma * settings.lambda_)  # z × γλ, or 0 once too small to hold


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "Q ← Q + α(R + γQ(S′,A′) − Q(S,A))z"
WORKING = "{old} + {alpha}×({r} + {gamma}×{future} − {now})×{z}"
DIFFERS = "Each error also changes the moves before the last. Sarsa changes only the last."
ON_POLICY = True  # its values count its exploring, so the screen shows what those would be
aside = show_traces
