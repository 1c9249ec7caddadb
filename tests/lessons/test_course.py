"""What the built-in lessons say is true of their runs, and what they suggest can be done."""

import re
import tomllib

import numpy as np
import pytest

import gridtui
from gridtui import catalog
from gridtui.draw.canvas import Surface
from gridtui.draw.palette import palette_for
from gridtui.draw.slide import STEADY_ROWS, caption_lines
from gridtui.draw.standing import means_of_late
from gridtui.draw.state import Exact
from gridtui.learners.parts.choosing import EXPLORING
from gridtui.lessons.captions import in_words
from gridtui.timeline.timeline import finish
from gridtui.tui.allowance import KIOSK
from tests.support.lessons import built_in_lesson, caption_on, taking
from tests.support.runs import DOWN, RIGHT, UP
from tests.support.screen import in_event_loop


class Course:
    """A lesson's scenes, by their numbers."""

    def __init__(self, name):
        self.shot = lambda number: built_in_lesson(name).shot(number - 1)
        self.answers = [
            in_words(quiz.answer, quiz.stage)
            for number in range(len(built_in_lesson(name).lesson.scenes))
            if (quiz := self.shot(number + 1).quiz)
        ]

    def frame(self, number, lane=0):
        return self.shot(number).frames[lane]

    def ends(self, number):
        """The tile on which each episode ended, up to that scene."""
        run, letters = self.shot(number).timelines[0].branch(self.frame(number)), ""
        for episode in range(1, self.frame(number).position.episodes + 1):
            finish(run.to_episode_end(episode))
            letters += run.frame.stage.letters[run.frame.agent]
        return letters


def cell(frame, state):
    return divmod(int(state), frame.stage.width)


def is_shortest(frame):
    return frame.judgement.steps == Exact.of(frame).of_task.expected_steps


def path_rows(frame):
    return [cell(frame, state)[0] for state in frame.path.states]


def path_end(frame):
    return frame.stage.letters[frame.path.states[-1]]


def test_first_steps():
    course = Course("first-steps")
    assert course.answers == ["5", "−11", "↓"]
    assert course.ends(4) == "GH" and course.frame(3).step == 6
    assert course.ends(5) == "H" and course.ends(6) == "HHHG"
    assert is_shortest(course.frame(7))
    assert course.frame(8).last_episode == course.frame(3).last_episode


def test_values():
    course = Course("values")
    assert course.answers == ["10", "9", "7.29", "↑"]
    assert course.frame(2).known.values[9] == 10
    settled = course.frame(5)
    assert settled.known.values[10] == pytest.approx(10 * 0.9**5)
    assert np.array_equal(course.frame(7).known.values, settled.known.values)
    assert is_shortest(course.frame(7))


def test_prediction():
    course = Course("prediction")
    assert course.answers == ["0.5", "0.5", "0.25"]
    assert not course.frame(3).known.values.any() and not course.frame(3).position.rewarded
    assert np.flatnonzero(course.frame(5).known.values).tolist() == [5]
    assert course.frame(5).agent == 4 and course.frame(6).account.taken.move.reward == 0

    truth = np.arange(1, 6) / 6
    rough, fine = (course.frame(number).known.values[1:6] for number in (7, 8))
    assert rough[0] < rough[2] < rough[4] and course.frame(7).options["alpha"] == 0.5
    assert 2 * np.linalg.norm(fine - truth) < np.linalg.norm(rough - truth)


def test_windy():
    course = Course("windy")
    assert course.answers == ["(2,4)", "−0.5", "→", "−4.624"]
    asked = course.shot(6).quiz.frames[0]
    guesses = asked.known.table[asked.agent]
    assert (guesses < 0).all() and guesses.argmax() == RIGHT
    update = course.frame(7).last_updates[0]
    assert update.new < update.old and course.frame(7).step == course.frame(6).step + 1
    learned = course.frame(8)
    assert is_shortest(learned) and min(path_rows(learned)) == 0
    assert cell(learned, learned.path.states[-2])[1] > 7
    assert learned.past.first.step == course.frame(5).step


