"""A policy that is given, and its values v_π."""

import math
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Flags, Floats
from gridtui.exact.answer import Answer
from gridtui.exact.chain import UNDERFLOW, evaluate
from gridtui.exact.policies import action_values, expected_steps
from gridtui.exact.reach import has_any, may_reach
from gridtui.worlds import Stage


class Policy(NamedTuple):
    """It belongs to no one stage, so it outlasts an edit."""

    name: str
    arrows: str = ""  # by cell, if it was drawn; any other character is a random move

    @property
    def title(self) -> str:
        return f"the policy {self.name}" if self.arrows else f"the {self.name} policy"


RANDOM, OPTIMAL = Policy("random"), Policy("optimal")


def drawn_moves(policy: Policy, stage: Stage) -> Flags:
    """Its arrows, where those are on offer."""
    marks = np.array(list(policy.arrows.ljust(stage.size)))
    moves: Flags = (marks[:, None] == [way.arrow for way in stage.directions]) & stage.offered
    return moves


def never_ending(stage: Stage, moves: Flags) -> Flags:
    """The states from which these moves have no chance of ending the episode."""
    return ~may_reach(stage, moves, ~stage.active)


def find_values(stage: Stage, gamma: float, moves: Flags) -> Answer:
    """Of picking evenly among `moves`: the solution of Bellman's equation (3.14)."""
    chances = moves / np.maximum(moves.sum(axis=1, keepdims=True), 1)
    to_solve, endless = stage.active, np.zeros(stage.size)
    if gamma == 1:
        to_solve, endless = _without_loops(stage, moves)
    states, zeros = np.flatnonzero(to_solve), np.zeros(stage.size)
    values, doubt = evaluate(stage, chances, stage.dynamics.reward, gamma, states, zeros)
    values = np.where(np.abs(values) <= doubt - UNDERFLOW, 0, values)  # only rounding is left

    q = action_values(stage, values, gamma)
    with np.errstate(invalid="ignore"):  # ∞ − ∞ is nan, as it should be
        for kind in (endless == math.inf, endless == -math.inf, np.isnan(endless)):
            q[stage.may(kind[stage.dynamics.next_state])] += endless[kind][:1].sum()
        values += endless
        start_value = float(values[stage.starts].mean())
    cells, steps = stage.active & stage.reachable_by(moves), expected_steps(stage, moves)
    landings = stage.landed[stage.possible(moves & cells[:, None])]
    is_safe = math.isfinite(steps) and not stage.hazards[landings].any()
    return Answer(values, q, moves, moves, moves, start_value, steps, is_safe, cells)


def _without_loops(stage: Stage, moves: Flags) -> tuple[Flags, Floats]:
    """Without a discount: the states to solve for; and ∞, −∞ or nan where rewards never end."""
    reward = stage.dynamics.reward
    gains, costs = (has_any(moves & stage.may(met)) for met in (reward > 0, reward < 0))
    idle = ~may_reach(stage, moves, gains | costs)  # nothing more is earned, so they are worth 0
    trapped = ~may_reach(stage, moves, idle)
    rises, falls = (may_reach(stage, moves, trapped & pays) for pays in (gains, costs))
    endless = np.select([rises & falls, rises, falls], [math.nan, math.inf, -math.inf])
    return ~(idle | rises | falls), endless
