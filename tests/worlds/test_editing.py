from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridtui import catalog
from gridtui.errors import InputError
from gridtui.files import replacing
from gridtui.worlds import editing, load_world, parse_world

EDITS = st.tuples(st.sampled_from([*"#.SGHC", "wind", "thin"]), st.integers(0, 999), st.booleans())


@settings(max_examples=150)
@given(st.sampled_from([*catalog.WORLDS, "bare"]), st.lists(EDITS, max_size=6))
def test_what_is_saved_loads_back_equal(tmp_path_factory, name, edits):
    world = parse_world("S..\n..G", name) if name == "bare" else load_world(name)
    for tool, place, flip in edits:
        stage = world.stages[-flip]
        cell = divmod(place % len(stage.letters), stage.width)
        with suppress(InputError):
            if tool == "wind":
                edited = editing.change_wind(world, stage, cell[1], 1 if flip else -1)
            elif tool == "thin":
                edited = editing.toggle_thin_wall(world, stage, cell, flip, 1 - flip)
            else:
                edited = editing.paint(world, stage, cell, tool)
            edited.check_finishable()
            world = edited
    path = tmp_path_factory.mktemp("saved") / "world.toml"
    editing.save_world(world, path)
    loaded = load_world(path)
    assert loaded.spec == world.spec
    assert [stage.layout for stage in loaded.stages] == [stage.layout for stage in world.stages]


def test_saving_keeps_comments(folder):
    editing.save_world(load_world("windy"), folder / "w.toml")
    assert "# Sutton & Barto, Example 6.5." in (folder / "w.toml").read_text("utf-8")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(folder):
    path = folder / "kept.toml"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [("kept.toml", "old")]
