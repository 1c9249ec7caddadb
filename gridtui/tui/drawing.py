"""Before an edit, the run is shown as it was, but what the user has drawn stays in sight."""

from msgspec.structs import replace

from gridtui.exact import moves_of
from gridtui.learners import even_policy
from gridtui.timeline import Frame, Timeline
from gridtui.worlds import World
from gridtui.worlds.spec import FLOORS


def tiles_to_come(frame: Frame, world: World) -> dict[int, str]:
    """By state, those that the world as it has been drawn since has and the frame's has not."""
    if frame.setup.world is world:
        return {}
    drawn = "".join(world.layouts[world.phase_at(frame.stage.since)].rows)
    tiles = enumerate(zip(frame.stage.letters, drawn, strict=True))
    return {state: new for state, (old, new) in tiles if new != old and new not in FLOORS}


def as_drawn(frame: Frame, timeline: Timeline) -> Frame:
    """The moment, on the map and with the policy as they have been drawn since."""
    world, policy = timeline.latest_world, timeline.latest_policy
    if frame.setup.world is world and frame.setup.policy == policy:
        return frame
    stage, setup = world.stage_at(frame.stage.since), frame.setup._replace(world=world)
    if not policy:
        return replace(frame, setup=setup, stage=stage)
    known = replace(frame.known, policy=even_policy(moves_of(policy, stage, setup.gamma)))
    return replace(frame, setup=setup.with_policy(policy), stage=stage, known=known)
