"""One file for each algorithm. What a learner needs most is importable from here."""

from numpy.random import Generator

from gridtui.arrays import Flags, Floats, Ints
from gridtui.learners.parts.choosing import best_value, epsilon_greedy, greedy_action, random_index
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.memory import Memory, Move, Table, first_values, new_table
from gridtui.learners.parts.notes import Aside, Update, note_choice, note_update
from gridtui.learners.parts.updating import update
from gridtui.settings import EPSILON_GREEDY, Settings

__all__ = [
    "EPSILON_GREEDY",
    "Aside",
    "Flags",
    "Floats",
    "Generator",
    "Ints",
    "Memory",
    "Move",
    "Settings",
    "Table",
    "Update",
    "best_value",
    "epsilon_greedy",
    "first_values",
    "greedy_action",
    "kernel",
    "new_table",
    "note_choice",
    "note_update",
    "random_index",
    "update",
]
