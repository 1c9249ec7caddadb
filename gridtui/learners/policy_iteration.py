"""Evaluates a policy by sweeps, makes it greedy, repeats.

Sutton & Barto, §4.3.
gridtui starts from V = 0 and a policy that picks every move with the same chance: the box's step 1.
It then calls `sweep` until the plan has settled. The box updates the states one by one, in place.
This updates them all at once, from the last sweep's values, as the book's figures do.
`stage.expect` is the sum over the outcomes, Σ p(s′,r|s,a).
"""

import numpy as np

from gridtui.learners import Floats, Plan, Stage, count, even_policy, near_best, write_sweep

NAME = "policy-iteration"
TITLE = "Policy iteration"
RULE = "V ← Σπ Σp(R + γV′)"
DIFFERS = "Unlike Sarsa, it is given the rules. It values a whole policy before it changes a move."

THETA = 1e-4
FINAL_THETA = 1e-9  # the box stops at a stable policy; this goes on until its values are precise
MOST_SWEEPS = 200  # per policy: at γ = 1, one that never ends has no values to settle on


def evaluate(plan: Plan, stage: Stage, q: Floats) -> None:
    """Step 2, policy evaluation: one pass of its loop."""
    # For each s: v ← V(s), V(s) ← Σ π(a|s)q(s,a), and Δ ← max(Δ, |v − V(s)|)
    write_sweep(plan, stage, (plan.policy * q).sum(axis=1))  # Δ is kept as plan.change
    plan.sweeps_on_policy += 1


def improve(plan: Plan, stage: Stage, q: Floats) -> int:
    """Step 3, policy improvement. Returns how many states changed: 0 is `policy-stable`."""
    old_actions = plan.policy > 0
    best_actions = near_best(q, stage.offered)

    # π(s) ← argmax q(s,·). An old action that ties with the best stays, or ties could flip for
    # ever (Exercise 4.4).
    is_improved = np.any(old_actions & ~best_actions, axis=1, keepdims=True)
    plan.policy = np.where(is_improved, even_policy(best_actions), plan.policy)
    plan.sweeps_on_policy = 0
    return int(is_improved[stage.active].sum())


def sweep(plan: Plan, stage: Stage, gamma: float) -> tuple[Floats, Floats]:
    """Step 2 until Δ < θ, then step 3, and back to step 2."""
    # For each s and a: q(s,a) ← Σ p(s′,r|s,a)[r + γV(s′)]
    q = stage.mean_reward + stage.expect(gamma * plan.values[stage.dynamics.next_state])

    is_evaluated = plan.change < THETA or plan.sweeps_on_policy == MOST_SWEEPS
    is_impossible = plan.policy[~stage.offered].any()  # you have walled off one of its moves
    changed = improve(plan, stage, q) if is_evaluated or is_impossible else None
    plan.improvements = (plan.improvements or 0) + bool(changed)
    evaluate(plan, stage, q)

    plan.settled = is_evaluated and plan.change < FINAL_THETA
    plan.remark = _remark(plan, changed)
    return q, plan.policy  # for the screen


def _remark(plan: Plan, changed: int | None) -> str:
    """For the screen."""
    if changed is None:
        return f"Evaluating the policy: sweep {plan.sweeps_on_policy} of its values."
    if changed == 0:
        return f"The policy is stable, after {count(plan.improvements or 0, 'improvement')}."
    cells = count(changed, "cell")
    return (
        f"Improvement {plan.improvements} changed the policy in {cells}. It then swept with that."
    )
