"""Edits to a world. Where a world changes, an edit goes into each map that was alike there."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from gridtui.errors import InputError
from gridtui.worlds.layout import Cell, Layout
from gridtui.worlds.spec import FLOOR, FLOORS, MAX_WIND, STANDARD_TILES, START, WALL, Tile, tiles_of
from gridtui.worlds.world import World

NO_REWARD_IN_A_WALL = "Nobody lands on a wall, so it has no reward. Pick another cell."
_NEW_LETTERS = "ABDEIJKLMNPQRTUWXYZ"  # O can be a post, and V an arrow


def paint(world: World, phase: int, cell: Cell, letter: str) -> World:
    """Put a tile on a cell. The same tile again clears it, and a single start moves."""
    layout, has_starts = world.layouts[phase], world.spec.start == "marked"
    present = layout.tile(cell)
    starts = layout.cells_with(START) if has_starts and START in (present, letter) else []
    if starts == [cell]:
        raise InputError("The start is here. Put it somewhere else first, with s.")
    if letter == START and not has_starts:
        raise InputError("This world starts anywhere, so it has no start to move.")
    tiles = {cell: FLOOR if present == letter else letter}
    if letter == START and len(starts) == 1:
        tiles[starts[0]] = FLOOR

    def is_alike(other: Layout) -> bool:
        has_same_starts = not starts or other.cells_with(START) == starts
        return has_same_starts and other.tile(cell) == present

    return _edit_maps(world, is_alike, lambda other: _with_tiles(other, tiles))


def toggle_thin_wall(world: World, phase: int, cell: Cell, down: int, right: int) -> World:
    """Add or remove the thin wall on one side of a cell."""
    height, width = world.shape
    if not (0 <= cell[0] + down < height and 0 <= cell[1] + right < width):
        raise InputError("That side is the edge of the world.")
    owner = cell[0] + min(down, 0), cell[1] + min(right, 0)
    has_wall = Layout.wall_right if right else Layout.wall_below
    present = has_wall(world.layouts[phase], *owner)
    return _edit_maps(
        world,
        lambda layout: has_wall(layout, *owner) == present,
        lambda layout: layout.with_wall_toggled(owner, east=bool(right)),
    )


def change_wind(world: World, column: int, by: int) -> World:
    wind = list(world.spec.wind or [0] * world.shape[1])
    wind[column] += by
    if abs(wind[column]) > MAX_WIND:
        raise InputError(f"Wind goes from −{MAX_WIND} to {MAX_WIND}.")
    return world.edited(world.layouts, replace(world.spec, wind=tuple(wind)))


def set_reward(world: World, phase: int, cell: Cell, reward: float) -> World:
    """For every tile of the cell's kind. Plain floor first becomes a tile of its own."""
    letter, own = world.layouts[phase].tile(cell), world.spec.tiles
    if letter == WALL:
        raise InputError(NO_REWARD_IN_A_WALL)
    is_floor = is_plain_floor(world, letter)
    if is_floor:
        letter = _letter_for(world, Tile(reward))
    tiles = {**own, letter: replace(own.get(letter, Tile()), reward=reward)}
    world = world.edited(world.layouts, replace(world.spec, tiles=tiles))
    return paint(world, phase, cell, letter) if is_floor else world


def is_plain_floor(world: World, letter: str) -> bool:
    return letter == FLOOR or (letter in FLOORS and letter not in world.spec.tiles)


def _letter_for(world: World, tile: Tile) -> str:
    """That of a tile which is just the same, or else one that is free."""
    tiles, legend = tiles_of(world.spec), {mark.upper() for mark in world.spec.legend}
    same = [letter for letter in tiles if tiles[letter] == tile and letter not in STANDARD_TILES]
    free = [letter for letter in _NEW_LETTERS if letter not in tiles and letter not in legend]
    if not (same or free):
        raise InputError("Every letter is in use. Give it the reward of a tile that you have.")
    return (same or free)[0]


def _with_tiles(layout: Layout, tiles: Mapping[Cell, str]) -> Layout:
    for cell, letter in tiles.items():
        layout = layout.with_tile(cell, letter)
    return layout


def _edit_maps(
    world: World, is_alike: Callable[[Layout], bool], edit: Callable[[Layout], Layout]
) -> World:
    layouts = tuple(edit(layout) if is_alike(layout) else layout for layout in world.layouts)
    return world.edited(layouts, world.spec)
