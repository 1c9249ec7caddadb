"""From a name or a file to a `World`, or else to the options that would make it one."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from gridtui import catalog
from gridtui.errors import InputError, nearest
from gridtui.files import read_text
from gridtui.settings import OptionValues, brief
from gridtui.worlds.guessing import guess_legends
from gridtui.worlds.layout import Layout
from gridtui.worlds.legend import check_legend
from gridtui.worlds.map_text import UnclearMap, read_map
from gridtui.worlds.options import NO_OPTIONS, MapOptions
from gridtui.worlds.spec import FLOOR, FLOORS, GOAL, START, WALL, Spec, Tile, overridden, tiles_of
from gridtui.worlds.world import Origin, World
from gridtui.worlds.world_file import is_a_lesson, is_toml, read_keys, to_spec

LIKE_THE_LAKE = (
    "This map has F tiles, as Gymnasium's frozen lake does. "
    "For that lake's rules, add --like frozen-lake."
)


class NeedsOptions(InputError):
    """A map that would open with some more options. Each interface words them its own way."""

    def __init__(self, cause: str, name: str, options: MapOptions) -> None:
        super().__init__(cause, name, options)
        self.cause, self.name, self.options = cause, name, options

    def __str__(self) -> str:
        options = ", ".join(f"{key}={value!r}" for key, value in self.options.as_text().items())
        return f"{self.cause}. As a guess, try: gridtui.load_world({self.name!r}, {options})"


class _Unmarked(InputError):
    """The map has no start, or no goal."""


def load_world(name: str | os.PathLike[str], options: MapOptions = NO_OPTIONS) -> World:
    """A built-in world by its name, or a world file by its path."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"a world is a built-in name or a file's path, not {type(name).__name__}")
    name = os.fspath(name)
    is_file = os.path.lexists(name)
    if name in catalog.WORLDS or (name.lower() in catalog.WORLDS and not is_file):
        return parse_world(read_text(catalog.source_file(name.lower())), name.lower(), options)
    if not is_file:
        fix = nearest(name, catalog.WORLDS, "check the path, or see gridtui list")
        raise InputError(f"{name}: there is no such world or file; {fix}")
    return parse_world(read_text(Path(name)), name, options)


def parse_world(text: str, name: str, options: MapOptions = NO_OPTIONS) -> World:
    """A world from TOML, or from a bare map."""
    if is_a_lesson(text):
        raise InputError(f"{name}: this is a lesson; play it with gridtui lesson {name}")
    try:
        source = text if is_toml(text, name) else ""
        keys = read_keys(source) if source else {"map": text}
        spec = to_spec(keys | ({"like": options.like} if options.like else {}))
        spec = replace(spec, title=spec.title or Path(name).stem)
        return _build(spec, Origin(name, source), options)
    except (UnclearMap, _Unmarked) as problem:
        if proposal := _propose(spec, options, problem):
            raise NeedsOptions(f"{name}: {problem}", name, proposal) from None
        raise InputError(f"{name}: {problem}") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _build(spec: Spec, origin: Origin, options: MapOptions) -> World:
    origin = origin._replace(spec=spec)
    spec = overridden(spec, options.rules)
    if options.start:
        spec = replace(spec, start="marked")
    layouts, notes = _read_maps(spec, options)
    if spec.start == "marked" and not all(START in "".join(layout.rows) for layout in layouts):
        which = "a map under [[changes]]" if START in "".join(layouts[0].rows) else "the map"
        raise _Unmarked(f"{which} has no start; mark one cell with S, and the goal with G")

    has_own_rules = spec.like or spec.tiles or spec.slip or spec.step_reward != -1
    if "F" in "".join(layouts[0].rows) and not has_own_rules:
        notes.append(LIKE_THE_LAKE)
    is_as_written = not (options.legend or options.start or options.goal)
    written = layouts if is_as_written else ()
    origin = origin._replace(map_options=options, layouts=written, notes=tuple(notes))
    world = World(spec, layouts, origin)
    _check_it_can_end(world)
    return world


