"""Where every exact answer is asked for, and kept."""

from weakref import WeakKeyDictionary

from gridtui.arrays import Flags
from gridtui.errors import InputError
from gridtui.exact.answer import Answer
from gridtui.exact.chain import TooLong
from gridtui.exact.given import OPTIMAL, Policy, drawn_moves, find_values
from gridtui.exact.iteration import EndlessGain
from gridtui.exact.optimal import find_exploring, find_optimal
from gridtui.worlds import Stage

ANSWERS_KEPT = 12  # for each stage; a race may need two for each lane

# An answer, or the reason why there is none, by γ, ε and policy. It lasts as long as its stage.
_known: WeakKeyDictionary[Stage, dict[object, Answer | str]] = WeakKeyDictionary()


def solve(stage: Stage, gamma: float, policy: Policy | None = None) -> Answer:
    answer = answer_or_reason(stage, gamma, policy=policy)
    if isinstance(answer, str):
        raise InputError(answer)
    return answer


def answer_or_reason(
    stage: Stage, gamma: float, epsilon: float = 0, policy: Policy | None = None
) -> Answer | str:
    """The best that an agent can do which explores with chance `epsilon`; or what `policy` does."""
    if (answer := already_known(stage, gamma, epsilon, policy)) is None:
        try:
            answer = _work_out(stage, gamma, epsilon, policy)
        except InputError as error:
            answer = str(error)
        except (TooLong, EndlessGain):
            whose = "the policy's" if policy else "its best"
            answer = f"{whose} episodes are too long, over 1e10 steps, to be exact; lower gamma"
        answers = [*_known.get(stage, {}).items(), ((gamma, epsilon, policy), answer)]
        _known[stage] = dict(answers[-ANSWERS_KEPT:])
    return answer


def already_known(
    stage: Stage, gamma: float, epsilon: float = 0, policy: Policy | None = None
) -> Answer | str | None:
    return _known.get(stage, {}).get((gamma, epsilon, policy))


def moves_of(policy: Policy, stage: Stage, gamma: float) -> Flags:
    """[state, action]: those among which it picks evenly. Where none is optimal, it takes any."""
    answer = answer_or_reason(stage, gamma) if policy == OPTIMAL else None
    moves = answer.route if isinstance(answer, Answer) else drawn_moves(policy, stage)
    is_open = ~moves.any(axis=1) | stage.exits
    either: Flags = moves | (stage.offered & is_open[:, None])
    return either


def _work_out(stage: Stage, gamma: float, epsilon: float, policy: Policy | None) -> Answer:
    if not stage.has_rules:
        raise InputError(
            "the environment does not list its rules in P, so there is no exact answer"
        )
    if policy == OPTIMAL:
        solve(stage, gamma)  # which says why, if there is no such policy
    if policy:
        return find_values(stage, gamma, moves_of(policy, stage, gamma) & stage.moves)
    if epsilon:
        return find_exploring(stage, gamma, epsilon, solve(stage, gamma))
    return find_optimal(stage, gamma)
