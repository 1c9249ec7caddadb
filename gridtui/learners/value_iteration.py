"""Sweeps the best one-step lookahead into every value.

Sutton & Barto, §4.4.
gridtui starts from V = 0, and calls `sweep` until the plan has settled. The box updates the states
one by one, in place. This updates them all at once, from the last sweep's values, as the book's
figures do. `stage.expect` is the sum over the outcomes, Σ p(s′,r|s,a).
"""

from gridtui.learners import Floats, Plan, Stage, best_values, write_sweep

NAME = "value-iteration"
TITLE = "Value iteration"
RULE = "V ← max Σp(R + γV′)"
DIFFERS = (
    "It is given the rules and updates every cell at once. Sarsa has to walk to find them out."
)

THETA = 1e-9


def sweep(plan: Plan, stage: Stage, gamma: float) -> tuple[Floats, None]:
    # For each s and a: q(s,a) ← Σ p(s′,r|s,a)[r + γV(s′)]
    q = stage.mean_reward + stage.expect(gamma * plan.values[stage.dynamics.next_state])

    # For each s: v ← V(s), V(s) ← max q(s,·), and Δ ← max(Δ, |v − V(s)|)
    delta = write_sweep(plan, stage, best_values(q, stage.offered))

    plan.settled = delta < THETA  # until Δ < θ
    return q, None  # for the screen, which shows π(s) = argmax q(s,·)
