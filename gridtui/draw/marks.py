"""What is drawn over a view: the agent, the paths, the last update and the cursor."""

from collections.abc import Mapping
from typing import NamedTuple

from gridtui.arrays import Flags
from gridtui.judging import Walk
from gridtui.learners import NONE
from gridtui.timeline import Frame
from gridtui.timeline.frame import Entry, WorkedUpdate

TRAIL_SHOWN = 3


class Route(NamedTuple):
    """A path, with the move that is chosen in each of its cells."""

    walk: Walk
    moves: Flags  # [state, action]
    is_optimal: bool = False


class Marks(NamedTuple):
    agent: int = NONE
    trail: tuple[int, ...] = ()
    route: Route | None = None
    earlier_path: tuple[int, ...] = ()
    changed: Entry | None = None
    sources: tuple[Entry, ...] = ()
    glow: Mapping[int, float] = {}
    tags: Mapping[int, float] = {}
    cursor: int | None = None
    pointed: tuple[int, ...] = ()  # by a lesson
    landings: Mapping[int, float] = {}  # by state, the chance that the inspected move ends there
    to_come: Mapping[int, str] = {}  # tiles that an edit will put there later in the run


def marks_of(frame: Frame, worked: WorkedUpdate | None = None) -> Marks:
    return Marks(
        agent=frame.agent,
        trail=frame.trail[:TRAIL_SHOWN],
        route=Route(frame.path, frame.greedy) if frame.kind.has_path else None,
        earlier_path=frame.earlier_path,
        changed=worked.changed if worked else None,
        sources=worked.sources if worked else (),
    )
