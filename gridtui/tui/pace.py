"""How fast to play. The pace never affects what is learned."""

import math

from gridtui.timeline import Frame

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 2000, 5000, 20_000, 100_000, math.inf)
STROLL = 8  # steps a second at which single moves can be followed
FASTEST = 20_000


def automatic_speed(frame: Frame) -> float:
    """Slow to begin with, faster and faster while it learns, then slow to show the result."""
    position = frame.position
    if frame.is_planning:
        return min(max(position.step / 4, 2), 500)
    hurry = min(max(position.step / 2, STROLL / 2), FASTEST)
    trained = position.episodes / frame.setup.episodes
    if trained < 0.4:
        return hurry
    # Show two episodes in every 25; once it has trained for long enough, show them all.
    if trained < 1 and position.episodes % 25 >= 2:
        return min(hurry, max(10 * (frame.last_episode or (0, 0))[0], 4 * STROLL))
    walked = position.step - position.began
    return STROLL if walked < 40 else min(walked, hurry)


def next_speed(speed: float, by: int) -> float:
    if by > 0:
        return next((faster for faster in SPEEDS if faster > speed), SPEEDS[-1])
    return next((slower for slower in reversed(SPEEDS) if slower < speed), min(speed, SPEEDS[0]))
