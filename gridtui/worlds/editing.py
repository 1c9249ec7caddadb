"""Edits to a world, and saving the result."""

import re
from pathlib import Path

from msgspec.structs import replace

from gridtui.errors import InputError
from gridtui.files import replacing
from gridtui.worlds.layout import Cell, Layout, format_layout
from gridtui.worlds.spec import FLOOR, MAX_WIND, START, Spec
from gridtui.worlds.stage import Stage
from gridtui.worlds.world import World


def paint(world: World, stage: Stage, cell: Cell, letter: str) -> World:
    """Put a tile on a cell. The same tile again clears it, and the start moves."""
    layout, present = stage.layout, stage.letters[stage.state(cell)]
    has_start = world.spec.start == "marked"
    if present == START and has_start:
        raise InputError("The start is here. Put it somewhere else first, with s.")
    if letter == START:
        if not has_start:
            raise InputError("This world starts anywhere, so it has no start to move.")
        layout = layout.with_tile(divmod(int(stage.starts[0]), stage.width), FLOOR)
    return _with_layout(
        world, stage, layout.with_tile(cell, FLOOR if present == letter else letter)
    )


def toggle_thin_wall(world: World, stage: Stage, cell: Cell, down: int, right: int) -> World:
    """Add or remove the thin wall on one side of a cell."""
    if not (0 <= cell[0] + down < stage.height and 0 <= cell[1] + right < stage.width):
        raise InputError("That side is the edge of the world.")
    owner = {(cell[0] + min(down, 0), cell[1] + min(right, 0))}
    layout = stage.layout._replace(thin=True)
    if right:
        return _with_layout(world, stage, layout._replace(walls_east=layout.walls_east ^ owner))
    return _with_layout(world, stage, layout._replace(walls_south=layout.walls_south ^ owner))


def change_wind(world: World, stage: Stage, column: int, by: int) -> World:
    wind = tuple(lift + by * (index == column) for index, lift in enumerate(stage.wind))
    if abs(wind[column]) > MAX_WIND:
        raise InputError(f"Wind goes from −{MAX_WIND} to {MAX_WIND}.")
    return _with_spec(world, replace(world.spec, wind=wind if any(wind) else None))


def _with_layout(world: World, stage: Stage, layout: Layout) -> World:
    text, spec = format_layout(layout), world.spec
    if stage.since == 0:
        return _with_spec(world, replace(spec, map=text))
    changes = tuple(replace(c, map=text) if c.step == stage.since else c for c in spec.changes)
    return _with_spec(world, replace(spec, changes=changes))


def _with_spec(world: World, spec: Spec) -> World:
    return World(world.name, spec, world.source)


def save_world(world: World, path: Path) -> None:
    """Write a world file. The comments and other keys of the file it came from are kept."""
    import tomlkit

    world.check_finishable()
    document = tomlkit.parse(world.source)
    keys = {key.lower(): key for key in document}
    spec = world.spec
    document[keys.get("title", "title")] = spec.title
    document[keys.get("map", "map")] = tomlkit.string(spec.map, multiline=True)
    if spec.wind:
        document[keys.get("wind", "wind")] = list(spec.wind)
    else:
        document.pop(keys.get("wind", "wind"), None)
    if spec.changes:
        document[keys["changes"]] = [
            {"step": change.step, "map": tomlkit.string(change.map, multiline=True)}
            for change in spec.changes
        ]
    # TOML drops a line break after the opening quotes, and the map's rows then line up.
    text = re.sub(r'(?im)^(\s*map = """)(?!\n)', "\\1\n", tomlkit.dumps(document))
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
