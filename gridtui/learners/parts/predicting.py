"""What a learner of V knows, and how it follows the policy that it is given."""

from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.random import Generator

from gridtui.arrays import Flags, Floats
from gridtui.learners.parts.choosing import draw_from
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.memory import Own, first_values
from gridtui.learners.parts.notes import note_choice
from gridtui.settings import Settings

FOLLOWING, BY_CHANCE = "its policy", "its policy, π = {:.3g}"  # the reasons for a move


class ValueMemory(NamedTuple, Generic[Own]):
    v: Floats  # [state]: the values on screen
    policy: Floats  # π[state, action]: the one that is given; the engine keeps it up to date
    offered: Flags  # [state, action]: the moves on offer; likewise
    own: Own  # whatever else the learner needs to remember


Values = ValueMemory[object]  # any such memory, where `own` does not matter


def new_values(
    offered: Flags, settings: Settings, rng: Generator, own: Any = None
) -> ValueMemory[Any]:  # Any: whatever `own` is
    v = first_values(offered[:, 0], settings, rng)
    return ValueMemory(v, np.zeros(offered.shape), offered, own)


@kernel
def follow_policy(memory: Values, settings: Settings, state: int, rng: Generator) -> int:
    """A move drawn from π(·|state)."""
    policy = memory.policy
    choice = draw_from(policy, memory.offered, state, rng)
    note_choice(FOLLOWING if policy[state, choice] == 1 else BY_CHANCE, policy[state, choice])
    return choice
