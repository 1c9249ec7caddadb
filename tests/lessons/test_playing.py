"""Moving between scenes, answering questions, and taking over."""

import pytest

from gridtui.lessons.reading import load_lesson
from gridtui.lessons.rehearsal import Rehearsal
from gridtui.timeline import Steer
from gridtui.timeline.timeline import finish
from tests.support.lessons import built_in_lesson, caption_on, taking, written_lesson
from tests.support.runs import RIGHT, UP, timeline_of
from tests.support.screen import in_event_loop, viewing
from tests.support.terminal import Terminal

RACE = 'race = ["sarsa", "q-learning"]'


@in_event_loop
async def test_a_clicker_goes_through_questions_and_their_answers():
    rehearsal = written_lesson('caption = "One"', 'step = 1; caption = "Two?"; ask = "new"', "")
    async with taking(rehearsal) as viewer:
        seen = []
        for key in ("pageup", *["pagedown"] * 4, "pageup", "pageup"):
            await viewer.press(key)
            seen.append((viewer.app.top.lesson.index + 1, caption_on(viewer)[:22]))
    asked, answered = (2, "Two? Your answer (a nu"), (2, "Two? The answer is −0.")
    assert seen == [(1, "One"), asked, answered, (3, ""), (3, ""), asked, (1, "One")]


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
@pytest.mark.parametrize(
    ("top", "scene", "answer"),
    [
        ("windy", 'step = 3000; ask = "new"; view = "actions"', "−6.66"),
        ("windy", 'step = 3004; ask = "target"; inspect = "5,2"', "−4.62"),
        ("windy", 'step = 3000; ask = "to"', "(4,0)"),
        ("windy", 'step = 1339; ask = "steps"', "1,339"),
        ("book-grid", 'step = 2; ask = "new"; view = "values"', "0.72"),
        ("book-grid", 'ask = "true S"; view = "optimal"; chart = "cell"', "0.49"),
        ("corners", 'run = "value-iteration"; step = 4; ask = "true 0,3"; view = "values"', "−3"),
        ("random-walk", 'ask = "true E"; view = "true"', "0.83"),
        ("random-walk", 'run = "mc-prediction"; episode_end = 1; ask = "new"', "0.475"),
        ("cliff", f'{RACE}; step = 900; ask = "leader"', "earns more"),
    ],
)
@in_event_loop
async def test_an_answer_is_nowhere_on_screen_until_it_is_tried(top, scene, answer, size):
    rehearsal = written_lesson(f'{scene}; caption = "Well?"', top=f'world = "{top}"')
    async with taking(rehearsal, size=size) as viewer:
        assert answer not in viewer.text
        await viewer.press("pagedown")
        assert answer in viewer.text


@in_event_loop
async def test_a_question_on_a_move_hides_the_arrows_and_takes_an_arrow_key():
    async with taking(written_lesson('step = 3003; ask = "move"')) as viewer:
        assert not set("↑→↓←►▲▼◄") & {c for row in viewer.text.splitlines() for c in row[:53]}
        await viewer.press("right")
        assert caption_on(viewer).startswith("Right: →.") and "Chose →" in viewer.text


@pytest.mark.parametrize(
    ("scene", "typed", "verdict"),
    [
        ('step = 3000; ask = "new"', "-6.664", "Right"),
        ('step = 3000; ask = "new"', "−6,7", "Right"),
        ('step = 3000; ask = "new"', "-6.6", "You said −6.6. It is −6.664"),
        ('step = 3000; ask = "new"', "6.664", "You said"),
        ('step = 1; ask = "new"', "-1/2", "Right"),
        ('step = 1; ask = "new"', "-50%", "Right"),
        ('step = 1339; ask = "steps"', "1,339", "Right"),
        ('step = 1339; ask = "steps"', "1338", "You said"),
        ('step = 1; ask = "to"', "(4, 0)", "Right"),
        ('step = 1; ask = "to"', "0,4", "You said (0,4). It is (4,0)"),
    ],
)
def test_a_try_is_judged_as_a_teacher_would(scene, typed, verdict):
    quiz = written_lesson(scene).shot(0).quiz
    assert "".join(part.text for part in quiz.verdict(quiz.read_try(typed))).startswith(verdict)


@in_event_loop
async def test_a_try_that_is_no_number_can_be_mended():
    async with taking(written_lesson('step = 1; ask = "new"')) as viewer:
        await viewer.press("enter")
        assert "Have a guess" in viewer.text
        await viewer.type("-.5/")
        assert "is not a number" in viewer.text and "= ?" in viewer.text
        await viewer.press("backspace", "enter")
        assert caption_on(viewer).startswith("Right") and "= −0.5" in viewer.text


@in_event_loop
async def test_of_rough_choices_the_nearest_is_right():
    rehearsal = written_lesson('episode_end = 1; ask = "steps"; choices = [10, 100, 1000]')
    async with taking(rehearsal) as viewer:
        assert "c for about 1,000" in viewer.text
        await viewer.press("b")
        assert caption_on(viewer) == "You said about 100. It is 1,339."
        await viewer.press("pageup", "c")
        assert caption_on(viewer) == "Right: 1,339."