def test_cliff():
    course = Course("cliff")
    assert course.answers == ["Sarsa", "−27.98", "Q-learning"]
    sarsa, q_learning = course.shot(2).frames
    assert is_shortest(q_learning) and min(path_rows(q_learning)) == 2
    assert min(path_rows(sarsa)) == 0

    fall = course.frame(4).account
    assert (fall.taken.move[:3], fall.reason) == ((27, DOWN, -100), EXPLORING)
    assert course.frame(5).known.table[27, DOWN] < -100 and course.frame(5).step == 10239
    assert course.frame(5).last_updates[0].terms["future"] == course.frame(5).known.table[27].max()
    young = course.frame(6).account
    assert (young.taken.move.next_action, young.next_reason) == (DOWN, EXPLORING)
    assert cell(sarsa, young.taken.move.state)[0] == 2 and min(path_rows(course.frame(9))) == 1
    assert course.frame(7).known.values[25] == pytest.approx(-11) and sarsa.known.values[25] < -15

    careful, bold = course.shot(8).frames
    assert min(path_rows(careful)) == 0 and means_of_late(bold) == (13, -13)


def test_exploring():
    course = Course("exploring")
    assert course.answers == ["0", "→ or ↓", "Curious"]
    assert course.ends(2) == "NNN" and path_end(course.frame(2)) == path_end(course.frame(3)) == "N"
    assert course.ends(4) == "N" * 9 + "G"
    assert path_end(course.frame(5)) == path_end(course.frame(6, 2)) == "G"
    assert Exact.of(course.frame(5)).answer.optimal[6].tolist() == [False, True, True, False]
    optimist = course.frame(7)
    assert is_shortest(optimist) and path_end(optimist) == "G"
    assert path_end(course.frame(8)) == "N"


def test_traces():
    course = Course("traces")
    assert course.answers == ["1", "9", "3.6", "Sarsa(λ)"]
    assert np.array_equal(course.frame(2).visits, course.frame(4).visits)
    credit = course.frame(4).known.values[list(course.frame(4).path.states[:-1])]
    assert credit == pytest.approx(0.5 * 10 * 0.72 ** np.arange(8, -1, -1))
    assert course.frame(4).trail[1] == 5


def test_planning():
    course = Course("planning")
    assert course.answers[::2] == ["0.9025", "Replays"]
    assert course.frame(1).known.learned.sum() == 1
    plain = course.shot(1).timelines[0].branch(course.frame(1))
    finish(plain.to_episode_end(2))
    assert plain.frame.known.learned.sum() == 2 and int(course.answers[1]) > 10
    imagined = course.frame(4).account.worked_update(course.frame(4), 35).changed
    assert imagined[:2] == (35, UP) and cell(course.frame(4), course.frame(4).agent)[1] < 4


def test_bias():
    course = Course("bias")
    assert course.answers == ["−1.354", "9.311", "−4.311"]
    noisy, exact = course.frame(3), Exact.of(course.frame(3)).answer
    errors = noisy.known.table[7] - exact.q[7]
    assert errors.min() < -1 < 1 < errors.max() and exact.q[noisy.stage.moves].max() == 5
    assert course.frame(4).agent == 7
    hopeful, gloomy = course.shot(7).frames
    assert gloomy.known.values[6] < exact.values[6] < 5 < hopeful.known.values[6]
    assert means_of_late(hopeful)[0] > 2 * means_of_late(gloomy)[0]
    assert means_of_late(hopeful)[1] < means_of_late(gloomy)[1]


