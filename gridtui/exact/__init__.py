"""Exact answers, computed from a world's table of outcomes."""

from gridtui.exact.answer import Answer
from gridtui.exact.asking import already_known, answer_or_reason, moves_of, solve
from gridtui.exact.chain import FEW_STATES
from gridtui.exact.given import OPTIMAL, RANDOM, Policy
from gridtui.exact.policies import action_values, best_actions, best_values, expected_steps

__all__ = [
    "FEW_STATES",
    "OPTIMAL",
    "RANDOM",
    "Answer",
    "Policy",
    "action_values",
    "already_known",
    "answer_or_reason",
    "best_actions",
    "best_values",
    "expected_steps",
    "moves_of",
    "solve",
]
