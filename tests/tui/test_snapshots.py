"""The main screens, to the character and the colour. `make snapshots` writes them anew."""

import pytest

from tests.support.screen import in_event_loop, viewing
from tests.support.snapshots import TextFile, with_colours

LEARNED = {"episode": 185}
LARGE_GALLERY = {"first_screen": "gallery", "size": (160, 48)}

# For each: the world and its learners, the keys to press, and the rest of the request.
SCREENS = {
    "first-frame": ("windy", "", {}),
    "learned": ("windy", "n n n n n n", LEARNED),
    "large": ("windy", "n n n", {**LEARNED, "size": (160, 48)}),
    "smallest": ("windy", "n n n", {**LEARNED, "size": (60, 20)}),
    "light": ("windy", "n n n", {**LEARNED, "theme": "light"}),
    "sixteen-colours": ("windy", "n n n", {**LEARNED, "colours": "16"}),
    "ascii": ("windy", "n n n", {**LEARNED, "colours": "none", "ascii": True}),
    "values": ("cliff", "v n", {"episode": 100}),
    "actions": ("maze", "v v n n", {"episode": 20}),
    "visits": ("windy-king", "v v v c c", {"episode": 50}),
    "error": ("four-by-three", "v v v v c c c", {"episode": 200}),
    "optimal": ("cliff", "up up right v v v v v", {"episode": 100}),
    "inspecting-ice": ("frozen-lake", "n up down", {"episode": 200}),
    "monte-carlo": ("windy mc", "e", {"episode": 300}),
    "traces": ("four-rooms sarsa-lambda", "e", {"episode": 5}),
    "dyna": ("dyna-maze dyna-q", "e", {"episode": 3}),
    "planner": ("corners policy-iteration", "v n n n", {}),
    "full-chart": ("cliff", "f", {"episode": 100}),
    "race": ("cliff sarsa q-learning", "n n n", {"first_screen": "race", "episode": 400}),
    "prediction": ("random-walk", "n n", {"episode": 12}),
    "turning": ("book-grid td", "u enter right enter enter", {"episode": 30}),
    "knobs": ("bridge", "s down left left left left", {}),
    "settings": ("windy", "s down right", {"episode": 30}),
    "driving": ("windy-king", "d 9 right", {}),
    "editing": ("dyna-maze", "x right down down number_sign", {"episode": 5}),
    "before-an-edit": ("windy", "n n n x right right number_sign x b", {}),
    "question": ("windy", "x right number_sign q", {}),
    "gallery": ("windy", "down", {"first_screen": "gallery"}),
    "lesson": ("windy", "down down down enter" + " pagedown" * 8, {"first_screen": "gallery"}),
    "lesson-large": ("windy", "down enter pagedown pagedown pagedown 9 enter", LARGE_GALLERY),
    "kept-scenes": ("cliff", "n k h i enter L", {"episode": 100}),
    "learners": ("windy", "a down", {}),
    "glossary": ("windy", "h", {}),
    "prompt": ("windy", "g 1 2", {"episode": 30}),
    "help": ("windy", "question_mark", {}),
}


@pytest.mark.parametrize("name", SCREENS)
@in_event_loop
async def test_screen(folder, snapshot, name):
    what, keys, request = SCREENS[name]
    async with viewing(*what.split(), **request) as viewer:
        await viewer.press(*keys.split())
        assert with_colours(viewer.app.paint()) == snapshot(extension_class=TextFile)