@pytest.mark.parametrize(
    ("name", "number", "winner"),
    [("cliff", 3, 0), ("exploring", 6, 1), ("traces", 6, 1), ("planning", 6, 1), ("bias", 7, 1)],
)
def test_the_winner_of_a_race_wins_on_most_seeds(name, number, winner):
    shot, scores = Course(name).shot(number), []
    for setup in (lane.setup for lane in shot.timelines):
        options = {**setup.options, "steps": shot.step, "runs": 7}
        results = gridtui.train(setup.world, setup.algorithm.name, **options)
        by_run = zip(results.discounted, results.episodes_run, strict=True)
        of_late = (returns[episodes // 2 : episodes].mean() for returns, episodes in by_run)
        scores.append(results.episodes_run if setup.task.score == "steps" else list(of_late))
    assert (np.argmax(scores, axis=0) == winner).sum() >= 5


@pytest.mark.parametrize("name", catalog.LESSONS)
def test_a_lesson_asks_names_the_book_and_types_no_number(name):
    lesson = built_in_lesson(name).lesson
    assert 6 <= len(lesson.scenes) <= 12 and sum(bool(one.question) for one in lesson.scenes) >= 3
    last = lesson.scenes[-1].keys
    assert last.is_to_try and lesson.book.lower() in " ".join(last.caption.split())
    for scene in tomllib.loads(catalog.lesson_file(name).read_text("utf-8"))["scenes"][:-1]:
        words = f"{scene['caption']} {scene.get('answer', '')}"
        assert not re.search(r"\d", re.sub(r"\{.*?\}|\(\d,\d\)", "", words))


@pytest.mark.parametrize("name", catalog.LESSONS)
@in_event_loop
async def test_a_lesson_fits_80_by_24_in_ascii_for_a_visitor_with_a_clicker(name):
    rehearsal, seen = built_in_lesson(name), []
    async with taking(rehearsal, ascii=True, colours="none", allowance=KIOSK) as viewer:
        while True:
            canvas, screen = viewer.app.paint(), viewer.app.top
            surface = Surface(80, 24, palette_for("256", "dark", False))
            assert len(caption_lines(screen.view_state().slide, surface)) == STEADY_ROWS
            assert str(canvas).isascii() and not canvas.is_cropped
            assert " ?" not in caption_on(viewer) and caption_on(viewer)[-1] in ".?_)"
            seen.append(int(re.search(r"Scene (\d+) of", viewer.text)[1]))
            if not screen.lesson.has_more:
                break
            await viewer.press("pagedown")
    assert sorted(set(seen)) == list(range(1, len(rehearsal.lesson.scenes) + 1))


def values_at(frame):
    return frame.known.values[frame.stage.active]


TRIES = {  # the keys, the steps that it then plays, and what is to be seen
    "first-steps": (
        "d" + " down right right right right up" * 4,
        0,
        lambda frame: frame.greedy[[9, 8, 7, 6]].argmax(axis=1).tolist() == [UP, *[RIGHT] * 3],
    ),
    "values": ("x up up right right number_sign", 60, lambda frame: frame.known.values[10] < 0.1),
    "prediction": ("s down right", 10, lambda frame: frame.options["alpha"] > 0.02),
    "windy": ("n n d up", 0, lambda frame: frame.was_driven),
    "cliff": ("s 0.3", 2000, lambda frame: frame.greedy[[12, 13, 14, 15], UP].sum() >= 2),
    "exploring": ("s 0.5", 600, lambda frame: path_end(frame) == "G"),
    "traces": ("s" + " down" * 5 + " 0.0", 5, lambda frame: len(frame.aside.glow) <= 1),
    "planning": ("x right down number_sign", 80, lambda frame: frame.path.ending == "goal"),
    "bias": ("s down 0.02", 15_000, lambda frame: values_at(frame).max() < 6),
}


@pytest.mark.parametrize("name", catalog.LESSONS)
@in_event_loop
async def test_what_a_lesson_ends_with_can_be_tried_and_shows_within_20_seconds(name):
    keys, steps, is_seen = TRIES[name]
    async with taking(built_in_lesson(name), allowance=KIOSK) as viewer:
        await viewer.press("end")
        for key in keys.split():
            await (viewer.type(key) if key[0].isdigit() else viewer.press(key))
        assert "Try it" in viewer.text and "optimal" not in viewer.text
        await viewer.press("space")
        player = viewer.session.player
        assert player.playing and steps <= 20 * max(player.speed, 3)
        player.step_by(steps)
        player.finish_jumps()
        assert is_seen(viewer.frame)
