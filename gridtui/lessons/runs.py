"""The worlds and the runs that a lesson names. Its learners can only be built-in ones."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from gridtui import catalog
from gridtui.engine.learner import built_in
from gridtui.engine.setup import Setup, configure, opening_algorithm
from gridtui.engine.variations import MOST_OUTCOMES, Contender, label_of, varied_in
from gridtui.errors import InputError, nearest
from gridtui.lessons.options import read_options, split_keys
from gridtui.lessons.spec import LessonKeys, RunKeys
from gridtui.schema import checked_keys
from gridtui.words import plain
from gridtui.worlds import MapOptions, World, load_world
from gridtui.worlds.reading import parse_world


class NamedRun(NamedTuple):
    name: str
    title: str  # of its lane in a race; empty for the usual one
    setup: Setup
    seed: int


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Errors inside are said to be there."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def folded(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def lane_titles(runs: Sequence[NamedRun]) -> list[str]:
    """Lanes of one learner are told apart by their settings, or else by their names."""
    varied = varied_in([Contender(run.setup.algorithm, run.setup.all_options) for run in runs])
    for titles in (
        [run.title or run.setup.algorithm.title for run in runs],
        [run.title or label_of(run.setup, varied) for run in runs],
    ):
        if len(set(titles)) == len(runs):
            return titles
    return [run.name for run in runs]


class Cast:
    """Each world and run is made when it is first named."""

    def __init__(self, keys: LessonKeys) -> None:
        self._keys = keys
        self._world_tables = {folded(name): table for name, table in keys.worlds.items()}
        self._run_tables = {folded(name): table for name, table in keys.runs.items()}
        self._worlds: dict[str, World] = {}
        self._runs: dict[str, NamedRun] = {}
        self._outcomes = 0
        for name in self._world_tables:
            if name in catalog.WORLDS:
                raise InputError(f"[worlds.{name}] has a built-in world's name; choose another")

    def check_the_rest(self) -> None:
        """What no scene has named may yet hold the mistake that explains why."""
        for name in self._world_tables:
            self._world(name)
        for name in self._run_tables:
            self.run(name)

    def usual_run(self) -> NamedRun:
        """The first that is listed, or else the one that the world opens with."""
        if self._run_tables:
            return self.run(next(iter(self._run_tables)))
        return self.run(opening_algorithm(self._world(None), ()).name)

    def run(self, name: str) -> NamedRun:
        """A learner's name needs no table."""
        name = folded(name)
        if name not in self._runs:
            if name not in (*self._run_tables, *catalog.ALGORITHMS):
                otherwise = "name a built-in learner, or a table under [runs]"
                fix = nearest(name, [*self._run_tables, *catalog.ALGORITHMS], otherwise)
                raise InputError(f"there is no run {name[:60]}; {fix}")
            with blaming(f"the run {name}"):
                self._runs[name] = self._read_run(name, self._run_tables.get(name, {}))
        return self._runs[name]

    def _read_run(self, name: str, table: Mapping[str, object]) -> NamedRun:
        own, settings = split_keys(table, RunKeys)
        keys = checked_keys(own, RunKeys)
        learner = folded(keys.algo or name)
        if keys.algo is None and learner not in catalog.ALGORITHMS:
            raise InputError('it names no learner; add a line such as algo = "sarsa"')
        if learner not in catalog.ALGORITHMS:
            fix = nearest(learner, catalog.ALGORITHMS, "give algo a name from gridtui list")
            raise InputError(
                f"{learner[:60]} is not a built-in learner, and a lesson runs no other code; {fix}"
            )
        world, algorithm = self._world(keys.world), built_in(learner)
        given = read_options(settings, algorithm, world.stages[0])
        if given.rules:
            if (key := f"{world.name} with {given.rules}") not in self._worlds:
                self._worlds[key] = self._counted(world.with_rules(given.rules, is_lasting=True))
            world = self._worlds[key]
        setup = configure(world, algorithm, given.settings)
        if keys.task_gamma is not None:
            setup = setup._replace(task_gamma=keys.task_gamma)
        setup = setup.with_policy(given.policy) if given.policy else setup
        seed = self._keys.seed if keys.seed is None else keys.seed
        return NamedRun(name, plain(keys.title), setup, seed)

    def _world(self, name: str | None) -> World:
        if not (name := name or self._keys.world or next(iter(self._world_tables), None)):
            raise InputError('no world is named; add a line such as world = "windy" at the top')
        name = folded(name)
        if name not in self._worlds:
            self._worlds[name] = self._counted(self._read_world(name))
        return self._worlds[name]

    def _read_world(self, name: str) -> World:
        if name in catalog.WORLDS:
            return load_world(name)
        if name not in self._world_tables:
            otherwise = "name a built-in one, or put the keys of its file under [worlds.NAME]"
            fix = nearest(name, [*self._world_tables, *catalog.WORLDS], otherwise)
            raise InputError(f"there is no world {name[:60]}; {fix}")
        from gridtui.lessons.toml_text import toml_of

        # A goal may have been walled off on purpose, which only a discount would let pass.
        text = toml_of({"map": "", **self._world_tables[name]})
        world = parse_world(text, name, MapOptions(gamma=0))
        return world.with_gamma(world.gamma)

    def _counted(self, world: World) -> World:
        self._outcomes += world.outcomes
        check_outcomes(self._outcomes)
        return world


def check_outcomes(outcomes: int) -> None:
    if outcomes > MOST_OUTCOMES:
        raise InputError(f"a lesson's worlds may have {MOST_OUTCOMES:,} outcomes; use fewer")
