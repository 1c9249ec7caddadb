"""Moments that were kept while watching, as the text of a lesson file."""

import re
import tomllib
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gridtui import catalog
from gridtui.draw.state import ViewState
from gridtui.engine.setup import Setup, configure
from gridtui.errors import InputError
from gridtui.files import MAX_FILE_BYTES
from gridtui.lessons.captions import as_written
from gridtui.lessons.checks import check_value
from gridtui.lessons.edits import difference
from gridtui.lessons.options import written_policy, written_value
from gridtui.lessons.places import name_of_cell
from gridtui.lessons.reading import check_size
from gridtui.lessons.runs import blaming, check_outcomes
from gridtui.lessons.spec import LONGEST_CAPTION, MOST_EPISODES, MOST_SCENES, VERSION, most_steps
from gridtui.lessons.toml_text import toml_of
from gridtui.settings import OPTIONS
from gridtui.timeline import Edit, Follow, Frame, Steer, Tune
from gridtui.timeline.script import Scripted
from gridtui.worlds import World, load_world
from gridtui.worlds.saving import world_text

TomlKeys = dict[str, object]


class KeptLane(NamedTuple):
    title: str
    setup: Setup  # as the run began
    seed: int
    frame: Frame


class KeptScene(NamedTuple):
    lanes: Sequence[KeptLane]
    shown: ViewState
    caption: str = ""


def check_it_can_be_kept(scene: KeptScene, after: Sequence[KeptScene]) -> None:
    """Now, so that what has been kept can always be written, and read back."""
    for _, setup, _, frame in scene.lanes:
        if not setup.algorithm.is_built_in:
            raise InputError(
                "A lesson never runs anyone's code, so it can keep only built-in learners."
            )
        if frame.step > (most := most_steps(frame.options)) or frame.episode > MOST_EPISODES:
            raise InputError(
                f"In a lesson, this run may go up to step {most:,} and episode {MOST_EPISODES:,}. "
                "Go back, with g."
            )
    draft = _Draft([*after, scene])
    cells = sum(lane.frame.stage.outside for one in (*after, scene) for lane in one.lanes)
    with blaming("Not kept"):
        check_size(len(after) + 1, cells, sum(map(len, draft.scripts.values())))
        check_outcomes(sum(draft.outcomes.values()))
        # With room for the layout, and for each caption to grow.
        if 1.5 * len(repr(draft.keys)) + 2 * LONGEST_CAPTION * len(after) > MAX_FILE_BYTES:
            raise InputError("a lesson's file may have 1 MiB; make two lessons")


def lesson_text(scenes: Sequence[KeptScene]) -> str:
    return toml_of(_Draft(scenes).keys)


class _Draft:
    def __init__(self, scenes: Sequence[KeptScene]) -> None:
        self.first_world = ""
        self.outcomes: dict[
            tuple[str, str], int
        ] = {}  # by world and rules, as a player builds them
        self.worlds: dict[str, TomlKeys] = {}
        self.runs: dict[str, TomlKeys] = {}
        self.scripts: dict[str, tuple[Scripted, ...]] = {}  # by run, as far as the scenes have got
        tables = list(map(self._scene, scenes))
        worlds = {"worlds": self.worlds} if self.worlds else {}
        self.keys: TomlKeys = {"version": VERSION, "world": self.first_world, **worlds}
        self.keys |= {"runs": self.runs, "scenes": tables}

    def _scene(self, scene: KeptScene) -> TomlKeys:
        frames, names = [lane.frame for lane in scene.lanes], list[str]()
        for lane in scene.lanes:
            names.append(self._run_for(lane, is_racing=len(frames) > 1, taken=names))
        keys: TomlKeys = {"caption": as_written(scene.caption)}
        keys |= {"race": names} if len(names) > 1 else {"run": names[0]}

        lane, done = scene.lanes[0], self.scripts[names[0]]
        if len(script := lane.frame.past.script) > len(done):
            keys["changes"] = _changes(script, len(done), lane.setup.world)
            self.scripts[names[0]] = script
        return keys | _moment(frames) | _looks(scene.shown, frames) | {"check": check_value(frames)}

    def _run_for(self, lane: KeptLane, is_racing: bool, taken: Collection[str]) -> str:
        """One that is listed already, if this moment lies on its way."""
        keys = self._run_keys(lane, is_racing)
        for name, listed in self.runs.items():
            is_free = name not in taken and not (is_racing and self.scripts[name])
            if listed == keys and is_free and _lies_on(self.scripts[name], lane.frame):
                return name
        name = _new_name(lane.setup.algorithm.name, self.runs)
        self.runs[name], self.scripts[name] = keys, ()
        return name

    def _run_keys(self, lane: KeptLane, is_racing: bool) -> TomlKeys:
        """With every setting that does something, so that a new default cannot change the run."""
        setup = lane.setup
        world, rules = self._describe(setup.world)
        self.first_world = self.first_world or world
        self.outcomes[world, repr(rules)] = self.outcomes[world, "{}"] = setup.world.outcomes

        keys: TomlKeys = {"algo": setup.algorithm.name}
        if is_racing and lane.title != setup.algorithm.title:
            keys["title"] = lane.title[:200]
        if world != self.first_world:
            keys["world"] = world
        keys |= {"seed": lane.seed, **rules}
        usual = configure(setup.world, setup.algorithm, {}).options
        for name, value in setup.options.items():
            is_idle = value == usual[name] and (name == "max_steps" or value == OPTIONS[name].idle)
            if not is_idle or (name == "max_steps" and world not in catalog.WORLDS):
                keys[name] = written_value(name, value)
        if setup.policy:
            keys["policy"] = written_policy(setup.policy, lane.frame.stage)
        if setup.task_gamma != setup.gamma:
            keys["task_gamma"] = setup.task_gamma
        return keys

    def _describe(self, world: World) -> tuple[str, TomlKeys]:
        """Its name in the lesson, and the rules in which the run differs from that."""
        if (keys := _own_keys(world)) is None:
            rules = world.changed_rules.items()
            return world.name, {name: written_value(name, value) for name, value in rules}
        for name, listed in self.worlds.items():
            if listed == keys:
                return name, {}
        stem = re.sub(r"[^a-z0-9]+", "-", Path(world.name).stem.lower()).strip("-")[:40] or "world"
        name = _new_name(f"my-{stem}" if stem in catalog.WORLDS else stem, self.worlds)
        self.worlds[name] = keys
        return name, {}


