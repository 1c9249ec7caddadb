"""Takes a lesson's runs to a scene's moment, by the ways that a user's keys would."""

from collections.abc import Iterator, Sequence

from gridtui.errors import InputError
from gridtui.lessons.edits import edit_for
from gridtui.lessons.scenes import PlannedChange
from gridtui.lessons.spec import most_steps
from gridtui.timeline import Follow, Intervention, Steer, Timeline, Tune
from gridtui.timeline.timeline import Journey


def go_together(
    lanes: Sequence[Timeline], step: int | None, episode: int | None, episode_end: int | None = None
) -> Journey:
    """Episodes are the first lane's. With no moment, the others join it where it stands."""
    first, kind = lanes[0], lanes[0].frame.kind
    if step is not None:
        for lane in lanes:
            _check_the_limit(lane, step)
            yield from lane.to_moment(step, is_opening=False)
        if (last := max(lane.frame.step for lane in lanes)) < step:
            raise InputError(f"there is no {kind.step_name} {step:,}: the run stops after {last:,}")
        return

    if episode is not None:
        yield from _within_the_limit(first, first.to_episode_start(episode))
    elif episode_end is not None:
        yield from _within_the_limit(first, first.to_episode_end(episode_end))
    finished = first.reached.episodes
    if finished + kind.first_episode < (episode or 0) or finished < (episode_end or 0):
        wanted = f"{kind.episode_name} {episode or episode_end:,}"
        raise InputError(f"there is no {wanted}: the run stops after {finished:,}")
    for lane in lanes[1:]:
        _check_the_limit(lane, first.frame.step)
        yield from lane.to_moment_of(first.frame)


def _within_the_limit(lane: Timeline, journey: Journey) -> Journey:
    for _ in journey:
        _check_the_limit(lane, lane.reached.step)
        yield


def _check_the_limit(lane: Timeline, step: int) -> None:
    if step > (most := most_steps(lane.frame.options)):
        raise InputError(f"this run may go up to step {most:,}; name an earlier moment")


def make_change(lane: Timeline, change: PlannedChange) -> Journey:
    yield from go_together([lane], change.keys.step, change.keys.episode)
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
        yield


def _interventions(change: PlannedChange, lane: Timeline) -> Iterator[Intervention]:
    keys, (settings, rules, policy), driven = change
    if edit := edit_for(keys, rules, lane.latest_world):
        yield edit
    yield from (Tune(name, value) for name, value in settings.items())
    if policy:
        yield Follow(policy)
    yield from map(Steer, driven)
