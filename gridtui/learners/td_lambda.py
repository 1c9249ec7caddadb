"""Learns a policy's values, sharing each error along a trace.

Sutton & Barto, §12.2. In a table, the book's weights w are V, with one feature for each state.
gridtui runs the loop. It starts each episode in a state S, has `choose` draw A from the policy π
that you gave, takes it, and calls `learn` with R and S′. Then S ← S′, until the episode ends.
"""

from gridtui.learners import (
    Generator,
    Move,
    Settings,
    StateTraces,
    ValueMemory,
    clear_state_traces,
    explain,
    faded,
    follow_policy,
    keep_track_of_state,
    kernel,
    new_state_traces,
    show_state_traces,
)

NAME = "td-lambda"  # worlds give their defaults by this name
TITLE = "TD(λ)"
LEARNS = "V"
DEFAULTS = {"alpha": 0.05, "initial_q": 0, "lambda": 0.8, "trace": "accumulating"}

new_memory = new_state_traces  # V(s) ← its first value, and z(s) ← 0
choose = follow_policy  # A ← the move that π gives for S
end_episode = clear_state_traces  # z ← 0 for the next episode


@kernel
def learn(memory: ValueMemory[StateTraces], settings: Settings, move: Move, rng: Generator) -> None:
    v, traces, z = memory.v, memory.own, memory.own.z
    alpha, gamma, reward = settings.alpha, settings.gamma, move.reward

    # z(S) ← z(S) + 1 for an accumulating trace, or z(S) ← 1 for a replacing one
    keep_track_of_state(traces, move.state)  # lists it for the loop below
    z[move.state] = z[move.state] + 1 if settings.accumulating else 1.0

    # δ ← R + γV(S′) − V(S), where V is 0 once the episode has ended
    future = 0.0 if move.ended else v[move.next_state]
    now = v[move.state]
    delta = reward + gamma * future - now

    # For each s that has a trace: V ← V + αδz, and then z ← γλz, ready for the next step
    for k in range(traces.length[0]):
        s = traces.states[k]
        explain(v, s, alpha=alpha, r=reward, gamma=gamma, future=future, now=now, z=z[s])
        v[s] += alpha * delta * z[s]
        z[s] = faded(z[s], gamma * settings.lambda_)  # z × γλ, or 0 once too small to hold


# For the screen. RULE is shown as it stands; WORKING is filled in with what `explain` is given.
RULE = "V ← V + α(R + γV(S′) − V(S))z"
WORKING = "{old} + {alpha}×({r} + {gamma}×{future} − {now})×{z}"
DIFFERS = (
    "Its policy is given. Each error changes the values of all the cells that it came through."
)
aside = show_state_traces
