"""What a learner is asked to do: find a good policy, or the values of one that it is given."""

import math
from typing import ClassVar

import numpy as np
from msgspec import Struct

from gridtui.errors import InputError
from gridtui.exact import Answer, Policy, answer_or_reason, moves_of
from gridtui.exact.given import never_ending
from gridtui.worlds import Stage, World
from gridtui.worlds.stage import Rewards


class Task(Struct, frozen=True):
    """Control. All learners are judged by one discount, whatever they learn with."""

    name: ClassVar[str] = "control"  # the screen and the reports have a part for each task
    truth: ClassVar[str] = "optimal"  # what its exact values are called

    world: World
    gamma: float
    policy: Policy | None = None

    def answer(self, stage: Stage) -> Answer | str:
        """The exact one, or the reason why there is none."""
        return answer_or_reason(stage, self.gamma, policy=self.policy)

    def check(self) -> None:
        """Refuses a task that makes no sense to begin. An edit may yet lead to one."""

    @property
    def only_steps_count(self) -> bool:
        """Whether all that an agent can do well is to finish soon."""
        stages = self.world.stages
        return all(one.has_rules and _sooner_is_better(one.rewards, self.gamma) for one in stages)

    @property
    def must_finish(self) -> bool:
        """Whether the answer's policy finishes. Some worlds never end, or pay to be stayed in."""
        answers = map(self.answer, self.world.stages)
        return any(isinstance(a, Answer) and math.isfinite(a.expected_steps) for a in answers)

    @property
    def return_name(self) -> str:
        return "return" if self.gamma == 1 else "discounted return"

    @property
    def score(self) -> str:
        """The curve that shows how well a learner does."""
        return "steps" if self.only_steps_count else "return"


class Prediction(Task, frozen=True):
    """To learn the values of `policy`."""

    name: ClassVar[str] = "prediction"
    truth: ClassVar[str] = "true"

    policy: Policy

    def check(self) -> None:
        for stage in self.world.stages:
            if fault := self._fault_in(stage):
                when = f"from step {stage.since:,}, " if stage.since else ""
                raise InputError(f"{self.world.name}: {when}{fault}")

    def _fault_in(self, stage: Stage) -> str:
        moves = moves_of(self.policy, stage, self.gamma) & stage.moves
        stuck = np.flatnonzero(never_ending(stage, moves) & stage.reachable_by(moves))
        if self.gamma == 1 and len(stuck):
            place = stage.name(int(next((at for at in stage.starts if at in stuck), stuck[0])))
            mend = "lead its arrows to an end, or " if self.policy.arrows else ""
            return (
                f"{self.policy.title} never ends an episode from {place}, as it must with γ = 1; "
                f"{mend}use a gamma below 1"
            )
        answer = self.answer(stage)
        return answer if isinstance(answer, str) else ""

    @property
    def score(self) -> str:
        return "error"


def _sooner_is_better(rewards: Rewards, gamma: float) -> bool:
    if len(rewards.on_the_way) > 1 or len(rewards.at_the_end) != 1:
        return False
    prize = rewards.at_the_end[0]
    step_reward = rewards.on_the_way[0] if rewards.on_the_way else -math.inf
    if gamma == 1 and step_reward == 0:
        return prize >= 0
    # Finishing now earns the prize. One step later, it earns step_reward + γ × prize.
    return step_reward <= (1 - gamma) * prize


def shortest_is_best(stage: Stage, gamma: float, answer: Answer | str | None = None) -> bool:
    """Whether the best policy here is the one with the fewest steps. If not, its value tells."""
    if not stage.can_finish:  # the only ends in reach are holes, if any
        return False
    if _sooner_is_better(stage.rewards, gamma):
        return gamma == 1 or not stage.is_random  # a discount favours a gamble on a quick end
    if stage.has_luck:
        return False
    # Without chance, a policy either keeps clear of the holes and cliffs or plainly fails.
    if not _sooner_is_better(stage.safe_rewards, gamma):
        return False
    # Where the goal is far and steps are dear, though, the best may be to jump into a hole.
    return not isinstance(answer, Answer) or answer.is_safe


def fewest_steps(stage: Stage, gamma: float, answer: Answer | str | None) -> float:
    """The mean that no policy can beat, or inf where fewer steps need not be better."""
    if isinstance(answer, Answer) and shortest_is_best(stage, gamma, answer):
        return answer.expected_steps
    return math.inf
