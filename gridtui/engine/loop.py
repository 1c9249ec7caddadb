"""The only step loop. The same source runs interpreted and compiled."""

from collections.abc import Callable
from typing import NamedTuple

from gridtui.engine.learner import Learner
from gridtui.learners import Floats, Generator, Ints, Move, Settings, Table, kernel, random_index
from gridtui.learners.parts.memory import NONE
from gridtui.worlds.stage import Dynamics

TRAIL = 128  # how many recent states are kept; a power of two


class Position(NamedTuple):
    """Where a run stands, between two steps."""

    step: int
    episodes: int  # finished so far
    began: int  # the step count when this episode began
    state: int
    action: int  # chosen already, or NONE
    earned: float  # in this episode
    total_earned: float  # in all finished episodes
    cuts: int  # episodes stopped by the step limit
    settled: bool  # the learner has stopped by itself


class Record(NamedTuple):
    """What the loop writes down. The first three are rings."""

    steps: Ints  # [episode]
    returns: Floats  # [episode]
    trail: Ints  # [step]: the state that the step left
    visits: Ints  # [state, action]


class Limits(NamedTuple):
    step: int
    episodes: int
    hold_update: bool  # the user is driving, and has yet to pick A′


# Returns the new position and settings, then the last move and its kind of luck.
Loop = Callable[
    [Dynamics, Table, Record, Generator, Position, Settings, Limits],
    tuple[Position, Settings, Move, int],
]


def step_loop(learner: Learner) -> Loop:
    choose, learn, looks_ahead = learner.choose, learner.learn, learner.looks_ahead
    end_episode, has_settled = learner.end_episode, learner.has_settled

    def advance(
        world: Dynamics,
        memory: Table,
        record: Record,
        rng: Generator,
        position: Position,
        settings: Settings,
        limits: Limits,
    ) -> tuple[Position, Settings, Move, int]:
        step, episodes, began, state, action, earned, total_earned, cuts, settled = position
        move, luck = Move(NONE, NONE, 0.0, NONE, NONE, False, False, step), 0

        while step < limits.step and episodes < limits.episodes and not settled:
            if action == NONE:
                action = choose(memory, settings, state, rng)
            record.visits[state, action] += 1
            record.trail[step & (TRAIL - 1)] = state

            luck = draw_luck(world.chance, rng)
            next_state = world.next_state[state, action, luck]
            reward = world.reward[state, action, luck]
            step += 1
            earned += reward
            ended = world.ends[next_state]
            cut = step - began >= settings.max_steps and not ended

            needs_next = looks_ahead and not ended
            held = needs_next and limits.hold_update and not cut
            next_action = NONE
            if needs_next and not held:
                next_action = choose(memory, settings, next_state, rng)
            move = Move(state, action, reward, next_state, next_action, ended, cut, step)
            if not held:
                learn(memory, settings, move, rng)
            state, action = next_state, next_action

            if ended or cut:
                end_episode(memory, settings)
                settled = has_settled(memory)
                slot = episodes % len(record.steps)
                record.steps[slot], record.returns[slot] = step - began, earned
                total_earned += earned
                cuts += int(cut)
                episodes, began, earned = episodes + 1, step, 0.0
                state, action = draw_start(world.starts, rng), NONE
                settings = decayed(settings)

        now = Position(step, episodes, began, state, action, earned, total_earned, cuts, settled)
        return now, settings, move, luck

    return advance


@kernel
def draw_luck(chance: Floats, rng: Generator) -> int:
    last = len(chance) - 1
    if last > 0:
        draw = rng.random()
        for luck in range(last):
            draw -= chance[luck]
            if draw < 0:
                return luck
    return last


@kernel
def draw_start(starts: Ints, rng: Generator) -> int:
    start: int = starts[random_index(len(starts), rng) if len(starts) > 1 else 0]
    return start


@kernel
def decayed(settings: Settings) -> Settings:
    """The settings for a new episode: ε shrinks, but not below its floor."""
    floor = min(settings.epsilon_min, settings.epsilon)
    return Settings(max(settings.epsilon * settings.epsilon_decay, floor), *settings[1:])
