"""A world: its stages, and the defaults that it gives each learner."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import msgspec

from gridtui import catalog
from gridtui.errors import InputError, nearest
from gridtui.settings import EPISODES, Values, checked
from gridtui.words import plain
from gridtui.worlds.layout import Layout, parse_layout
from gridtui.worlds.spec import STANDARD_TILES, START, WALL, Spec, Tile
from gridtui.worlds.stage import Stage

MAX_OUTCOMES = 10_000_000  # cells × moves × kinds of luck, over all stages


class Advice(NamedTuple):
    """A `[learning]` table."""

    settings: Values
    episodes: int | None
    note: str


class World:
    """A checked world. It never changes: an edit makes a new one."""

    def __init__(self, name: str, spec: Spec, source: str = "") -> None:
        self.name, self.spec, self.source = name, spec, source
        self.title = plain(spec.title)
        for learner in spec.learners:
            _check_built_in(learner, "learners")
        self.learners = spec.learners
        self._advice = _read_advice(spec.learning)
        self.gamma = float(self._advice[""].settings.get("gamma", spec.gamma))

        tiles = _merge_tiles(spec.tiles)
        layouts = [_checked_layout(spec, tiles, spec.map)]
        steps = [0]
        for change in spec.changes:
            try:
                layouts.append(_checked_layout(spec, tiles, change.map))
                if layouts[-1].shape != layouts[0].shape:
                    raise InputError("its map has another size than the first; make them equal")
                if change.step <= steps[-1]:
                    raise InputError("it is out of order; list the changes by rising step")
            except InputError as error:
                raise InputError(f"in the change at step {change.step}, {error}") from None
            steps.append(change.step)

        first = Stage(spec, tiles, layouts[0], 0)
        if first.landed.size * len(layouts) > MAX_OUTCOMES:
            raise InputError(
                f"its maps have over {MAX_OUTCOMES:,} outcomes in all; use fewer changes"
            )
        later = zip(layouts[1:], steps[1:], strict=True)
        self.stages = (first, *(Stage(spec, tiles, layout, step) for layout, step in later))

    def __repr__(self) -> str:
        return f"<World {self.name}, {self.shape[0]}×{self.shape[1]}>"

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return self.stages[0].layout.shape

    def stage_at(self, step: int) -> Stage:
        return next(stage for stage in reversed(self.stages) if stage.since <= step)

    def next_change(self, step: int) -> int | None:
        return next((stage.since for stage in self.stages if stage.since > step), None)

    def advice(self, learner: str) -> Advice:
        """This world's defaults for a learner: its own table, over the one for all."""
        shared = self._advice[""]
        own = self._advice.get(learner, shared)
        settings = {**shared.settings, **own.settings}
        return Advice(settings, own.episodes or shared.episodes, own.note or shared.note)

    @cached_property
    def max_steps(self) -> int:
        """The default step limit: it grows with the map, as a random walk's length does."""
        if not any(stage.ends.any() for stage in self.stages):
            return 100
        return min(max(10_000, 50 * int(self.stages[0].active.sum())), 1_000_000)

    @cached_property
    def judged_by_steps(self) -> bool:
        """Whether fewer steps is all that counts. Elsewhere, the return tells more."""
        stage = self.stages[0]
        hazards = any(stage.is_hazard(letter) for letter in set(stage.letters))
        return bool(stage.ends.any()) and not hazards

    @cached_property
    def judged_by_value(self) -> bool:
        """Whether a path's length would mislead: there is no end, or luck can cut it short."""
        stage = self.stages[0]
        return not self.judged_by_steps and (len(stage.luck) > 1 or not stage.ends.any())

    def check_finishable(self) -> None:
        """Without a discount, returns are finite only if an episode can end."""
        for stage in self.stages:
            if self.gamma == 1 and not stage.can_finish:
                when = f"from step {stage.since}, " if stage.since else ""
                cause = (
                    "the goal cannot be reached from the start; open a way to it"
                    if stage.ends.any()
                    else "the map has no goal; mark one with G"
                )
                raise InputError(f"{when}{cause}, or set gamma below 1 for a world without end")


def _check_built_in(learner: str, key: str) -> None:
    # Only names, never paths: opening a world must not run anyone's code.
    if learner not in catalog.ALGORITHMS:
        fix = nearest(learner, catalog.ALGORITHMS)
        raise InputError(f"{key} names {learner}, which is not a built-in learner; {fix}")


def _read_advice(learning: Mapping[str, object]) -> dict[str, Advice]:
    def read(table: Mapping[str, object], prefix: str) -> Advice:
        values = dict(table)
        episodes, note = values.pop("episodes", None), values.pop("note", "")
        return Advice(
            checked(values, lambda name: prefix + name),
            None if episodes is None else int(EPISODES.parse(episodes, prefix + "episodes")),
            plain(str(note)),
        )

    shared = {key: value for key, value in learning.items() if not isinstance(value, dict)}
    advice = {"": read(shared, "learning.")}
    for key, table in learning.items():
        if isinstance(table, dict):
            learner = key.replace("_", "-")
            _check_built_in(learner, f"[learning.{learner}]")
            advice[learner] = read(table, f"learning.{learner}.")
    return advice


def _merge_tiles(defined: Mapping[str, Tile]) -> dict[str, Tile]:
    tiles = dict(STANDARD_TILES)
    for letter, tile in defined.items():
        if len(letter) != 1 or letter in WALL + ' |-+="\\' or not letter.isprintable():
            raise InputError(f"[tiles.{letter}] cannot be a tile; name it by one letter or digit")
        if tile.ends and tile.sends_to is not None:
            raise InputError(f"[tiles.{letter}] both ends and sends; keep one of the two keys")
        given = {key: v for key, v in msgspec.structs.asdict(tile).items() if v is not None}
        tiles[letter] = msgspec.structs.replace(tiles.get(letter, Tile()), **given)
    return tiles


def _checked_layout(spec: Spec, tiles: Mapping[str, Tile], text: str) -> Layout:
    layout = parse_layout(text)
    for row, letters in enumerate(layout.rows):
        if unknown := [letter for letter in letters if letter not in tiles]:
            raise InputError(
                f"line {2 * row + 2 if layout.thin else row + 1} of the map has the unknown tile "
                f"{unknown[0]!r}; use {' '.join(tiles)}, or define it under [tiles]"
            )
    starts = sum(letters.count(START) for letters in layout.rows)
    if starts == 0 and spec.start == "marked":
        raise InputError("the map has no start; mark one cell with S, and the goal with G")
    if starts > 1:
        raise InputError(f"the map has {starts} starts; keep one S")
    if spec.wind is not None and len(spec.wind) != layout.shape[1]:
        raise InputError(
            f"wind has {len(spec.wind)} values but the map has {layout.shape[1]} columns; "
            "give one per column"
        )
    return layout
