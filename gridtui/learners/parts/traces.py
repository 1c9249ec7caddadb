"""Eligibility traces, with a list of those in use, so that a step never visits the whole table."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gridtui.arrays import Flags, Floats, Ints
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.memory import Memory, first_values
from gridtui.learners.parts.notes import Aside, Update
from gridtui.settings import Settings
from gridtui.words import count, number

VISIBLE = 1e-4  # a fainter trace still counts, but is not shown


class Traces(NamedTuple):
    z: Floats  # [state, action]
    is_listed: Flags  # [state, action]
    states: Ints  # the list: every pair whose z is not 0 is on it
    actions: Ints
    length: Ints  # one number, in an array so that it can change


def new_traces(offered: Flags, settings: Settings, rng: Generator) -> Memory[Traces]:
    traces = Traces(
        z=np.zeros(offered.shape),
        is_listed=np.zeros(offered.shape, bool),
        states=np.zeros(offered.size, int),
        actions=np.zeros(offered.size, int),
        length=np.zeros(1, int),
    )
    return Memory(first_values(offered, settings, rng), offered, traces)


@kernel
def keep_track_of(traces: Traces, state: int, action: int) -> None:
    """Put a pair on the list, before giving it a trace."""
    has_oldest_faded = traces.z[traces.states[0], traces.actions[0]] == 0
    if has_oldest_faded:
        _drop_faded(traces)
    if not traces.is_listed[state, action]:
        traces.is_listed[state, action] = True
        traces.states[traces.length[0]] = state
        traces.actions[traces.length[0]] = action
        traces.length[0] += 1


@kernel
def _drop_faded(traces: Traces) -> None:
    kept = 0
    for k in range(traces.length[0]):
        state, action = traces.states[k], traces.actions[k]
        if traces.z[state, action] == 0:
            traces.is_listed[state, action] = False
        else:
            traces.states[kept], traces.actions[kept] = state, action
            kept += 1
    traces.length[0] = kept


@kernel
def clear_traces(memory: Memory[Traces], settings: Settings) -> None:
    """z ← 0."""
    traces = memory.own
    for k in range(traces.length[0]):
        traces.z[traces.states[k], traces.actions[k]] = 0.0
    _drop_faded(traces)


def show_traces(memory: Memory[Traces], settings: Settings, updates: list[Update]) -> Aside:
    """A copy may give `explain` no z. Its trace is then shown as it stands after the step."""
    z = memory.own.z
    traces = [update.terms.get("z", z[update.state, update.action]) for update in updates]
    return trace_aside(updates, traces, settings, "move")


def trace_aside(updates: list[Update], traces: list[float], settings: Settings, noun: str) -> Aside:
    """`traces` has the z of each update."""
    pairs = list(zip(traces, updates, strict=True))
    reached = sum(z > 0 or update.new != update.old for z, update in pairs)
    faintest_first = sorted((z, update.state) for z, update in pairs)
    fade = number(settings.gamma * settings.lambda_)
    return Aside(
        f"The error δ reached {count(reached, noun)} along the trace z, "
        f"which fades by γλ = {fade}.",
        glow={state: min(z, 1) for z, state in faintest_first if z >= VISIBLE},
        glow_name="its trace",
    )
