"""An edit as the difference between two worlds, which is how a lesson file holds it."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from gridtui.errors import InputError
from gridtui.lessons.options import written_value
from gridtui.lessons.places import state_named
from gridtui.lessons.spec import ChangeKeys
from gridtui.settings import OptionValues, brief
from gridtui.timeline.script import EDIT, Edit
from gridtui.words import count
from gridtui.worlds import World
from gridtui.worlds.layout import Cell, Layout
from gridtui.worlds.spec import WALL, Tile, tiles_of

_PLACE = re.compile(r"(?is)(.*?)(?: +(right|below))?(?: +in map (\d{1,2}))?")


def edit_for(keys: ChangeKeys, rules: OptionValues, world: World) -> Edit | None:
    is_drawn = any(
        part is not None for part in (keys.tiles, keys.thin_walls, keys.wind, keys.rewards)
    )
    if not (is_drawn or rules):
        return None
    edited = _redrawn(keys, world) if is_drawn else world
    name = EDIT if is_drawn else ", ".join(brief(rules))
    return Edit(edited.with_rules(rules) if rules else edited, name)


def _redrawn(keys: ChangeKeys, world: World) -> World:
    tiles, layouts = dict(world.spec.tiles), list(world.layouts)
    for name, reward in (keys.rewards or {}).items():
        tile = tiles.get(name.upper(), Tile())
        tiles[name.upper()] = replace(tile, reward=None if reward == "none" else reward)
    spec = replace(world.spec, tiles=tiles, wind=keys.wind or world.spec.wind)

    known = tiles_of(spec)
    for place, letter in (keys.tiles or {}).items():
        if letter.upper() not in known:
            raise InputError(f'"{letter[:9]}" is not a tile; use one of {" ".join(known)}')
        cell, _, phases = _read_place(place, world)
        for phase in phases:
            layouts[phase] = layouts[phase].with_tile(cell, letter.upper())
    for place in keys.thin_walls or ():
        (row, column), side, phases = _read_place(place, world)
        height, width = world.shape
        if not {"right": column < width - 1, "below": row < height - 1}.get(side):
            raise InputError(
                f'"{place}" is no place for a thin wall; give a cell and then right or below, '
                f"inside the map. A whole cell is walled with tiles and {WALL}"
            )
        for phase in phases:
            layouts[phase] = layouts[phase].with_wall_toggled((row, column), side == "right")
    return world.edited(tuple(layouts), spec)


def _read_place(place: str, world: World) -> tuple[Cell, str, Sequence[int]]:
    """The cell, any side of it, and the maps that are meant."""
    found, maps = _PLACE.fullmatch(place.strip()), range(len(world.layouts))
    assert found
    name, side, number = found.groups("")
    if number and int(number) - 1 not in maps:
        raise InputError(
            f"this world has no map {number}, but {count(len(maps), 'map')}; name one of those"
        )
    stage = world.stages[0]
    cell = divmod(state_named(name, stage), stage.width)
    return cell, side.lower(), [int(number) - 1] if number else maps


def difference(before: World, after: World) -> dict[str, object]:
    """The keys of a change that makes the one into the other."""
    maps = list(zip(before.layouts, after.layouts, strict=True))
    keys: dict[str, object] = {
        "tiles": _by_place([dict(_tiles_changed(*pair)) for pair in maps]),
        "thin_walls": list(_by_place([dict(_walls_changed(*pair)) for pair in maps])),
        "rewards": dict(_rewards_changed(before, after)),
    }
    keys = {name: value for name, value in keys.items() if value}
    if before.spec.wind != after.spec.wind:
        keys["wind"] = list(after.spec.wind or [0] * after.shape[1])
    for name, value in after.rules.items():
        if value != before.rules[name]:
            keys[name] = written_value(name, value)
    return keys or {"tiles": {}}  # one that was undone may still have drawn a new start


def _by_place(by_map: Sequence[dict[str, str]]) -> dict[str, str]:
    """What is alike in every map is said once."""
    merged = {}
    for number, changed in enumerate(by_map, 1):
        for place, value in changed.items():
            is_in_all = all(other.get(place) == value for other in by_map)
            merged[place if is_in_all else f"{place} in map {number}"] = value
    return merged


def _tiles_changed(before: Layout, after: Layout) -> Iterator[tuple[str, str]]:
    for row, (old, new) in enumerate(zip(before.rows, after.rows, strict=True)):
        if old != new:
            yield from ((f"{row},{at}", tile) for at, tile in enumerate(new) if tile != old[at])


def _walls_changed(before: Layout, after: Layout) -> Iterator[tuple[str, str]]:
    sides = {
        "right": zip(before.walls_east, after.walls_east, strict=True),
        "below": zip(before.walls_south, after.walls_south, strict=True),
    }
    for side, rows in sides.items():
        for row, (old, new) in enumerate(rows):
            yield from ((f"{row},{column} {side}", side) for column in sorted(old ^ new))


def _rewards_changed(before: World, after: World) -> Iterator[tuple[str, object]]:
    for letter in sorted(before.spec.tiles.keys() | after.spec.tiles.keys()):
        old, new = (world.spec.tiles.get(letter, Tile()).reward for world in (before, after))
        if old != new:
            yield letter, "none" if new is None else written_value("reward", float(new))
