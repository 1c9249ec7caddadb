"""The best ε-greedy policy. While ε stays fixed, Sarsa heads for its values, not the optimal."""

import math
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Flags, Floats
from gridtui.errors import InputError
from gridtui.exact.chain import ROUNDING, TooLong, evaluate
from gridtui.exact.policies import action_values
from gridtui.exact.reach import may_reach
from gridtui.worlds import Stage

MOST_STATES = 4096  # a larger world would keep a second solver busy after every edit
MOST_ROUNDS = 200


class Exploring(NamedTuple):
    values: Floats  # [state]; nan where the agent cannot get
    q: Floats  # [state, action]; likewise
    route: Flags  # [state, action]: the move that it makes when it does not explore
    expected_steps: float  # inf if it may never finish


def best_while_exploring(stage: Stage, gamma: float, epsilon: float, route: Flags) -> Exploring:
    """Policy iteration among the ε-greedy policies (§5.4), from the one that follows `route`."""
    if len(stage.letters) > MOST_STATES:
        raise InputError("the world is too large")
    states = np.flatnonzero(stage.active & stage.reachable)
    always_ends = may_reach(stage, stage.moves, stage.ends)[states].all()
    if gamma == 1 and not always_ends:
        raise InputError("exploring may lead to where no episode ends")

    at_random = stage.offered / stage.offered.sum(axis=1, keepdims=True)
    actions, zeros = np.arange(len(stage.directions)), np.zeros(stage.size)
    choice = np.where(stage.offered, route + 1, 0).argmax(axis=1)
    for _ in range(MOST_ROUNDS):
        route = choice[:, None] == actions
        policy = (1 - epsilon) * route + epsilon * at_random
        values, doubt = evaluate(stage, policy, stage.dynamics.reward, gamma, states, zeros)
        q = action_values(stage, values, gamma)

        # Only a gain that rounding cannot explain counts, so that ties do not flip.
        q_doubt = stage.expect(doubt[stage.dynamics.next_state]) + ROUNDING * np.abs(q)
        at_least = np.where(stage.offered, q - q_doubt, -np.inf)
        gains = states[(at_least.max(axis=1) > (q + q_doubt)[route])[states]]
        if not len(gains):
            break
        choice[gains] = at_least[gains].argmax(axis=1)
    else:
        raise TooLong

    steps = math.inf
    if always_ends:
        ones = np.ones_like(stage.dynamics.reward)
        steps = float(evaluate(stage, policy, ones, 1, states, zeros).values[stage.starts].mean())
    values[~stage.reachable] = q[~stage.reachable] = math.nan
    return Exploring(values, q, route & stage.moves, steps)
