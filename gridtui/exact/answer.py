"""What is known exactly of a policy: the optimal one, or one that is given."""

from msgspec import Struct

from gridtui.arrays import Flags, Floats


class Answer(Struct, frozen=True, eq=False):
    """For a given policy, the three tables of moves all hold its own."""

    values: Floats  # [state]; infinite where the costs, or the rewards, need never end
    q: Floats  # [state, action]
    as_good: Flags  # [state, action]; every move whose value equals the best
    optimal: Flags  # [state, action]; those, less any that would only put the goal off
    route: Flags  # [state, action]; one optimal move each, which finishes if any does
    start_value: float
    expected_steps: float  # inf if the optimal policy may never finish
    is_safe: bool  # the route finishes, and never meets a hole or a cliff
    cells: Flags  # [state]; where the agent can get to, and makes a move
