"""Takes a lesson's runs to a scene's moment, by the ways that a user's keys would."""

from collections.abc import Callable, Iterator, Sequence

from gridtui.errors import InputError
from gridtui.lessons.edits import edit_for
from gridtui.lessons.scenes import PlannedChange
from gridtui.lessons.spec import MOST_STEPS
from gridtui.timeline import Follow, Frame, Intervention, Steer, Timeline, Tune
from gridtui.timeline.timeline import Journey

Busy = Callable[[], None]  # is called now and then, while work goes on


def go_to(lane: Timeline, journey: Journey, busy: Busy) -> None:
    for _ in journey:
        busy()
        if lane.reached.step > MOST_STEPS:
            raise InputError(f"that takes over {MOST_STEPS:,} steps; name an earlier episode")


def go_together(
    lanes: Sequence[Timeline],
    busy: Busy,
    step: int | None = None,
    episode: int | None = None,
    episode_end: int | None = None,
    is_opening: bool = False,
) -> list[Frame]:
    """Episodes are the first lane's. With no moment, the others join it where it stands."""
    first = lanes[0]
    if step is not None:
        go_to(first, first.to_moment(step, is_opening), busy)
    elif episode is not None:
        go_to(first, first.to_episode_start(episode), busy)
    elif episode_end is not None:
        go_to(first, first.to_episode_end(episode_end), busy)
    for lane in lanes[1:]:
        go_to(
            lane,
            lane.to_moment_of(first.frame) if step is None else lane.to_moment(step, is_opening),
            busy,
        )

    frames, kind = [lane.frame for lane in lanes], first.frame.kind
    if (reached := max(frame.step for frame in frames)) < (step or 0):
        raise InputError(
            f"there is no {kind.step_name} {step:,}, as the run stops after {reached:,}"
        )
    finished = first.reached.episodes
    if finished + kind.first_episode < (episode or 0) or finished < (episode_end or 0):
        wanted = f"{kind.episode_name} {episode or episode_end:,}"
        raise InputError(f"there is no {wanted}, as the run stops after {finished:,}")
    return frames


def make_change(lane: Timeline, change: PlannedChange, busy: Busy) -> None:
    go_together([lane], busy, change.keys.step, change.keys.episode)
    if len(lane.frame.past.script) < len(lane.script):
        raise InputError(
            f"this run has been changed at step {lane.script[-1].step:,}, which is later; "
            "put its changes in order, or begin another run under [runs]"
        )
    for intervention in _interventions(change, lane):
        try:
            lane.intervene(intervention)
        except InputError:
            frame = lane.frame
            why = "has stopped" if frame.position.settled else "is not offered that move"
            raise InputError(
                f"at step {frame.step:,} the agent {why}, in {frame.stage.name(frame.agent)}; "
                "drive it another way"
            ) from None
        busy()


def _interventions(change: PlannedChange, lane: Timeline) -> Iterator[Intervention]:
    keys, (settings, rules, policy), driven = change
    if edit := edit_for(keys, rules, lane.latest_world):
        yield edit
    yield from (Tune(name, value) for name, value in settings.items())
    if policy:
        yield Follow(policy)
    yield from map(Steer, driven)
