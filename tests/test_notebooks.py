"""What a notebook shows for the objects of the Python interface."""

import pickle
from xml.etree import ElementTree

import pytest

import gridtui


def words_in(thing):
    return " ".join(ElementTree.fromstring(thing._repr_svg_()).itertext())


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: gridtui.load_world("shortcut-maze"), "From step 3,000"),
        (lambda: gridtui.solve("windy"), "15 steps"),
        (lambda: gridtui.solve("random-walk", policy="random"), "0.833"),
        (lambda: gridtui.solve("corners", policy="random", sweeps=2), "−1.75"),
        (lambda: gridtui.train("maze", episodes=20), "Sarsa in Small maze"),
        (lambda: gridtui.compare("maze", "sarsa", alpha=[0.1, 0.5], runs=2), "Ranked by"),
    ],
)
def test_it_displays_itself_also_after_pickling_and_prints_nothing(capsys, make, says):
    assert says in words_in(pickle.loads(pickle.dumps(make())))
    assert capsys.readouterr() == ("", "")


def test_a_title_stays_text(folder):
    (folder / "a.toml").write_text('title = "<script>&[b]"\nmap = "SG"')
    assert "<script>&[b]" in words_in(gridtui.load_world("a.toml"))


def test_a_solution_is_still_a_tuple_of_six():
    values, *_, start_value, steps = solution = gridtui.solve("windy")
    assert (len(solution), values[3, 0], start_value, steps) == (6, -15, -15, 15)


def test_a_large_map_is_drawn_in_colours(folder):
    (folder / "a.txt").write_text("S" + "." * 149 + "\n" + "#" * 149 + "G")
    picture = gridtui.solve("a.txt")._repr_svg_()
    assert "too wide" not in picture and picture.count("<path") > 5