@in_event_loop
async def test_only_space_takes_over_from_a_question():
    async with taking(written_lesson('step = 3000; ask = "new"')) as viewer:
        await viewer.press("n", "v")
        assert "press space first" in viewer.text and "= ?" in viewer.text
        await viewer.press("space")
        assert "Step 2,999" in viewer.text and "paused" in viewer.text


@in_event_loop
async def test_a_scene_plays_up_to_its_moment_and_stops_there():
    rehearsal = written_lesson("step = 10", "step = 500; play = 2")
    async with taking(rehearsal, paused=False) as viewer:
        await viewer.press("pagedown")
        player = viewer.app.top.player
        assert player.playing and player.step == 10 and player.speed == 245
        while player.playing:
            player.tick(0.2)
        assert player.step == 500 and viewer.app.top.player is None
        assert "paused" in viewer.text and "Step 500" in viewer.text


@pytest.mark.parametrize("keys", ["n n v", "s right s b", "R 2 e", "d up up", "t n", "x enter"])
@pytest.mark.parametrize("scene", ["step = 200", f"{RACE}; step = 200"])
@in_event_loop
async def test_taking_over_leaves_the_lesson_as_it_was(scene, keys):
    rehearsal = written_lesson(f'{scene}; caption = "Here"', "step = 260")
    async with taking(rehearsal) as viewer:
        await viewer.press("pagedown")
        later = viewer.picture
        await viewer.press("pageup")
        before = viewer.picture
        await viewer.press("p", *keys.split())
        assert "Scene 1 of 2" in viewer.text and "Here" not in viewer.text
        await viewer.press("pageup", "y")  # to any question about an edit
        assert viewer.picture == before
        await viewer.press("g", "2", "6", "0", "escape", "pagedown")
        assert viewer.picture == later


@in_event_loop
async def test_a_run_taken_over_has_no_changes_from_later_scenes():
    rehearsal = written_lesson("step = 50", 'changes = [{step = 60, drive = "↑↑"}]; step = 90')
    plain = timeline_of("windy", "sarsa")
    finish(plain.to_step(90))
    async with taking(rehearsal) as viewer:
        await viewer.press(*"n" * 40)
        assert (viewer.frame.known.table == plain.frame.known.table).all()
        assert (rehearsal.shot(1).frames[0].known.table != plain.frame.known.table).any()


def test_a_branch_and_its_timeline_do_not_disturb_each_other():
    trunk = timeline_of("cliff", "sarsa")
    finish(trunk.to_step(1500))
    early = trunk.frame
    finish(trunk.to_step(3000))
    late, branch = trunk.frame, trunk.branch(early)
    for action in (UP, RIGHT):
        branch.intervene(Steer(action))
    finish(branch.to_step(3000))
    finish(trunk.to_step(0))
    finish(trunk.to_step(3000))
    assert trunk.frame.position == late.position != branch.frame.position
    assert [one.step for one in trunk.frame.past.milestones] == [
        one.step for one in late.past.milestones
    ]


@in_event_loop
async def test_pointing_marks_cells_and_terms_even_without_colour():
    rehearsal = written_lesson('step = 3000; point = ["1,1", "1,2", "future", "alpha"]')
    async with taking(rehearsal, colours="none") as viewer:
        assert "1×([−5.772])" in viewer.text and "[0.5]×" in viewer.text
        assert viewer.text.splitlines()[4].count("[") == viewer.text.splitlines()[4].count("]") == 1


@in_event_loop
async def test_the_gallery_leads_into_the_course_and_out_again():
    async with viewing(first_screen="gallery") as viewer:
        assert viewer.text.index("first-steps") < viewer.text.index("maze")
        await viewer.press("enter", "end", "enter")
        assert "Values" in viewer.text and "Scene 1 of" in viewer.text
        await viewer.press("w", *["down"] * 9, "enter")
        assert "Small maze" in viewer.text and "Scene" not in viewer.text


def test_later_scenes_are_made_ready_a_slice_at_a_time():
    rehearsal, slices = Rehearsal(load_lesson("windy")), 0
    while not rehearsal.is_done:
        rehearsal.work_ahead(1e-4)
        slices += 1
    assert slices > 20 and rehearsal.shot(7).step == built_in_lesson("windy").shot(7).step


def test_the_real_command_plays_a_lesson_for_a_visitor():
    with Terminal("lesson", "first-steps", "--kiosk") as terminal:
        terminal.wait_for("Scene 1 of 9")
        terminal.press("pagedown", "pagedown", "5", "enter")
        terminal.wait_for("Right: 5")
        terminal.press("n", "k", "K")
        terminal.wait_for("Step 7")
        terminal.press("pageup", "q")
        assert terminal.wait_for_exit() == 0 and terminal.is_restored()
