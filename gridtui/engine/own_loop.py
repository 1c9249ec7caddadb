"""A user's compiled loop is trusted only as far as it is seen to do what the interpreter does."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, Any

import numpy as np

from gridtui.engine.learner import Learner
from gridtui.engine.loop import Position, Record, Stop, step_loop
from gridtui.engine.own_checks import is_sound
from gridtui.engine.own_code import Rewritten, Uncompilable, rewritten_functions
from gridtui.engine.run import Run
from gridtui.engine.runs import start_run
from gridtui.engine.setup import configure
from gridtui.learners import Episode
from gridtui.worlds import parse_world
from gridtui.worlds.motion import MOVES

if TYPE_CHECKING:
    from gridtui.engine.own_native import OwnMachineCode

# Any, in this file: the user's memory may hold anything, and the arguments are those of a `Loop`.

DIFFERS = "Numba would give other numbers than Python, as it can for a sum of comparisons"
CANNOT_STEP = "compiled, it could not make one of its steps, such as a sum of eight numbers"
BYTES_PER_STEP = 16_000  # can be copied in the time that a step is interpreted
TRIAL_STEPS, COMPARED_STEPS = 1500, 300
# Its rewards have no round sums, and its episodes both end and are cut.
TRIAL_WORLD = """
map = ["S..G", ".#.H", "...."]
slip = 0.2
step_reward = [-1.37, 0.41]
gamma = 0.93
tiles.H.reward = -3.3
tiles.G.reward = 7.1
learning.max_steps = 25
"""
_EXACT_TYPES = (np.float64, np.int64, np.bool_)


class OwnLoop:
    """A `Loop`. Steps that go wrong in any way are taken back, and made by the interpreter.

    So an error is the interpreter's own, with the user's line.
    """

    def __init__(self, learner: Learner) -> None:
        """Raises `Uncompilable`, unless it matches the interpreter over a trial."""
        assert learner.as_written
        written, sources = learner.as_written
        self._learner, self._interpreted = learner, step_loop(learner)
        self._steps_compared = Counter[tuple[int, ...]]()  # by the shape of the table
        self.why_not = ""  # once it has had to give up
        run = self._trial_run("four")
        with run.file_state.active():
            functions, memory = rewritten_functions(written, sources), plain_memory(run.memory)
            self._constants = [
                (original.__globals__, name, original.__globals__[name])
                for original, (function, _) in functions.items()
                for name in function.__globals__.keys() & original.__globals__.keys()
            ]
        self._machine_code = _compiled(written, functions, run, memory)
        self._check_it_matches()

    def _trial_run(self, moves: str) -> Run:
        world = parse_world(f'moves = "{moves}"{TRIAL_WORLD}', "trial")
        return start_run(configure(world, self._learner, {}), self._learner, 0, keeps_printed=True)

    def _trial(self) -> tuple[Run, Run]:
        """With the first kind of moves that it can make, since it may count on their number."""
        for moves in MOVES:
            with suppress(Exception):
                compiled, interpreted = self._trial_run(moves), self._trial_run(moves)
                # Compiled first: only there does an endless loop end.
                for step in (TRIAL_STEPS // 2, TRIAL_STEPS):
                    compiled.advance(step, compiled=self._unguarded)
                interpreted.advance(TRIAL_STEPS)
                return compiled, interpreted
        raise Uncompilable("it could not be tried in a small world first")

    def _check_it_matches(self) -> None:
        compiled, interpreted = self._trial()
        ours, theirs = ((*_arrays_in(run.memory), *run.record) for run in (interpreted, compiled))
        is_same = all(
            one.tobytes() == other.tobytes() for one, other in zip(ours, theirs, strict=True)
        )
        if not (is_same and interpreted.position == compiled.position):
            raise Uncompilable(DIFFERS)

    def _unguarded(self, dynamics: Any, memory: Any, *rest: Any) -> Any:
        if any(names.get(name) is not value for names, name, value in self._constants):
            raise Uncompilable("one of its globals changes")
        return self._machine_code(dynamics, plain_memory(memory), *rest)

    def __call__(self, dynamics: Any, memory: Any, record: Any, rng: Any, *rest: Any) -> Any:
        arguments = dynamics, memory, record, rng, *rest
        if self.why_not:
            return self._interpreted(*arguments)
        if self._steps_compared[memory.offered.shape] < COMPARED_STEPS:
            return self._both_ways(*arguments)

        position, _, _, stop = rest
        arrays = _at_stake(memory, record, position, stop)
        if (stop.step - position.step) * BYTES_PER_STEP < sum(array.nbytes for array in arrays):
            return self._interpreted(*arguments)  # sooner than they could be saved

        before = self._saved(arrays, rng)
        with suppress(Exception):  # Numba can fail in any way at all
            result = self._unguarded(*arguments)
            if is_sound(memory):
                return result
        self._restore(before, rng)
        result = self._interpreted(*arguments)
        if is_sound(memory):  # then the fault was not the learner's
            self.why_not = CANNOT_STEP
        return result

    def _both_ways(self, dynamics: Any, memory: Any, record: Any, rng: Any, *rest: Any) -> Any:
        """For its first steps in a world of a new size, which may not suit it."""
        position, settings, gamma, stop = rest
        stop = stop._replace(step=min(stop.step, position.step + COMPARED_STEPS))
        arguments = dynamics, memory, record, rng, position, settings, gamma, stop
        before = self._saved(_at_stake(memory, record, position, stop), rng)
        result = self._interpreted(*arguments)
        after = self._saved(_at_stake(memory, record, position, stop), rng)

        self._restore(before, rng)
        try:
            is_at_the_same_place = self._unguarded(*arguments)[0] == result[0]
            is_same = all(array.tobytes() == copy.tobytes() for array, copy in after[0])
            self.why_not = "" if is_same and is_at_the_same_place else DIFFERS
        except Exception:
            self.why_not = CANNOT_STEP
        self._restore(after, rng)
        self._steps_compared[memory.offered.shape] += result[0].step - position.step
        return result

    def _saved(self, arrays: list[Any], rng: Any) -> Any:
        """Each array with a copy of it; and the states of the generators."""
        return [(array, array.copy()) for array in arrays], self._machine_code.draws(rng)

    def _restore(self, saved: Any, rng: Any) -> None:
        arrays, draws = saved
        for array, copy in arrays:
            array[...] = copy
        self._machine_code.take_back(rng, draws)


def _compiled(
    learner: Learner, functions: Mapping[FunctionType, Rewritten], run: Run, memory: Any
) -> "OwnMachineCode":
    from gridtui.engine.own_native import OwnMachineCode  # only now, as Numba is slow to load

    names_numpy = any(np in one.function.__globals__.values() for one in functions.values())
    for makes_arrays in dict.fromkeys([names_numpy, True]):
        try:
            machine_code = OwnMachineCode(learner, functions, makes_arrays)
            machine_code.prepare(run, memory)
        except Exception as error:  # Numba can fail in any way at all
            complaint = str(error)
        else:
            return machine_code
    files = "|".join(re.escape(Path(one.__code__.co_filename).name) for one in functions)
    lines = re.findall(rf'(?:{files})(?:", line | \()(\d+)', complaint)
    raise Uncompilable(
        f"Numba cannot compile line {lines[0]}" if lines else "Numba cannot compile it"
    )


def _at_stake(memory: Any, record: Record, position: Position, stop: Stop) -> list[Any]:
    """All that the steps up to there may write to. A record may have room for millions."""
    first = position.episodes % len(record.steps)
    slots = slice(first, first + min(stop.step - position.step, stop.episodes - position.episodes))
    by_episode = record.steps, record.returns, record.discounted, record.errors
    written = *_arrays_in(memory), record.trail, record.visits, record.left_off
    return [*(one[slots] for one in by_episode), *(one for one in written if one.flags.writeable)]


def _arrays_in(value: object) -> Iterator[Any]:
    if isinstance(value, np.ndarray):
        yield np.asarray(value)
    elif isinstance(value, Episode):  # most of its room is seldom used
        *by_step, length = map(np.asarray, value)
        yield from (length, *(one[: length[0]] for one in by_step))
    elif isinstance(value, tuple):
        for field in value:
            yield from _arrays_in(field)


def plain_memory(value: Any) -> Any:
    """The same arrays, in tuples that Numba knows."""
    if isinstance(value, np.ndarray) and value.dtype.type in _EXACT_TYPES:
        return np.asarray(value)
    if isinstance(value, Episode):  # its narrow types hold only states and actions
        return Episode(*value)
    if isinstance(value, tuple):
        return tuple.__new__(getattr(value, "_plain", type(value)), map(plain_memory, value))
    if value is None or type(value) in (bool, int, float, *_EXACT_TYPES):
        return value
    kind = (
        f"an array of {value.dtype}"
        if isinstance(value, np.ndarray)
        else f"a {type(value).__name__}"
    )
    raise Uncompilable(f"its memory holds {kind}; use arrays of float, int or bool")
