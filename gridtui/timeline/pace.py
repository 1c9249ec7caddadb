"""How fast to play, for a viewer who has not said. The pace never affects what is learned."""

from gridtui.timeline.frame import Frame

STROLL = 8  # steps a second at which single moves can be followed
SEARCHING = 450
FASTEST = 20_000
LEARNING_SHARE = 0.4  # of a run's usual episodes, which are all hurried through
SHOWN, OUT_OF = 5, 25  # episodes, after that
PREDICTING_SECONDS = 20
LONG_WALK = 40  # steps
OPENING_PAGES = (16, 40, 64)  # the steps at which the narrator turns from the task and each rule


def learning_pace(frame: Frame) -> float:
    """Slow to begin with, faster and faster while it learns, then slow to show the result."""
    position = frame.position
    hurry, trained = quickening_pace(position.step), position.episodes / frame.setup.episodes
    if position.step < OPENING_PAGES[-1] or trained < LEARNING_SHARE:
        return hurry
    if trained < 1 and not (position.episodes % OUT_OF < SHOWN and _has_a_path_to_show(frame)):
        last_steps = frame.last_episode.steps if frame.last_episode else 0
        return min(hurry, max(10 * last_steps, 4 * STROLL))
    return _stroll(frame)


def predicting_pace(frame: Frame) -> float:
    """There is no path to stop for, so the usual episodes are spread over a while."""
    position, usual = frame.position, frame.setup.episodes
    if position.episodes >= usual:
        return _stroll(frame)
    steps_to_expect = usual * position.step / (position.episodes + 1)
    return min(
        quickening_pace(position.step), max(steps_to_expect / PREDICTING_SECONDS, 4 * STROLL)
    )


def quickening_pace(step: int) -> float:
    if step < OPENING_PAGES[-1]:  # time to read
        return STROLL / 2 if step < OPENING_PAGES[0] else STROLL
    # Quickly through the first blind wandering; then each stage of learning lasts a few seconds.
    return min(max(min(step, SEARCHING), step / 3), FASTEST)


def _stroll(frame: Frame) -> float:
    walked = frame.position.step - frame.position.began
    return STROLL if walked < LONG_WALK else min(walked, quickening_pace(frame.step))


def _has_a_path_to_show(frame: Frame) -> bool:
    return frame.path.ending == "goal" or not frame.stage.ends.any()


def sweeping_pace(frame: Frame) -> float:
    return min(max(frame.step / 4, 2), 500)
