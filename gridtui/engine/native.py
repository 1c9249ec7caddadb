"""Has Numba turn a learner's step loop into machine code."""

import re
from collections.abc import Callable
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_jitable

from gridtui.engine.learner import Learner
from gridtui.engine.loop import Loop, Position, Stop, step_loop
from gridtui.engine.native_draws import OPTIONS, Stream, state_after, stream_of
from gridtui.engine.runs import start_run
from gridtui.engine.setup import configure
from gridtui.learners import Move, Settings
from gridtui.learners.parts.kernels import COMMENTARY, KERNELS
from gridtui.worlds import parse_world

# Any, in this file: the wrappers pass on the arguments of a `Loop`, and Numba's types are untyped.


_left_out: set[Callable[..., object]] = set()


def _leave_out(function: Callable[..., object]) -> None:
    """Compile each call of the function to nothing, whatever its arguments and their names."""

    class AnyArguments(AbstractTemplate):  # type: ignore[misc]  # Numba's classes are untyped
        def generic(self, positional: Any, named: Any) -> Any:
            names = [*(f"_{index}" for index in range(len(positional))), *named]
            parameters = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in names]
            types = numba.types.none(*positional, *named.values())
            return types.replace(pysig=Signature(parameters))

    infer_global(function)(AnyArguments)
    implement = lower_builtin(function, numba.types.VarArg(numba.types.Any))
    implement(lambda context, builder, types, arguments: context.get_dummy_value())


def register_kernels() -> None:
    while KERNELS:
        register_jitable(**OPTIONS)(KERNELS.pop())
    for function in COMMENTARY - _left_out:
        _leave_out(function)
        _left_out.add(function)


def dispatcher_for(advance: Loop, learner: Learner, **options: bool) -> Any:
    source = _knowing_four_moves(register_jitable(**OPTIONS)(advance), int(learner.predicts))
    source.__qualname__ = re.sub(r"\W", "_", learner.name)
    return numba.njit(source, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)


def compile_loop(learner: Learner, cache_folder: Path | None) -> Loop:
    """Numba's cache notices no edit to a kernel, so the folder must be for this source alone."""
    register_kernels()
    dispatcher = dispatcher_for(step_loop(learner), learner)
    if cache_folder:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = usual

    # The types are the same in every world, so any run will do to name them.
    run = start_run(configure(parse_world("SG", "sample"), learner, {}), learner, seed=0)
    tables = run.stage.dynamics, run.memory, run.record, Stream(np.zeros(6, np.uint64))
    sample = *tables, run.position, run.settings, 1.0, Stop(0, 0, False)
    machine_code = dispatcher.compile(tuple(map(numba.typeof, sample)))

    def loop(dynamics: Any, memory: Any, record: Any, rng: Any, *rest: Any) -> Any:
        state = rng.bit_generator.state
        stream = stream_of(state)
        position, settings, move, outcome = machine_code(dynamics, memory, record, stream, *rest)
        rng.bit_generator.state = state_after(stream, state)
        return Position(*position), Settings(*settings), Move(*move), outcome

    return loop


@register_jitable(**OPTIONS)  # type: ignore[untyped-decorator]
def _unnamed(result: Any) -> Any:
    """To hand back a named tuple Numba runs Python, and crashes if Ctrl+C is heard there."""
    position, settings, move, outcome = result
    return position[:], settings[:], move[:], outcome


def _knowing_four_moves(advance: Loop, table: int) -> Callable[..., Any]:
    """The two calls are alike on purpose: LLVM inlines both, and can then unroll the first.

    `table` is the place in the memory of the table by state and action: Q, or a given π.
    """

    def loop(
        dynamics: Any,
        memory: Any,
        record: Any,
        rng: Any,
        at: Any,
        settings: Any,
        gamma: Any,
        to: Any,
    ) -> Any:
        has_four = memory[table].shape[1] == memory.offered.shape[1] == record.visits.shape[1] == 4
        if has_four and dynamics.next_state.shape[1] == dynamics.reward.shape[1] == 4:
            return _unnamed(advance(dynamics, memory, record, rng, at, settings, gamma, to))
        return _unnamed(advance(dynamics, memory, record, rng, at, settings, gamma, to))

    return loop
