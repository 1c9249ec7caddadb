"""What a world asks for, and whether steps can stand in for that."""

import math
from typing import NamedTuple

from gridtui.exact import Answer, answer_or_reason
from gridtui.worlds import Stage, World
from gridtui.worlds.stage import Rewards


class Task(NamedTuple):
    """A world, and the discount by which all learners in it are judged, whatever their own."""

    world: World
    gamma: float

    @property
    def only_steps_count(self) -> bool:
        """Whether all that an agent can do well is to finish soon."""
        return all(_sooner_is_better(stage.rewards, self.gamma) for stage in self.world.stages)

    @property
    def must_finish(self) -> bool:
        """Whether the best policy finishes. Some worlds never end, or pay to be stayed in."""
        answers = (answer_or_reason(stage, self.gamma) for stage in self.world.stages)
        return any(isinstance(a, Answer) and math.isfinite(a.expected_steps) for a in answers)

    @property
    def return_name(self) -> str:
        return "return" if self.gamma == 1 else "discounted return"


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