def with_rules(world: World, rules: OptionValues) -> World:
    """The world as it would have been read with these rules in its file."""
    try:
        changed = world.with_rules(rules, is_lasting=True)
        _check_it_can_end(changed)
    except InputError as error:
        raise InputError(f"{world.name}, with {' and '.join(brief(rules))}: {error}") from None
    return changed


def _check_it_can_end(world: World) -> None:
    is_undiscounted = world.gamma == 1 and world.asked_gamma == 1
    if is_undiscounted and (obstacle := world.obstacle):
        fix = "or set gamma below 1 (--gamma 0.9) for a world without end"
        error = InputError if world.stages[0].ends.any() else _Unmarked
        raise error(f"{obstacle}, {fix}")


def _read_maps(spec: Spec, options: MapOptions) -> tuple[tuple[Layout, ...], list[str]]:
    tiles, legend = tiles_of(spec), {**spec.legend, **options.legend}
    check_legend(legend, tiles)
    first, notes = read_map(spec.map, tiles, legend)
    layouts = [first]
    for change in spec.changes:
        try:
            layouts.append(read_map(change.map, tiles, legend).layout)
            if layouts[-1].shape != first.shape:
                raise InputError("its map has another size than the first; make them equal")
        except InputError as error:
            raise InputError(f"in the change at step {change.step}, {error}") from None
    return tuple(_marked(layout, tiles, options) for layout in layouts), notes


def _marked(layout: Layout, tiles: Mapping[str, Tile], options: MapOptions) -> Layout:
    """With `--start` and `--goal` in the place of any S and G that it had."""
    asked = {"start": (START, options.start), "goal": (GOAL, options.goal)}
    for letter, cell in asked.values():
        if cell:
            layout = layout._replace(rows=tuple(row.replace(letter, FLOOR) for row in layout.rows))
    height, width = layout.shape
    for name, (letter, cell) in asked.items():
        if not cell:
            continue
        place = f"--{name} {cell[0]},{cell[1]}"
        if cell[0] >= height or cell[1] >= width:
            raise InputError(
                f"{place} is outside the map; give ROW,COLUMN from 0,0 to {height - 1},{width - 1}"
            )
        taken = {WALL: "a wall", START: "the start", GOAL: "the goal"}.get(layout.tile(cell))
        if taken:
            raise InputError(f"{place} is on {taken}; name a floor cell, counting from 0,0")
        layout = layout.with_tile(cell, letter)
    return layout


def _propose(spec: Spec, options: MapOptions, problem: InputError) -> MapOptions | None:
    """Options with which the map opens, and its goal can be reached. Each is tried first."""
    lacking = ("" if options.start else START) + ("" if options.goal else GOAL)
    legends = guess_legends(problem, lacking) if isinstance(problem, UnclearMap) else [{}]
    working = []
    for legend in legends:
        with suppress(InputError):
            tried = _with_ends(spec, options._replace(legend={**options.legend, **legend}))
            stage = _build(spec, Origin("", ""), tried).stages[0]
            # If most of the floor is cut off, it may have been taken for the walls.
            if 2 * stage.reachable.sum() > stage.standable.sum():
                return tried
            working.append(tried)
    return working[0] if working else None


def _with_ends(spec: Spec, options: MapOptions) -> MapOptions:
    """Where the map has none, start on its first floor cell, and end on the last within reach."""
    layouts, _ = _read_maps(spec, options)
    layout = layouts[0]
    floor = layout.cells_with(FLOORS)
    if floor and spec.start == "marked" and not layout.cells_with(START):
        options = options._replace(start=floor.pop(0))
    if floor and not layout.cells_with(GOAL):
        stage = _build(spec, Origin("", ""), options._replace(gamma=0)).stages[0]
        in_reach = [cell for cell in floor if stage.reachable[stage.state(cell)]]
        if not in_reach:
            raise InputError("the start is walled in")
        # With a start in the map's second half, the far end is the first cell.
        is_late = np.mean(stage.starts) > len(stage.letters) / 2
        far_end = in_reach[0] if is_late else in_reach[-1]
        finish = [cell for cell in in_reach if layout.tile(cell) == "F"]
        options = options._replace(goal=finish[0] if len(finish) == 1 else far_end)
    return options
