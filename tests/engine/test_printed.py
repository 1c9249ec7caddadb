import pytest

from gridtui.engine.printed import LONGEST_LINE, MOST_LINES, Printed
from gridtui.timeline.timeline import finish
from tests.support.runs import mine, timeline_of

TALKING = """
import sys
print("loaded")

def learn(memory, settings, move, rng):
    print("step", move.step, file=sys.stderr if move.step % 2 else sys.stdout)
    assert move.step < 400

def state_values(memory):
    print("only looking")
    return memory.q[:, 0]
"""


@pytest.mark.parametrize(
    ("pieces", "lines"),
    [
        (["a", "b\n\nc"], ("ab", "", "c")),
        (["\x1b[3", "1mred\x1b[0m\x1b]0;title\x07\x1b[2J\x00\n"], ("red",)),
        (["\x1b]8;;link\x1b\\text\x1bc"], ("text",)),
        (["10%\r", "20%\r", "30%\r", "\n", "a\r\n"], ("30%", "a")),
        (["a\tb  [bold]é"], ("a       b  [bold]é",)),
    ],
)
def test_only_the_text_is_kept(pieces, lines):
    printed = Printed()
    for piece in pieces:
        printed.write(piece)
    assert printed.lines == lines


def test_what_is_kept_is_bounded():
    printed = Printed()
    printed.write("line\n" * 1000 + "x" * 100_000)
    assert (len(printed.lines), len(printed.lines[-1])) == (MOST_LINES, LONGEST_LINE)


def test_a_frame_has_what_was_printed_up_to_its_moment(folder, capsys):
    timeline = timeline_of("windy", mine(TALKING))
    for step in (300, 2, 250, 0):
        finish(timeline.to_step(step))
        every = ["loaded", *(f"step {n}" for n in range(1, step + 1))]
        assert timeline.frame.printed == tuple(every[-MOST_LINES:])
    assert capsys.readouterr() == ("loaded\n", "")


def test_what_was_printed_just_before_a_fault_is_not_lost(folder):
    timeline = timeline_of("windy", mine(TALKING))
    finish(timeline.to_step(500))
    assert timeline.fault and timeline.frame.printed[-1] == "step 400"
