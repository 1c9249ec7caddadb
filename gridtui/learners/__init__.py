"""One file for each algorithm. All that such a file needs from gridtui is importable from here."""

from numpy.random import Generator

from gridtui.arrays import Flags, Floats, Ints
from gridtui.exact import best_values
from gridtui.learners.parts.choosing import best_value, epsilon_greedy, greedy_action, random_index
from gridtui.learners.parts.episode import (
    Episode,
    drop_oldest,
    flowing_back,
    new_episode,
    remember,
    show_window,
    waiting,
)
from gridtui.learners.parts.fading import faded
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.memory import NONE, Memory, Move, Table, first_values, new_table
from gridtui.learners.parts.model import (
    Model,
    needs_certainty,
    new_model,
    random_known_move,
    show_replays,
    update_model,
)
from gridtui.learners.parts.notes import Aside, Update, explain, note_choice, note_update
from gridtui.learners.parts.predecessors import Predecessors, new_predecessors, set_successor
from gridtui.learners.parts.predicting import ValueMemory, Values, follow_policy, new_values
from gridtui.learners.parts.priorities import Queue, new_queue, pop, push
from gridtui.learners.parts.softmax import (
    draw_action,
    draw_kept_action,
    even_policy,
    refresh_policy,
)
from gridtui.learners.parts.state_traces import (
    StateTraces,
    clear_state_traces,
    keep_track_of_state,
    new_state_traces,
    show_state_traces,
)
from gridtui.learners.parts.sweeps import Plan, near_best, write_sweep
from gridtui.learners.parts.traces import (
    Traces,
    clear_traces,
    keep_track_of,
    new_traces,
    show_traces,
)
from gridtui.learners.parts.updating import update
from gridtui.settings import EPSILON_GREEDY, MAX_N, Settings
from gridtui.words import count, number
from gridtui.worlds import Stage

__all__ = [
    "EPSILON_GREEDY",
    "MAX_N",
    "NONE",
    "Aside",
    "Episode",
    "Flags",
    "Floats",
    "Generator",
    "Ints",
    "Memory",
    "Model",
    "Move",
    "Plan",
    "Predecessors",
    "Queue",
    "Settings",
    "Stage",
    "StateTraces",
    "Table",
    "Traces",
    "Update",
    "ValueMemory",
    "Values",
    "best_value",
    "best_values",
    "clear_state_traces",
    "clear_traces",
    "count",
    "draw_action",
    "draw_kept_action",
    "drop_oldest",
    "epsilon_greedy",
    "even_policy",
    "explain",
    "faded",
    "first_values",
    "flowing_back",
    "follow_policy",
    "greedy_action",
    "keep_track_of",
    "keep_track_of_state",
    "kernel",
    "near_best",
    "needs_certainty",
    "new_episode",
    "new_model",
    "new_predecessors",
    "new_queue",
    "new_state_traces",
    "new_table",
    "new_traces",
    "new_values",
    "note_choice",
    "note_update",
    "number",
    "pop",
    "push",
    "random_index",
    "random_known_move",
    "refresh_policy",
    "remember",
    "set_successor",
    "show_replays",
    "show_state_traces",
    "show_traces",
    "show_window",
    "update",
    "update_model",
    "waiting",
    "write_sweep",
]
