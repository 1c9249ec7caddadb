"""The optimal values and policy."""

import math

import numpy as np

from gridtui.arrays import Flags
from gridtui.errors import InputError
from gridtui.exact.answer import Answer
from gridtui.exact.chain import ROUNDING, UNDERFLOW, TooLong
from gridtui.exact.exploring import best_while_exploring
from gridtui.exact.first_guess import REST, head_for_the_end
from gridtui.exact.iteration import Best, EndlessGain, Problem, as_moves, iterate, value_of
from gridtui.exact.policies import action_values, expected_steps, follow
from gridtui.exact.reach import has_any, may_reach, staying, sure_to_reach
from gridtui.worlds import Stage

LONGEST = 1e10  # steps that count; beyond this, gains lost to rounding add up to a digit


def find_exploring(stage: Stage, gamma: float, epsilon: float, optimal: Answer) -> Answer:
    values, q, route, steps = best_while_exploring(stage, gamma, epsilon, optimal.route)
    start_value = float(values[stage.starts].mean())
    is_safe = optimal.is_safe and not stage.hazards.any()
    return Answer(values, q, route, route, route, start_value, steps, is_safe, optimal.cells)


def find_optimal(stage: Stage, gamma: float) -> Answer:
    nowhere = np.zeros_like(stage.ends)
    problem = Problem(stage, gamma, stage.moves, stage.dynamics.reward, resting=nowhere)
    unbounded = doomed = nowhere
    if gamma == 1:
        problem, unbounded, doomed = _finite_part(problem)

    best = _best(problem)
    finer = _tell_ties_apart(problem, best)
    optimal, route = _prefer_to_finish(problem, finer)
    values, doubt = best.values, best.doubt
    if (finer.choice != best.choice).any():
        values, doubt = value_of(problem, finer.choice)
    values = np.where(np.abs(values) <= doubt - UNDERFLOW, 0, values)  # only rounding is left
    values += 0.0  # which turns −0 into 0

    q = action_values(stage, values, gamma)
    for states, value in ((doomed, -np.inf), (unbounded, np.inf)):
        q[stage.may(states[stage.dynamics.next_state])] = value
        values[states] = value
    start_value = float(values[stage.starts].mean())

    graph = follow(stage, route)
    steps, visited = expected_steps(stage, route, graph), list(graph)
    steps_that_count = steps if gamma == 1 else min(steps, 1 / (1 - gamma))
    if math.isfinite(steps_that_count) and steps_that_count > LONGEST:
        raise TooLong
    landings = stage.landed[visited][stage.possible(route[visited])]
    is_safe = math.isfinite(steps) and not stage.hazards[landings].any()
    cells = stage.active & stage.reachable
    return Answer(values, q, finer.tied, optimal, route, start_value, steps, is_safe, cells)


def _best(problem: Problem) -> Best:
    first = head_for_the_end(problem.stage, problem.moves, problem.reward, problem.resting)
    return iterate(problem, first)


def _finite_part(whole: Problem) -> tuple[Problem, Flags, Flags]:
    """Without a discount: the states of finite value, and those worth ∞ and −∞."""
    stage = whole.stage
    unbounded = _endlessly_rewarded(whole)
    if unbounded[stage.starts].any():
        raise _no_answer("a loop earns reward for ever")
    moves = whole.moves & ~unbounded[:, None]
    resting = has_any(staying(stage, moves & ~stage.may(whole.reward != 0)))
    moves = sure_to_reach(stage, moves, stage.ends | resting)
    doomed = stage.active & ~unbounded & ~moves.any(axis=1)
    if doomed[stage.starts].any():
        raise _no_answer("no policy is sure to finish")
    return whole._replace(moves=moves, resting=resting), unbounded, doomed


def _endlessly_rewarded(whole: Problem) -> Flags:
    """The states that can get to a loop which pays: one where an agent free to stop never would."""
    stage, found = whole.stage, np.zeros_like(whole.stage.ends)
    if not (whole.reward[stage.active[stage.dynamics.next_state]] > 0).any():
        return found
    while True:
        endless = staying(stage, whole.moves & ~found[:, None])
        try:
            iterate(whole._replace(moves=endless, resting=stage.active), np.full(len(found), REST))
        except EndlessGain as gain:
            found = may_reach(stage, whole.moves, found | gain.states)
        else:
            return found


def _tell_ties_apart(problem: Problem, best: Best) -> Best:
    """Solve again among the tied moves, less the large part that all their values share.

    Far from the goal that is the worth of stepping on for ever, and without a discount it is
    the prize. Beside it, the difference that a step makes can round away.
    """
    stage, gamma, reward = problem.stage, problem.gamma, problem.reward
    ending = stage.ends[stage.dynamics.next_state] & stage.active[:, None]
    if gamma < 1:
        toll, shared = stage.spec.mean_step_reward, stage.spec.mean_step_reward / (1 - gamma)
    else:
        prizes, start_value = np.append(reward[ending], 0), best.values[stage.starts].mean()
        toll, shared = 0, prizes[np.abs(prizes - start_value).argmin()]
    has_ties = best.tied.sum(axis=1) > 1
    if not (np.abs(best.values[has_ties] - shared) < 1e-3 * abs(shared)).any():
        return best
    prize = reward - shared
    if gamma < 1:  # the division rounds, and must not break a true tie
        prize[np.abs(prize) < ROUNDING * abs(shared) / (1 - gamma)] = 0
    smaller = problem._replace(
        moves=best.tied | as_moves(problem, best.choice),
        reward=np.where(ending, prize, reward - toll),
        rest_value=-shared,
    )
    try:
        return iterate(smaller, best.choice)
    except (TooLong, EndlessGain):
        return best


def _prefer_to_finish(problem: Problem, best: Best) -> tuple[Flags, Flags]:
    """The moves to show, and a route. Where tied moves could go on for ever, take the quickest."""
    stage, tied = problem.stage, best.tied
    route = as_moves(problem, np.where(best.choice == REST, tied.argmax(axis=1), best.choice))
    if (tied.sum(axis=1) <= 1).all():
        return tied, route
    may_dawdle = has_any(staying(stage, tied))
    if not may_dawdle.any():
        return tied, route

    finishing = sure_to_reach(stage, tied, stage.ends)
    can_finish = has_any(finishing)
    resting = stage.active & ~can_finish
    if problem.gamma == 1:
        resting &= best.choice == REST
    moves = np.where(can_finish[:, None], finishing, tied & ~resting[:, None])
    steps = np.full(problem.reward.shape, -1.0)
    try:
        quickest = _best(Problem(stage, 1.0, moves, steps, resting))
    except TooLong:
        return tied, route
    is_moving = has_any(moves)[:, None]
    route = as_moves(problem, np.where(is_moving[:, 0], quickest.choice, tied.argmax(axis=1)))

    if problem.gamma == 1:
        tied = np.where(is_moving, moves, tied)
    else:  # a tie is a tie, unless the values are too small to hold at all
        is_faint = np.abs(best.values) < 1e10 * UNDERFLOW
        has_underflowed = (is_faint & (best.values != 0)).any()
        may_dawdle &= is_faint & has_underflowed
    return np.where(may_dawdle[:, None] & is_moving, quickest.tied, tied), route


def _no_answer(cause: str) -> InputError:
    return InputError(f"with γ = 1 there is no finite answer, as {cause}; use a gamma below 1")
