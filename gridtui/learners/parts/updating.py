"""The one-step update in one call, for a learner of your own that only wants another future."""

from gridtui.arrays import Floats
from gridtui.learners.parts.kernels import kernel
from gridtui.learners.parts.notes import note_update

ONE_STEP_WORKING = "{0} + {1}×({2} + {3}×{4} − {0})"


@kernel
def update(
    q: Floats, state: int, action: int, reward: float, future: float, alpha: float, gamma: float
) -> None:
    """Move Q(S,A) a share α of the way toward R + γ·future."""
    old = q[state, action]
    new = old + alpha * (reward + gamma * future - old)
    q[state, action] = new
    note_update(state, action, new, ONE_STEP_WORKING, (old, alpha, reward, gamma, future))