@lru_cache(maxsize=MOST_SCENES)
def _own_keys(world: World) -> TomlKeys | None:
    """Those of its file; none for a built-in world that is drawn as ever."""
    is_as_read = world.name in catalog.WORLDS and not world.origin.map_options.as_text()
    if is_as_read and world.drawing == load_world(world.name).drawing:
        return None
    keys = tomllib.loads(world_text(world))
    return {name: keys[name] for name in keys if name.lower() not in ("teaches", "try")}


def _new_name(stem: str, taken: Collection[str]) -> str:
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)


def _lies_on(script: tuple[Scripted, ...], frame: Frame) -> bool:
    """Whether the moment goes on from that script, or comes before the rest of it."""
    own = frame.past.script
    if len(own) >= len(script):
        return own[: len(script)] == script
    step, _, coming = script[len(own)]
    comes_later = step > frame.step or (step == frame.step and isinstance(coming, Steer))
    return script[: len(own)] == own and comes_later


def _changes(script: Sequence[Scripted], done: int, world: World) -> list[TomlKeys]:
    """Those after the first `done`. Moves that were driven one after another make one change."""
    stage, changes, driven_until = world.stages[0], list[TomlKeys](), None
    earlier = [one.world for _, _, one in script[:done] if isinstance(one, Edit)]
    world = earlier[-1] if earlier else world
    for step, _, intervention in script[done:]:
        match intervention:
            case Steer(action) if step == driven_until:
                changes[-1]["drive"] = f"{changes[-1]['drive']}{stage.directions[action].arrow}"
            case Steer(action):
                changes.append({"step": step, "drive": stage.directions[action].arrow})
            case Edit(edited):
                changes.append({"step": step, **difference(world, edited)})
                world = edited
            case Tune(name, value):
                changes.append({"step": step, name: written_value(name, value)})
            case Follow(policy):
                changes.append({"step": step, "policy": written_policy(policy, stage)})
        driven_until = step + 1 if isinstance(intervention, Steer) else None
    return changes


def _moment(frames: Sequence[Frame]) -> TomlKeys:
    first, step = frames[0], max(frame.step for frame in frames)
    is_an_opening = first.is_opening and first.step == step and first.kind.first_episode
    return {"episode": first.episode} if is_an_opening else {"step": step}


def _looks(shown: ViewState, frames: Sequence[Frame]) -> TomlKeys:
    frame, keys = frames[0], TomlKeys()
    if shown.view_for(frame) != frame.kind.views[0]:
        keys["view"] = shown.view_for(frame)
    keys["chart"] = shown.chart if len(frames) > 1 else shown.chart_for(frame)
    if shown.full_chart:
        keys["full_chart"] = True
    if not shown.shows_policy:
        keys["arrows"] = False
    if shown.cursor is not None and shown.cursor < frame.stage.outside:
        move = "" if shown.move is None else f" {frame.stage.directions[shown.move].arrow}"
        keys["inspect"] = name_of_cell(shown.cursor, frame.stage) + move
    return keys
