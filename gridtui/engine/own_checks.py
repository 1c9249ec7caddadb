"""Catches the mistakes in a user's learner that would otherwise give wrong results, or crash."""

from copy import deepcopy
from functools import partial, total_ordering, wraps
from typing import Any, NoReturn

import numpy as np
from msgspec.structs import replace

from gridtui.engine.blame import Hook, blame
from gridtui.engine.learner import Algorithm, Learner, Planner
from gridtui.engine.own_memory import in_use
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
    epsilon_greedy,
    follow_policy,
)
from gridtui.words import plain

# Any, in this file: the user's code may take and return anything.

SAFE_HOOKS = (epsilon_greedy, follow_policy)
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
        caveat=learner.caveat and _in_words(learner.caveat),
        has_settled=_yes_or_no(learner.has_settled),
        new_memory=_watching_the_table(learner.new_memory, learner.predicts),
        choose=learner.choose if learner.choose in SAFE_HOOKS else _only_offered(learner.choose),
        learn=learner.learn if learner.looks_ahead else _without_next_action(learner.learn),
        check=partial(_check_table, learner.name, learner.learn),
    )


def is_sound(memory: Table) -> bool:
    return _fault_in_the_table(memory) is None


def _check_table(name: str, learn: Hook, memory: Table) -> None:
    """For the writes that the table cannot see, such as `q += ...`."""
    if fault := _fault_in_the_table(memory):
        raise blame(name, learn, fault)


def _fault_in_the_table(memory: Table) -> ArithmeticError | None:
    q = np.asarray(memory[0])
    if not np.isfinite(q).all():
        return ArithmeticError("the table holds a value that is not finite")
    has_withheld = q.ndim > 1 and not memory.offered.all()
    if has_withheld and (np.abs(q[memory.offered]) > _TAINTED).any():
        return ArithmeticError(
            "a value took in a move that is not on offer; "
            "use memory.q[state][memory.offered[state]] for a mean, a sum or a minimum"
        )
    return None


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
        state, action, reward, next_state, _, ended, cut, step = move
        fields = state, action, reward, next_state, not_chosen, ended, cut, step
        learn(memory, settings, tuple.__new__(Move, fields), rng)

    return checked


def _watching_the_table(new_memory: Hook, predicts: bool) -> Hook:
    @wraps(new_memory)
    def checked(offered: Flags, settings: Settings, rng: Generator) -> Any:
        given = offered.copy()
        memory = new_memory(offered, settings, rng)
        if predicts:
            if not isinstance(memory, ValueMemory) or np.shape(memory.v) != offered.shape[:1]:
                raise TypeError("new_memory must return new_values(offered, settings, rng, own)")
        elif isinstance(memory, ValueMemory):
            raise TypeError('this memory is for V; put LEARNS = "V" at the top of the file')
        elif not isinstance(memory, Memory) or np.shape(memory.q) != offered.shape:
            raise TypeError("new_memory must return Memory(q, offered, own), q shaped as offered")
        is_as_given = _is_array(memory.offered, bool, given.shape)
        if not (is_as_given and (not predicts or _is_array(memory[1], float, given.shape))):
            fields = ", ".join(memory._fields)
            raise TypeError(f"new_memory must return its fields as ({fields}), offered as given")
        if memory.own is not None:  # rewinding needs copies, so find out now if there can be none
            deepcopy(memory)
        memory = in_use(memory)
        if not np.isfinite(memory[0] if predicts else memory.q[given]).all():
            raise ValueError("new_memory must return a table of finite numbers")
        return memory

    return checked


def _is_array(value: object, kind: type, shape: tuple[int, ...]) -> bool:
    if not isinstance(value, np.ndarray):
        return False
    return value.dtype == kind and value.shape == shape and value.flags.writeable


