"""Sweeps a given policy's lookahead into every value.

Iterative policy evaluation: Sutton & Barto, §4.1.
gridtui starts from V = 0, puts the policy π that you gave in the plan, and calls `sweep` until the
plan has settled. The box updates the states one by one, in place. This updates them all at once,
from the last sweep's values, as Figure 4.1 does. `stage.expect` is the sum Σ p(s′,r|s,a).
"""

from gridtui.learners import Floats, Plan, Stage, write_sweep

NAME = "policy-evaluation"
TITLE = "Policy evaluation"
LEARNS = "V"
RULE = "V ← Σπ Σp(R + γV′)"
DIFFERS = "It is given the rules and a policy. It works out that policy's values, and never walks."

THETA = 1e-9


def sweep(plan: Plan, stage: Stage, gamma: float) -> tuple[Floats, Floats]:
    # For each s and a: q(s,a) ← Σ p(s′,r|s,a)[r + γV(s′)]
    q = stage.mean_reward + stage.expect(gamma * plan.values[stage.dynamics.next_state])

    # For each s: v ← V(s), V(s) ← Σ π(a|s)q(s,a), and Δ ← max(Δ, |v − V(s)|)
    delta = write_sweep(plan, stage, (plan.policy * q).sum(axis=1))

    plan.settled = delta < THETA  # until Δ < θ
    return q, plan.policy  # for the screen
