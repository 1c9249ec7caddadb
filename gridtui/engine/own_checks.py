"""Catches the mistakes in a user's learner that would otherwise give wrong results, or crash."""

import math
from copy import deepcopy
from functools import partial, total_ordering, wraps
from typing import Any, NoReturn

import numpy as np
from msgspec.structs import replace

from gridtui.engine.blame import Hook, blame
from gridtui.engine.learner import Algorithm, Learner, Planner
from gridtui.learners import (
    NONE,
    Aside,
    Flags,
    Floats,
    Generator,
    Memory,
    Move,
    Plan,
    Settings,
    Stage,
    Table,
    Update,
    ValueMemory,
)

# Any, in this file: the user's code may take and return anything.

_TAINTED = 1e200  # only what a table holds for a move not on offer can make a value this large


def with_checks(algorithm: Algorithm) -> Algorithm:
    match algorithm:
        case Planner():
            return replace(algorithm, sweep=_whole_sweep(algorithm.sweep))
        case Learner():
            return _with_a_learners_checks(algorithm)
    return algorithm


def _with_a_learners_checks(learner: Learner) -> Learner:
    return replace(
        learner,
        policy=learner.policy and _shaped(learner.policy, "policy", axes=2),
        state_values=learner.state_values and _shaped(learner.state_values, "state_values", axes=1),
        aside=learner.aside and _drawable(learner.aside, learner.name),
        new_memory=_watching_the_table(learner.new_memory, learner.predicts),
        choose=_only_offered(learner.choose),
        learn=learner.learn if learner.looks_ahead else _without_next_action(learner.learn),
        check=partial(_check_table, learner.name, learner.learn),
    )


def _check_table(name: str, learn: Hook, memory: Table) -> None:
    """For the writes that the table cannot see, such as `q += ...`."""
    q = np.asarray(memory[0])
    if not np.isfinite(q).all():
        raise blame(name, learn, ArithmeticError("the table holds a value that is not finite"))
    has_withheld = q.ndim > 1 and not memory.offered.all()
    if has_withheld and (np.abs(q[memory.offered]) > _TAINTED).any():
        fault = ArithmeticError(
            "a value took in a move that is not on offer; "
            "use memory.q[state][memory.offered[state]] for a mean, a sum or a minimum"
        )
        raise blame(name, learn, fault)


@total_ordering
class _NotChosen:
    """`next_action`, without LOOKS_AHEAD. As a plain −1, it would index the last move."""

    def _refuse(self, *arguments: object, **named: object) -> NoReturn:
        raise LookupError(
            "move.next_action has not been chosen; put LOOKS_AHEAD = True at the top of the file"
        )

    __index__ = __int__ = __array__ = __hash__ = _refuse

    def __eq__(self, other: object) -> bool:
        return other is self or other == NONE

    def __lt__(self, other: float) -> bool:
        return other > NONE

    def __repr__(self) -> str:
        return "NONE"


def _without_next_action(learn: Hook) -> Hook:
    not_chosen: Any = _NotChosen()

    @wraps(learn)
    def checked(memory: Table, settings: Settings, move: Move, rng: Generator) -> None:
        learn(memory, settings, Move(*move[:4], not_chosen, *move[5:]), rng)

    return checked


class _FiniteTable(np.ndarray[Any, Any]):
    """A table that refuses nan and inf, so that the traceback holds the line that made one."""

    is_the_table = False

    def __setitem__(self, index: Any, value: Any) -> None:
        # A copy that the learner masks with −inf is its own business.
        is_watched = self.is_the_table or getattr(self.base, "is_the_table", False)
        if is_watched and not _is_finite(value):
            raise ArithmeticError(f"the value {value} is not finite")
        super().__setitem__(index, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from the table is an ordinary array, or an ordinary number."""
        return array[()] if array.ndim == 0 else array

    def __deepcopy__(self, memo: Any) -> "_FiniteTable":
        twin = self.copy()
        twin.is_the_table = self.is_the_table
        return twin


def _is_finite(value: Any) -> bool:
    if isinstance(value, float):  # the usual case, and far quicker
        return math.isfinite(value)
    return bool(np.isfinite(value).all())


def _watching_the_table(new_memory: Hook, predicts: bool) -> Hook:
    @wraps(new_memory)
    def checked(offered: Flags, settings: Settings, rng: Generator) -> Any:
        memory = new_memory(offered, settings, rng)
        if predicts:
            if not isinstance(memory, ValueMemory) or np.shape(memory.v) != offered.shape[:1]:
                raise TypeError("new_memory must return new_values(offered, settings, rng, own)")
        elif isinstance(memory, ValueMemory):
            raise TypeError('this memory is for V; put LEARNS = "V" at the top of the file')
        elif not isinstance(memory, Memory) or np.shape(memory.q) != offered.shape:
            raise TypeError("new_memory must return Memory(q, offered, own), q shaped as offered")
        deepcopy(memory)  # rewinding needs copies, so find out now if there can be none
        table = np.asarray(memory[0], float).view(_FiniteTable)
        table.is_the_table = True
        return memory._make((table, *memory[1:]))

    return checked


def _only_offered(choose: Hook) -> Hook:
    @wraps(choose)
    def checked(memory: Table, settings: Settings, state: int, rng: Generator) -> int:
        action = choose(memory, settings, state, rng)
        is_action = isinstance(action, int | np.integer) and 0 <= action < memory.offered.shape[1]
        if not (is_action and memory.offered[state, int(action)]):
            raise ValueError(f"choose returned {action}, which is not a move on offer")
        return int(action)

    return checked


def _shaped(hook: Hook, name: str, axes: int) -> Hook:
    @wraps(hook)
    def checked(memory: Table) -> Floats:
        array, shape = np.asarray(hook(memory), float), memory.offered.shape[:axes]
        if array.shape != shape or not np.isfinite(array).all():
            raise ValueError(f"{name} must return an array of finite numbers, shaped {shape}")
        return array

    return checked


def _drawable(aside: Hook, name: str) -> Hook:
    """It only serves the screen, so a fault in it is told there, and does not stop the run."""

    @wraps(aside)
    def checked(memory: Table, settings: Settings, updates: list[Update]) -> Aside:
        try:
            found = aside(memory, settings, updates)
            if not isinstance(found, Aside):
                raise TypeError('it must return an Aside, such as Aside("some words")')
            glow = {state: max(0.0, min(float(share), 1)) for state, share in found.glow.items()}
            tags = {state: float(tag) for state, tag in found.tags.items()}
        except Exception as error:
            return Aside(f"Change or remove aside. {blame(name, aside, error)}")
        return found._replace(
            text=str(found.text), glow=glow, tags=tags, glow_name=str(found.glow_name)
        )

    return checked


def _whole_sweep(sweep: Hook) -> Hook:
    @wraps(sweep)
    def checked(plan: Plan, stage: Stage, gamma: float) -> tuple[Floats, Floats | None]:
        shape = stage.offered.shape
        match sweep(plan, stage, gamma):
            case q, policy if np.shape(q) == shape and np.shape(policy) in (shape, ()):
                plan.values = np.asarray(plan.values, float)
                if plan.values.shape != shape[:1] or not np.isfinite(plan.values).all():
                    raise ValueError("plan.values must hold a finite number for each state")
                return np.array(q, float), np.array(policy, float) if np.ndim(policy) else None
        raise TypeError("sweep must end with return q, None; q is by state and action")

    return checked
