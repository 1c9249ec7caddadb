"""The only step loop. The same source runs interpreted and compiled."""

import math
from collections.abc import Callable
from typing import NamedTuple

from gridtui.engine.learner import Learner
from gridtui.engine.stepping import draw_start, is_cut, take_step
from gridtui.judging.scores import DIVERGED
from gridtui.learners import (
    NONE,
    Floats,
    Generator,
    Ints,
    Move,
    Settings,
    Table,
    Values,
    faded,
    kernel,
)
from gridtui.worlds.stage import Dynamics

AnyMemory = Table | Values

TRAIL_LENGTH = 128  # how many recent states are kept; a power of two
NO_MOVE = Move(NONE, NONE, 0.0, NONE, NONE, ended=False, cut=False, step=0)


class Position(NamedTuple):
    """Where a run stands, between two steps."""

    state: int
    action: int = NONE  # unless it has been chosen already, as the last step's A′
    step: int = 0  # steps made so far
    episodes: int = 0  # finished so far
    began: int = 0  # the step count when this episode began
    settled: bool = False  # the learner has stopped by itself

    # The score, which plays no part in learning:
    earned: float = 0.0  # this episode's rewards so far
    discounted: float = 0.0  # the same, with the task's discount
    discount: float = 1.0  # γ^t, for the next reward in that sum
    total_discounted: float = 0.0  # over all earlier episodes
    rewarded: bool = False  # some reward so far was not 0
    cuts: int = 0  # episodes stopped by the step limit: truncated, in Gymnasium's word

    @property
    def is_between_episodes(self) -> bool:
        return self.began == self.step


class Record(NamedTuple):
    """What the loop writes down. The first five are rings: the newest overwrites the oldest."""

    steps: Ints  # [episode]
    returns: Floats  # [episode]
    discounted: Floats  # [episode]
    errors: Floats  # [episode]: in prediction, the root mean square after it
    trail: Ints  # [step]: the state that the step left
    visits: Ints  # [state, action]
    left_off: Floats  # [state]: Σ γ^t, over the episodes that were cut there
    scored: Ints  # the states over which errors are measured; none, if nobody asks
    truth: Floats  # v_π in each of those


class Stop(NamedTuple):
    """Where the loop stops: at whichever count it reaches first."""

    step: int
    episodes: int
    holds_update: bool  # the user is driving, and has yet to pick A′


# Returns the new position and settings, then the last move and its outcome.
Loop = Callable[
    [Dynamics, AnyMemory, Record, Generator, Position, Settings, float, Stop],
    tuple[Position, Settings, Move, int],
]


def step_loop(learner: Learner, decay: Callable[[Settings], Settings] | None = None) -> Loop:
    """The loop, with this learner's functions built in, so that it can be compiled as one."""
    choose, learn, looks_ahead = learner.choose, learner.learn, learner.looks_ahead
    end_episode, has_settled = learner.end_episode, learner.has_settled
    error_of: Callable[..., float] = _value_error if learner.predicts else _no_error
    next_settings = decay or (decayed_with_own if learner.own_options else decayed)

    def advance(
        dynamics: Dynamics,
        memory: AnyMemory,
        record: Record,
        rng: Generator,
        position: Position,
        settings: Settings,
        task_gamma: float,
        stop: Stop,
    ) -> tuple[Position, Settings, Move, int]:
        state, action, settled = position.state, position.action, position.settled
        step, episodes, began = position.step, position.episodes, position.began
        earned, discounted, discount = position.earned, position.discounted, position.discount
        total_discounted, rewarded = position.total_discounted, position.rewarded
        cuts, move, outcome = position.cuts, NO_MOVE, 0

        while step < stop.step and episodes < stop.episodes and not settled:
            # Choose A, unless it was chosen as the last step's A′.
            if action == NONE:
                action = choose(memory, settings, state, rng)
            record.visits[state, action] += 1
            record.trail[step & (TRAIL_LENGTH - 1)] = state

            # Take A, and see R and S′.
            next_state, reward, ended, outcome = take_step(dynamics, state, action, rng)
            step += 1
            cut = is_cut(step - began, settings.max_steps, ended)
            earned += reward
            discounted += discount * reward
            discount = faded(discount, task_gamma)
            rewarded = rewarded or reward != 0

            # Choose A′, for a learner that looks ahead. Then learn. While the user is driving,
            # A′ is theirs to choose, so the update is held back until they have: see `Run.drive`.
            needs_next = looks_ahead and not ended
            is_held = needs_next and stop.holds_update and not cut
            next_action = NONE
            if needs_next and not is_held:
                next_action = choose(memory, settings, next_state, rng)
            move = Move(state, action, reward, next_state, next_action, ended, cut, step)
            if not is_held:
                learn(memory, settings, move, rng)
            state, action = next_state, next_action

            if ended or cut:
                end_episode(memory, settings)
                settled = has_settled(memory)

                slot = episodes % len(record.steps)
                record.steps[slot] = step - began
                record.returns[slot] = earned
                record.discounted[slot] = discounted
                record.errors[slot] = error_of(memory, record)
                total_discounted += discounted
                if cut:
                    cuts += 1
                    record.left_off[state] += discount

                episodes, began = episodes + 1, step
                earned, discounted, discount = 0.0, 0.0, 1.0
                state, action = draw_start(dynamics.starts, rng), NONE
                settings = next_settings(settings)

        score = earned, discounted, discount, total_discounted, rewarded, cuts
        position = Position(state, action, step, episodes, began, settled, *score)
        return position, settings, move, outcome

    return advance


@kernel
def _value_error(memory: Values, record: Record) -> float:
    squares = 0.0
    for k in range(len(record.scored)):
        gap = memory.v[record.scored[k]] - record.truth[k]
        squares += gap * gap
    error = math.sqrt(squares / max(len(record.scored), 1))
    return error if error < DIVERGED else math.inf


@kernel
def _no_error(memory: Table, record: Record) -> float:
    return 0.0


@kernel
def decayed(settings: Settings) -> Settings:
    """The settings for a new episode: ε shrinks, but not below its floor."""
    floor = min(settings.epsilon_min, settings.epsilon)
    epsilon = max(settings.epsilon * settings.epsilon_decay, floor)
    return Settings(epsilon, *settings[1:])  # ε comes first; `_replace` does not compile


def decayed_with_own(settings: Settings) -> Settings:
    """It keeps the settings that a user's learner declares."""
    return settings.changed({"epsilon": decayed(settings).epsilon})
