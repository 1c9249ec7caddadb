"""Exact answers, computed from a world's table of outcomes."""

from gridtui.exact.optimal import Answer, solve
from gridtui.exact.policies import action_values, best_actions, best_values, expected_steps

__all__ = ["Answer", "action_values", "best_actions", "best_values", "expected_steps", "solve"]
