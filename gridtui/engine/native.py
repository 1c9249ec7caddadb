"""The only module that knows Numba: it turns a learner's step loop into machine code."""

from collections.abc import Callable
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, overload_method, register_jitable
from numpy.typing import NDArray

from gridtui.engine.learner import Learner
from gridtui.engine.loop import Loop, Position, Stop, step_loop
from gridtui.engine.runs import start_run
from gridtui.engine.setup import configure
from gridtui.learners import Move, Settings
from gridtui.learners.parts.kernels import COMMENTARY, KERNELS
from gridtui.worlds import parse_world

# Any, in this file: the wrappers pass on the arguments of a `Loop`, and Numba's types are untyped.

# Kernels allocate nothing, so they need no reference counts, which would cost half the speed.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True}


class Stream(NamedTuple):
    """Stands in for `rng`. Calling out to NumPy for each number would cost a quarter of a step."""

    words: NDArray[np.uint64]


def _sfc64(rng: Any) -> float:
    """The same number that NumPy's SFC64 gives from the same four words."""
    words = rng.words
    a, b, c, counter = words[0], words[1], words[2], words[3]
    drawn = a + b + counter
    words[0] = b ^ (b >> np.uint64(11))
    words[1] = c + (c << np.uint64(3))
    words[2] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + drawn
    words[3] = counter + np.uint64(1)
    return float(np.int64(drawn >> np.uint64(11))) * 2.0**-53


overload_method(numba.types.NamedUniTuple, "random", jit_options=_OPTIONS, strict=False)(
    lambda rng: _sfc64 if rng.instance_class is Stream else None
)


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


def compile_loop(learner: Learner, cache_folder: Path | None) -> Loop:
    """Numba's cache notices no edit to a kernel, so the folder must be for this source alone."""
    while KERNELS:
        register_jitable(**_OPTIONS)(KERNELS.pop())
    while COMMENTARY:
        _leave_out(COMMENTARY.pop())

    source = _knowing_four_moves(
        register_jitable(**_OPTIONS)(step_loop(learner)), int(learner.predicts)
    )
    source.__qualname__ = learner.name.replace("-", "_")
    dispatcher = numba.njit(source, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    if cache_folder:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = usual

    # The types are the same in every world, so any run will do to name them.
    run = start_run(configure(parse_world("SG", "sample"), learner, {}), learner, seed=0)
    tables = run.stage.dynamics, run.memory, run.record, Stream(np.zeros(4, np.uint64))
    sample = *tables, run.position, run.settings, 1.0, Stop(0, 0, False)
    machine_code = dispatcher.compile(tuple(map(numba.typeof, sample)))

    def loop(dynamics: Any, memory: Any, record: Any, rng: Any, *rest: Any) -> Any:
        state = rng.bit_generator.state
        stream = Stream(state["state"]["state"])
        position, settings, move, outcome = machine_code(dynamics, memory, record, stream, *rest)
        rng.bit_generator.state = state
        return Position(*position), Settings(*settings), Move(*move), outcome

    return loop


@register_jitable(**_OPTIONS)  # type: ignore[untyped-decorator]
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
