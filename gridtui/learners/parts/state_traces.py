"""Eligibility traces for V, with a list of those in use, so that no step visits every state."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gridtui.arrays import Flags, Floats, Ints
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.notes import Aside, Update
from gridtui.learners.parts.predicting import ValueMemory, new_values
from gridtui.learners.parts.traces import trace_aside
from gridtui.settings import Settings


class StateTraces(NamedTuple):
    z: Floats  # [state]
    is_listed: Flags  # [state]
    states: Ints  # the list: every state whose z is not 0 is on it
    length: Ints  # one number, in an array so that it can change


def new_state_traces(
    offered: Flags, settings: Settings, rng: Generator
) -> ValueMemory[StateTraces]:
    size = len(offered)
    traces = StateTraces(
        np.zeros(size), np.zeros(size, bool), np.zeros(size, int), np.zeros(1, int)
    )
    return new_values(offered, settings, rng, traces)


@kernel
def keep_track_of_state(traces: StateTraces, state: int) -> None:
    """Put a state on the list, before giving it a trace."""
    if traces.is_listed[state]:
        return
    _drop_faded(traces)
    traces.is_listed[state] = True
    traces.states[traces.length[0]] = state
    traces.length[0] += 1


@kernel
def _drop_faded(traces: StateTraces) -> None:
    kept = 0
    for k in range(traces.length[0]):
        state = traces.states[k]
        traces.states[kept], traces.is_listed[state] = state, traces.z[state] != 0
        kept += 1 if traces.is_listed[state] else 0
    traces.length[0] = kept


@kernel
def clear_state_traces(memory: ValueMemory[StateTraces], settings: Settings) -> None:
    """z ← 0."""
    traces = memory.own
    for k in range(traces.length[0]):
        traces.z[traces.states[k]] = 0.0
    _drop_faded(traces)


def show_state_traces(
    memory: ValueMemory[StateTraces], settings: Settings, updates: list[Update]
) -> Aside:
    traces = [update.terms.get("z", memory.own.z[update.state]) for update in updates]
    return trace_aside(updates, traces, settings, "cell")
