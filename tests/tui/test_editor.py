import re

from gridtui.tui.allowance import KIOSK
from gridtui.worlds import load_world
from tests.support.runs import drawn
from tests.support.screen import in_event_loop, viewing

ROOM = drawn("S.G ...")
WALL_IN_THE_WAY = ("x", "right", "number_sign")


def best(viewer):
    return int(re.search(r"Best possible +(\d+)", viewer.text)[1])


@in_event_loop
async def test_the_learner_keeps_what_it_knew_and_the_exact_answer_follows():
    async with viewing(ROOM, episode=20) as viewer:
        known = viewer.frame.known.written
        await viewer.press(*WALL_IN_THE_WAY)
        assert (viewer.frame.known.written == known).all()
        assert best(viewer) == 4
        await viewer.press("u")
        assert best(viewer) == 2


@in_event_loop
async def test_the_other_learners_meet_the_edited_world():
    async with viewing(ROOM) as viewer:
        await viewer.press("2", "n", "1", *WALL_IN_THE_WAY, "x", "2")
        assert (viewer.frame.step, best(viewer)) == (1, 4)


@in_event_loop
async def test_saving_asks_before_overwriting(folder):
    (folder / "mine.toml").write_text("precious")
    async with viewing(ROOM) as viewer:
        await viewer.press(*WALL_IN_THE_WAY, "w")
        await viewer.type("mine.toml")
        assert "Overwrite it?" in viewer.text
        await viewer.press("n")
        assert (folder / "mine.toml").read_text() == "precious"
        await viewer.press("w")
        await viewer.type("mine.toml")
        await viewer.press("y")
        assert load_world("mine.toml").drawing == viewer.session.world.drawing
        assert not viewer.session.has_unsaved_edits


@in_event_loop
async def test_what_cannot_be_saved_is_refused_in_place(folder):
    async with viewing(ROOM) as viewer:
        await viewer.press(*WALL_IN_THE_WAY, "w")
        await viewer.type("missing/mine.toml")
        assert "cannot be written" in viewer.text
        await viewer.press("escape", "down", "number_sign", "w")
        assert "Not saved: the goal cannot be reached" in viewer.text
    assert not list(folder.iterdir())


@in_event_loop
async def test_leaving_asks_about_unsaved_edits():
    async with viewing(ROOM) as viewer:
        await viewer.press(*WALL_IN_THE_WAY, "x", "q")
        assert "Quit and lose your unsaved edits?" in viewer.text
        await viewer.press("n", "w", "enter")
        assert "lose your unsaved edits?" in viewer.text


@in_event_loop
async def test_a_kiosk_offers_no_saving():
    async with viewing(allowance=KIOSK) as viewer:
        await viewer.press(*WALL_IN_THE_WAY, "w", "ctrl+s", "ctrl+p")
        assert "editing" in viewer.text
        assert not re.search("write|Save", viewer.text)


@in_event_loop
async def test_a_name_typed_after_a_refusal_to_save_edits_nothing(folder):
    async with viewing(ROOM) as viewer:
        await viewer.press(*WALL_IN_THE_WAY, "down", "number_sign")
        drawing = viewer.session.world.drawing
        await viewer.press("w", *"hill", "enter")
        assert viewer.session.world.drawing == drawing
        assert "Not saved" not in viewer.text


@in_event_loop
async def test_saving_tells_of_changes_made_to_the_file_meanwhile(folder):
    (folder / "w.toml").write_text('map = "S.G."')
    async with viewing("w.toml") as viewer:
        (folder / "w.toml").write_text('map = "S.G." # a new thought')
        await viewer.press("x", *["right"] * 3, "h", "w", "enter")
        assert "was changed by another program" in viewer.text
        await viewer.press("y", "h", "w", "enter")
        assert "w.toml exists" in viewer.text


@in_event_loop
async def test_an_agent_that_is_walled_over_is_said_to_be_back_at_the_start():
    async with viewing(ROOM) as viewer:
        await viewer.press("d", "down", "d", "x", "number_sign", "x", "escape")
        assert "the agent is back at the start" in viewer.text
