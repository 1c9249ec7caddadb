"""Writing a world. Only what was edited changes: the rest of its file stays as it was typed."""

import re
from collections.abc import MutableMapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Array

from gridtui.errors import InputError
from gridtui.files import replacing
from gridtui.worlds.layout import format_layout
from gridtui.worlds.legend import Legend
from gridtui.worlds.names import recovery_name
from gridtui.worlds.options import MapOptions
from gridtui.worlds.reading import parse_world
from gridtui.worlds.spec import FLOOR
from gridtui.worlds.world import World

TomlTable = MutableMapping[str, Any]  # Any: tomlkit's items


def save_world(world: World, path: Path) -> None:
    text = world_text(world)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def rescue_text(text: str, folder: Path, name: str, suffix: str) -> Path:
    """Write it under a name that no file has yet."""
    for number in count(1):
        path = folder / recovery_name(name, number, suffix)
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError:
            continue
        except OSError:
            path.unlink(missing_ok=True)
            raise
        break
    return path


def world_text(world: World) -> str:
    """With the file's own legend, unless that has no way to say what the map now holds."""
    text = _updated_source(world, keeping_legend=True)
    if world.spec.legend:
        with suppress(InputError):
            if parse_world(text, "saved.toml", MapOptions(gamma=0)).layouts == world.layouts:
                return text
        return _updated_source(world, keeping_legend=False)
    return text


def _updated_source(world: World, keeping_legend: bool) -> str:
    spec, origin = world.spec, world.origin
    document = tomlkit.parse(origin.source)
    if _key(document, "title") not in document:
        document["title"] = spec.title
    if spec.like:
        _set(document, "like", spec.like)
    if origin.map_options.gamma is not None:
        learning = document.get(_key(document, "learning"), {})
        table = learning if _key(learning, "gamma") in learning else document
        _set(table, "gamma", origin.map_options.gamma)
    if origin.map_options.start and (spec.like or _key(document, "start") in document):
        _set(document, "start", spec.start)

    for name in world.changed_rules:
        value = getattr(spec, name)
        _set(document, name, list(value) if isinstance(value, tuple) else value)
    for letter, tile in spec.tiles.items():
        if tile.reward is not None and origin.spec and tile != origin.spec.tiles.get(letter):
            _set_reward(document, letter, tile.reward)
    if not keeping_legend:
        document.pop(_key(document, "legend"))
    marks = _marks_for_tiles(spec.legend if keeping_legend else {})
    is_rewritten = not (origin.source and origin.layouts and keeping_legend)
    tables = [document, *document.get(_key(document, "changes"), [])]
    for phase, (table, layout) in enumerate(zip(tables, world.layouts, strict=True)):
        if is_rewritten or layout != origin.layouts[phase]:
            _set_map(table, format_layout(layout).translate(marks))
    if spec.wind:
        _set_list(document, "wind", spec.wind)
    return tomlkit.dumps(document)


def _set_reward(document: TomlTable, letter: str, reward: float) -> None:
    tiles = document.setdefault(_key(document, "tiles"), {})
    name = next((key for key in tiles if key.upper() == letter), letter)
    amount = int(reward) if reward % 1 == 0 else reward
    if name in tiles:
        _set(tiles[name], "reward", amount)
    elif re.search(r"""(?im)^\s*["']?tiles["']?\s*[.=]""", tomlkit.dumps(document)):
        tiles[name] = tomlkit.value(f"{{reward = {amount}}}")  # a [table] would take the keys below
    else:
        tiles[name] = tomlkit.table().add("reward", amount).add(tomlkit.nl())


def _marks_for_tiles(legend: Legend) -> dict[int, str]:
    marks = {FLOOR: "F"} if FLOOR in legend else {}
    marks |= {tile: mark for mark, tile in reversed(list(legend.items())) if len(mark.strip()) == 1}
    return str.maketrans(marks)


def _key(table: TomlTable, name: str) -> str:
    """The key as the file spells it."""
    return next((key for key in table if key.lower().replace("-", "_") == name), name)


def _set(table: TomlTable, name: str, value: object) -> None:
    if table.get(_key(table, name)) != value:
        table[_key(table, name)] = value


def _set_list(table: TomlTable, name: str, values: Sequence[object]) -> None:
    """Item by item, so that comments between the items stay."""
    items = table.get(_key(table, name))
    if not isinstance(items, Array):
        table[_key(table, name)] = list(values)
        return
    del items[len(values) :]
    for index, value in enumerate(values):
        if index == len(items):
            items.append(value)
        elif items[index] != value:
            items[index] = value


def _set_map(table: TomlTable, text: str) -> None:
    rows, lines = table.get(_key(table, "map")), text.splitlines()
    if isinstance(rows, Array):
        if len(lines) == 2 * len(rows) + 1:  # its first thin wall: each row keeps its comment
            for index in range(0, len(lines), 2):
                rows.insert(index, lines[index])
        _set_list(table, "map", lines)
    else:
        escaped = text.replace("\\", "\\\\").replace('"', '\\"')
        # TOML drops a line break after the opening quotes, and the map's rows then line up.
        table[_key(table, "map")] = tomlkit.value(f'"""\n{escaped}"""')
