import pyte
from hypothesis import given
from hypothesis import strategies as st

from gridtui.draw.canvas import Canvas
from gridtui.draw.palette import Ink, Palette
from gridtui.tui.terminal.link import QUESTION, Link
from gridtui.tui.terminal.wire import Wire

COLOURS = st.sampled_from([None, "red", "blue"])
INKS = st.builds(Ink, COLOURS, COLOURS, st.booleans(), st.booleans(), st.booleans())
WRITES = st.tuples(st.integers(0, 19), st.integers(0, 2), st.text("ab →", max_size=8), INKS)


@given(st.lists(st.lists(WRITES, max_size=6), min_size=1, max_size=5))
def test_the_terminal_ends_up_showing_each_canvas(frames):
    wire, screen = Wire(), pyte.Screen(20, 3)
    stream = pyte.Stream(screen)
    for writes in frames:
        canvas = Canvas(20, 3, Palette())
        for write in writes:
            canvas.put(*write)
        stream.feed(wire.update(canvas))
        for y in range(3):
            for x, (char, ink) in enumerate(zip(canvas.chars[y], canvas.inks[y], strict=True)):
                seen = screen.buffer[y][x]
                assert (seen.data, seen.bg) == (char, ink.bg or "default")
                assert (seen.underscore, seen.reverse) == (ink.underline, ink.reverse)
                assert char == " " or (seen.fg, seen.bold) == (ink.fg or "default", ink.bold)
        assert wire.update(canvas) == ""


def simulate(round_trip, frame_seconds):
    """Ten seconds of offering 30 frames a second. Returns frames a second, and the worst lag."""
    now, busy_until, replies, lags = 0.0, 0.0, [round_trip], []
    link = Link(lambda: now)
    link.question()
    for tick in range(10_000):
        now = tick / 1000
        while replies and replies[0] <= now:
            replies.pop(0)
            link.hear_reply()
        if tick % 33 == 0 and link.has_room:
            busy_until = max(busy_until, now) + frame_seconds
            replies += [busy_until + round_trip] * (link.question() == QUESTION)
            lags += [busy_until - now] * (now > 3)
    return len(lags) / 7, max(lags)


def test_a_narrow_link_never_has_a_queue():
    assert simulate(round_trip=0.02, frame_seconds=0.4)[1] < 0.81


def test_delay_alone_does_not_cap_the_frame_rate():
    assert simulate(round_trip=0.2, frame_seconds=0.001)[0] > 28
