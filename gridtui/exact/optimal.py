"""The optimal values and policy, by policy iteration with exact evaluation."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Flags, Floats, Ints
from gridtui.errors import InputError
from gridtui.exact.first_guess import REST, free_to_wander, head_for_the_end
from gridtui.exact.policies import (
    action_values,
    always_leaves,
    best_values,
    evaluate,
    expected_steps,
)
from gridtui.worlds import Stage

_SWEEPS_PER_ROUND = 30  # cheap sweeps between exact evaluations save most of the rounds


class Answer(NamedTuple):
    values: Floats  # [state]; −inf where the costs may never end
    q: Floats  # [state, action]
    optimal: Flags  # [state, action]; every move that is as good as the best
    route: Flags  # [state, action]; one optimal move each, which finishes if any does
    start_value: float
    expected_steps: float  # inf if the optimal policy never finishes


@lru_cache(maxsize=4)  # training, its charts and its report all ask for the same answer
def solve(stage: Stage, gamma: float) -> Answer:
    # Without a discount, a policy that never ends has no value to solve for. So start from
    # one that ends, and accept only real gains: ties then neither flip nor form a loop.
    resting = free_to_wander(stage) if gamma == 1 else np.zeros_like(stage.ends)
    choice, finishes = head_for_the_end(stage, resting, surely=gamma == 1)
    doomed = stage.active & ~finishes & (gamma == 1)
    if doomed[stage.starts].any():
        raise _no_answer("no policy is sure to finish")
    pays_on_the_way = (stage.dynamics.reward[~stage.ends[stage.dynamics.next_state]] > 0).any()

    everywhere = np.arange(len(choice))
    improved = True
    while improved:
        moving = np.flatnonzero(stage.active & ~doomed & (choice != REST))
        if gamma == 1 and pays_on_the_way:
            landings = stage.dynamics.next_state[moving, choice[moving]].tolist()
            if not always_leaves(dict(zip(moving.tolist(), landings, strict=True))):
                raise _no_answer("a loop earns reward for ever")
        route = choice[:, None] == np.arange(len(stage.directions))
        values = evaluate(stage, route * 1.0, stage.mean_reward[everywhere, choice], gamma, moving)
        values[doomed] = -np.inf
        choice, improved = _improve(stage, gamma, values, choice, resting)

    q = action_values(stage, values, gamma)
    slack = 10 * _noise(stage, values, floor=gamma == 1)
    optimal = stage.offered & (stage.active & ~doomed)[:, None] & (q >= (values - slack)[:, None])
    rests = choice == REST
    route[rests, optimal[rests].argmax(axis=1)] = True
    start_value = float(values[stage.starts].mean())
    return Answer(values + 0.0, q, optimal, route, start_value, expected_steps(stage, route))


def _improve(
    stage: Stage, gamma: float, values: Floats, choice: Ints, resting: Flags
) -> tuple[Ints, bool]:
    """A better policy, and whether it differs from this one."""
    noise = _noise(stage, values, floor=True)
    better_off_resting = resting & (values < -noise)
    values = np.where(better_off_resting, 0, values)
    better = np.where(better_off_resting, REST, choice)
    for _ in range(_SWEEPS_PER_ROUND):
        q = action_values(stage, values, gamma)
        best = best_values(q, stage.offered)
        gains = np.flatnonzero(best > values + noise)
        if not len(gains):
            break
        better[gains] = np.where(stage.offered[gains], q[gains], -np.inf).argmax(axis=1)
        values[gains] = best[gains]
    return better, bool((better != choice).any())


def _noise(stage: Stage, values: Floats, floor: bool) -> Floats:
    """Differences this small are rounding."""
    size: Floats = np.abs(np.nan_to_num(values, neginf=0))
    return 1e-10 * size + (1e-13 * float(np.abs(stage.mean_reward).max()) if floor else 0)


def _no_answer(cause: str) -> InputError:
    return InputError(f"with γ = 1 there is no finite answer, as {cause}; use a gamma below 1")
