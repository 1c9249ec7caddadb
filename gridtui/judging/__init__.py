"""What counts as doing well. Every ranking, report and panel asks here.

Control asks for one thing: the discounted return. Steps may stand in for that only where they say
the same, since they are easier to read. Prediction asks for a small error.
"""

from gridtui.judging.paths import Walk, trace_path
from gridtui.judging.policies import Judgement, Merit, best_merit, mistakes
from gridtui.judging.task import Prediction, Task, fewest_steps, shortest_is_best

__all__ = [
    "Judgement",
    "Merit",
    "Prediction",
    "Task",
    "Walk",
    "best_merit",
    "fewest_steps",
    "mistakes",
    "shortest_is_best",
    "trace_path",
]
