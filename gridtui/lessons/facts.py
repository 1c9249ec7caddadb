"""What a caption can quote and a question can ask for. Each is computed from a frame."""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from gridtui.draw.panels.prediction import error_of
from gridtui.draw.standing import means_of_late
from gridtui.draw.state import Exact
from gridtui.errors import InputError
from gridtui.exact import Answer
from gridtui.learners import NONE, Move
from gridtui.settings import ADJUSTABLE, amounts_in
from gridtui.timeline import Frame
from gridtui.timeline.frame import WorkedUpdate
from gridtui.timeline.phrases import Part, Role
from gridtui.timeline.step_account import StepAccount
from gridtui.timeline.sweep_account import SweepAccount
from gridtui.timeline.workings import TARGET
from gridtui.words import number, to_digits


class Actions(NamedTuple):
    actions: tuple[int, ...]  # several, if they tie


class Whereabouts(NamedTuple):
    state: int


class Leaders(NamedTuple):
    titles: tuple[str, ...]  # several, if they are level


FactValue = float | str | Actions | Whereabouts | Leaders  # a count is an int


class Source(NamedTuple):
    """What a fact is read from."""

    frame: Frame
    state: int  # the cell that it names, or else the scene's subject; NONE without either
    action: int = NONE

    @property
    def move(self) -> Move:
        if not isinstance(account := self.frame.account, StepAccount):
            raise InputError("no move has just been made; name a step of a learner")
        return account.taken.move

    @property
    def worked(self) -> WorkedUpdate:
        subject = None if self.state == NONE else self.state
        if not (worked := self.frame.account.worked_update(self.frame, subject)):
            raise InputError("no value was updated at this moment; name a step that updates one")
        return worked

    @property
    def working(self) -> list[Part]:
        return [part for one in self.worked.sums for part in (*one.numbers, one.result)]

    def entry_of(self, answer: Answer | str | None) -> float:
        if not isinstance(answer, Answer):
            raise InputError(f"there is no such value{f', as {answer}' if answer else ''}")
        value = (
            answer.values[self.state] if self.action == NONE else answer.q[self.state, self.action]
        )
        return float(self.frame.stage.without_dust(value))


def _term(name: str, source: Source) -> float:
    """The very number that the working shows."""
    amount = next((part.amount for part in source.working if part.term == name), None)
    if amount is None:
        raise InputError("this learner's update has no such term")
    return float(amount)


def _setting(name: str, source: Source) -> FactValue:
    options = {**source.frame.options, **source.frame.setup.world.rules}
    if name not in options:
        raise InputError(f"{source.frame.setup.algorithm.title} has no such setting")
    value = options[name]
    if name == "step_reward":
        return " or ".join(map(number, amounts_in(value)))
    return str(value).lower() if isinstance(value, str | bool) else value


def _value(source: Source) -> float:
    known = source.frame.known
    if source.action == NONE and known.values is not None:
        return float(known.values[source.state])
    if source.action != NONE and known.policy is None:
        return float(known.table[source.state, source.action])
    raise InputError("this learner keeps no such value")


def _best(source: Source) -> Actions:
    if not source.frame.stage.active[source.state]:
        raise InputError("no move is made in that cell; name another")
    frame, state = source.frame, source.state
    row, offered = frame.known.table[state], np.flatnonzero(frame.stage.offered[state]).tolist()
    best = row[frame.greedy[state].argmax()]
    # Moves whose values read alike in the table are as good an answer.
    return Actions(tuple(one for one in offered if math.isclose(row[one], best, rel_tol=1e-3)))


def _visits(source: Source) -> float:
    if (visits := source.frame.visits) is None:
        raise InputError("a planner visits nothing")
    return int(visits[source.state, slice(None) if source.action == NONE else source.action].sum())


def _this_episode(source: Source) -> tuple[float, float]:
    """The steps and the return of the one on screen, so far."""
    frame, position = source.frame, source.frame.position
    if position.is_between_episodes and not frame.is_opening and frame.last_episode:
        return frame.last_episode
    return position.step - position.began, position.discounted


def _pays(source: Source) -> float:
    stage = source.frame.stage
    reward = stage.tiles[stage.letters[source.state]].reward
    return stage.spec.mean_step_reward if reward is None else reward


def _first_steps(source: Source) -> float:
    return source.frame.past.first.step if source.frame.past.first else math.nan


def _changed(source: Source) -> float:
    match source.frame.account:
        case StepAccount(changed=states):
            return len(states)
        case SweepAccount(changed=values):
            return values
    return 0


def _path(source: Source) -> float:
    frame = source.frame
    if frame.path.ending != "goal" or math.isinf(frame.judgement.steps):
        raise InputError("the greedy path does not reach the goal here; name another moment")
    return frame.judgement.steps


def _best_path(source: Source) -> float:
    answer = Exact.of(source.frame).of_task
    return round(answer.expected_steps, 6) if isinstance(answer, Answer) else math.nan


def _mean(which: int, source: Source) -> float:
    return to_digits(float(source.frame.stage.without_dust(means_of_late(source.frame)[which])), 3)


Timing = Literal["given", "update", "move", "later", "exact"]


class Quantity(NamedTuple):
    """Its `timing` says when it is not yet known, and so when it can be asked for."""

    read: Callable[[Source], FactValue]
    timing: Timing
    role: Role = "strong"
    needs_a_cell: bool = False


LEADER = "leader"  # is of a whole race, and not of one frame
QUANTITIES = {
    "step": Quantity(lambda source: source.frame.step, "given"),
    "episode": Quantity(lambda source: source.frame.episode, "given"),
    "pays": Quantity(_pays, "given", needs_a_cell=True),
    "from": Quantity(lambda source: Whereabouts(source.move.state), "given"),
    "move": Quantity(lambda source: Actions((source.move.action,)), "move"),
    "to": Quantity(lambda source: Whereabouts(source.move.next_state), "move"),
    "reward": Quantity(lambda source: float(source.move.reward), "move"),
    "old": Quantity(partial(_term, "old"), "given", "changed"),
    "future": Quantity(partial(_term, "future"), "given", "source"),
    "trace": Quantity(partial(_term, "z"), "given"),
    "target": Quantity(partial(_term, TARGET), "update"),
    "new": Quantity(lambda source: float(source.worked.changed.value), "update", "changed"),
    "changed": Quantity(_changed, "later"),
    "steps": Quantity(lambda source: _this_episode(source)[0], "later"),
    "return": Quantity(lambda source: _this_episode(source)[1], "later"),
    "first-steps": Quantity(_first_steps, "later"),
    "mean-steps": Quantity(partial(_mean, 0), "later"),
    "mean-return": Quantity(partial(_mean, 1), "later"),
    "path": Quantity(_path, "later"),
    "learned": Quantity(lambda source: int(source.frame.known.learned.sum()), "later"),
    "error": Quantity(lambda source: error_of(source.frame, Exact.of(source.frame)), "later"),
    "value": Quantity(_value, "later", needs_a_cell=True),
    "best": Quantity(_best, "later", needs_a_cell=True),
    "visits": Quantity(_visits, "later", needs_a_cell=True),
    "true": Quantity(
        lambda source: source.entry_of(Exact.of(source.frame).of_learner),
        "exact",
        needs_a_cell=True,
    ),
    "best-path": Quantity(_best_path, "exact"),
    **{
        name.replace("_", "-"): Quantity(partial(_setting, name), "given")
        for name in ADJUSTABLE
        if name not in ("visits", "trace")
    },
}