def _described(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"an array shaped {value.shape}"
    return "None" if value is None else f"a value of type {type(value).__name__}"


def _truth_of(value: Any, what: str) -> bool:
    """None will do for False, as will the empty list that `changes and ...` gives."""
    if isinstance(value, np.ndarray) and value.size > 1:
        raise TypeError(f"{what} True or False, not {_described(value)}; use .all() or .any()")
    is_a_number = isinstance(value, int | float | np.bool_ | np.number | np.ndarray)
    if value and not is_a_number:
        raise TypeError(f"{what} True or False, not {_described(value)}")
    return bool(value)


def _yes_or_no(has_settled: Hook) -> Hook:
    @wraps(has_settled)
    def checked(memory: Table) -> bool:
        return _truth_of(has_settled(memory), "has_settled must return")

    return checked


def _in_words(caveat: Hook) -> Hook:
    @wraps(caveat)
    def checked(stage: Stage, settings: Settings) -> str:
        words = caveat(stage, settings)
        if isinstance(words, str):
            return plain(words)
        if np.ndim(words) or words:
            raise TypeError(f'caveat must return a sentence or "", not {_described(words)}')
        return ""

    return checked


def _only_offered(choose: Hook) -> Hook:
    @wraps(choose)
    def checked(memory: Table, settings: Settings, state: int, rng: Generator) -> int:
        action = choose(memory, settings, state, rng)
        is_action = isinstance(action, int | np.integer) and 0 <= action < memory.offered.shape[1]
        if not (is_action and memory.offered[state, int(action)]):
            if isinstance(action, int | np.integer):
                raise ValueError(f"choose returned {action}, which is not a move on offer")
            raise TypeError(
                f"choose must return a move as a whole number, not {_described(action)}"
            )
        return int(action)

    return checked


def _as_numbers(value: Any) -> Floats:
    """nan, for what is no array of numbers."""
    try:
        return np.asarray(value, float)
    except (TypeError, ValueError):
        return np.array(np.nan)


def _shaped(hook: Hook, name: str, axes: int) -> Hook:
    @wraps(hook)
    def checked(memory: Table) -> Floats:
        array, shape = _as_numbers(hook(memory)), memory.offered.shape[:axes]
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
            states = len(memory.offered)
            glow, tags = _by_state(found.glow, states), _by_state(found.tags, states)
            return Aside(
                str(found.text),
                glow={state: max(0.0, min(share, 1)) for state, share in glow.items()},
                tags=tags,
                is_deferred=_truth_of(found.is_deferred, "is_deferred must be"),
                glow_name=str(found.glow_name),
                subject=_as_state(found.subject, range(NONE, states)),
            )
        except Exception as error:
            return Aside(f"Change or remove aside. {blame(name, aside, error)}")

    return checked


def _by_state(numbers: Any, states: int) -> dict[int, float]:
    return {_as_state(state, range(states)): float(number) for state, number in numbers.items()}


def _as_state(value: object, states: range) -> int:
    if not (isinstance(value, int | np.integer) and int(value) in states):
        raise ValueError(f"{value!r} is not a state, which is a whole number below {states.stop}")
    return int(value)


def _whole_sweep(sweep: Hook) -> Hook:
    @wraps(sweep)
    def checked(plan: Plan, stage: Stage, gamma: float) -> tuple[Floats, Floats | None]:
        shape = stage.offered.shape
        match sweep(plan, stage, gamma):
            case q, policy if _as_numbers(q).shape == shape:
                if policy is not None and _as_numbers(policy).shape != shape:
                    raise TypeError("sweep must return None or a policy shaped as q, after q")
                _check_plan(plan, shape)
                return np.array(q, float), None if policy is None else np.array(policy, float)
        raise TypeError("sweep must end with return q, None; q is by state and action")

    return checked


def _check_plan(plan: Plan, shape: tuple[int, ...]) -> None:
    plan.values, plan.policy = _as_numbers(plan.values), _as_numbers(plan.policy)
    if plan.values.shape != shape[:1] or not np.isfinite(plan.values).all():
        raise ValueError("plan.values must hold a finite number for each state")
    if plan.policy.shape != shape:
        raise ValueError("plan.policy must hold a chance for each state and action")
    if _as_numbers(plan.before).shape != shape[:1]:
        raise ValueError("plan.before is kept by gridtui; leave it as it is")
    plan.settled = _truth_of(plan.settled, "plan.settled must be")
    plan.remark = str(plan.remark or "")
    if plan.improvements is not None:
        plan.improvements = int(plan.improvements)
