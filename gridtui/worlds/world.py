"""A world: its stages, and the defaults that it gives each learner."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from gridtui import catalog
from gridtui.display import Displayed
from gridtui.errors import InputError, nearest
from gridtui.settings import EPISODES, OptionValues, as_list_value, checked_defaults
from gridtui.words import plain
from gridtui.worlds.layout import Layout
from gridtui.worlds.motion import MOVES, possible_draws
from gridtui.worlds.options import NO_OPTIONS, MapOptions
from gridtui.worlds.spec import LONGEST_LABEL, Spec, overridden, tiles_of
from gridtui.worlds.stage import Stage, starts_drawn

MAX_OUTCOMES = 10_000_000  # cells × moves × draws of chance, over all stages
EDITED_WORLDS_WITH_TABLES = 3
PREDICTION = "prediction"  # a table under [learning], for all that learn V


class Advice(NamedTuple):
    """A `[learning]` table."""

    options: OptionValues
    episodes: int | None
    note: str


class Origin(NamedTuple):
    """Where a world came from."""

    name: str
    source: str  # the TOML, if it was that
    map_options: MapOptions = NO_OPTIONS
    layouts: tuple[Layout, ...] = ()  # the maps as they stand there, unless options changed them
    notes: tuple[str, ...] = ()  # how the file was read
    spec: Spec | None = None  # as the file has it


class World(Displayed):
    """A checked world. It never changes: an edit makes a new one."""

    def __init__(self, spec: Spec, layouts: tuple[Layout, ...], origin: Origin) -> None:
        """`layouts` are the maps, one for each stage. Those in `spec` are only their first text."""
        self.spec, self.layouts, self.origin = spec, layouts, origin
        self.name, self.title = origin.name, plain(spec.title)
        for learner in spec.learners:
            _check_built_in(learner, "learners")
        if spec.opens_with is not None:
            _check_built_in(spec.opens_with, "opens_with")
        self.learners, self.racers = spec.learners, _racers(spec)
        self._advice = _read_advice(spec.learning)
        self.gamma = float(self._advice[""].options.get("gamma", spec.gamma))

        _check_labels(spec, self.shape)
        self._steps = (0, *(change.step for change in spec.changes))
        for earlier, step in pairwise(self._steps):
            if step <= earlier:
                raise InputError(
                    f"the change at step {step} is out of order; list the changes by rising step"
                )
        self._stages: tuple[Stage, ...] | None = self._build_stages()

    def __repr__(self) -> str:
        return f"<World {self.name}, {self.shape[0]}×{self.shape[1]}>"

    def edited(self, layouts: tuple[Layout, ...], spec: Spec) -> "World":
        """It is only a drawing, and its tables come and go: a run may remember any number."""
        twin = copy(self)
        twin.spec, twin.layouts, twin._stages = spec, layouts, None
        vars(twin).pop("max_steps", None)
        _stages_for_now(twin)  # an impossible edit is refused here
        return twin

    def with_rules(self, rules: OptionValues, is_lasting: bool = False) -> "World":
        """Unless it `is_lasting`, this is an edit like any other."""
        twin = self.edited(self.layouts, overridden(self.spec, rules))
        options = self.origin.map_options._replace(rules={**self.changed_rules, **rules})
        twin.origin = self.origin._replace(map_options=options)
        if is_lasting:
            twin._stages = twin.stages
        return twin

    def with_gamma(self, gamma: float) -> "World":
        """As if the user had asked for it with that discount."""
        if gamma == self.asked_gamma:
            return self
        twin = copy(self)
        twin.origin = self.origin._replace(
            map_options=self.origin.map_options._replace(gamma=gamma)
        )
        return twin

    @property
    def stages(self) -> tuple[Stage, ...]:
        return self._stages or _stages_for_now(self)

    def _build_stages(self) -> tuple[Stage, ...]:
        spec, (_, width) = self.spec, self.shape
        if spec.wind is not None and len(spec.wind) != width:
            borrowed = f", or take the rules of a world other than {spec.like}" if spec.like else ""
            raise InputError(
                f"wind has {len(spec.wind)} values but the map has {width} columns; "
                f"give one per column{borrowed}"
            )
        if self.outcomes > MAX_OUTCOMES:
            raise InputError(
                f"its maps have over {MAX_OUTCOMES:,} outcomes in all; "
                "use fewer changes, starts or step rewards"
            )
        maps = zip(self.layouts, self._steps, strict=True)
        return tuple(Stage(spec, tiles_of(spec), layout, step) for layout, step in maps)

    @property
    def outcomes(self) -> int:
        """How large its tables are."""
        spec, (height, width) = self.spec, self.shape
        draws = len(possible_draws(spec, starts=1))
        draws *= sum(starts_drawn(spec, tiles_of(spec), layout) for layout in self.layouts)
        return height * width * len(MOVES[spec.moves]) * draws

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        return self.layouts[0].shape

    @property
    def asked_gamma(self) -> float:
        """The user's, or else the world's own."""
        given = self.origin.map_options.gamma
        return self.gamma if given is None else given

    @property
    def drawing(self) -> object:
        """All that the editor can change."""
        is_windy = any(self.spec.wind or ())
        return self.layouts, (self.spec.wind if is_windy else None), self.spec.tiles

    @property
    def rules(self) -> OptionValues:
        """Those of its keys that can be changed as settings are."""
        return {"slip": self.spec.slip, "step_reward": as_list_value(self.spec.step_rewards)}

    @property
    def changed_rules(self) -> OptionValues:
        """Those that the user has given in the place of the file's."""
        return self.origin.map_options.rules

    def is_same_as(self, other: "World") -> bool:
        """For two versions of one world."""
        return (self.drawing, self.rules) == (other.drawing, other.rules)

    def phase_at(self, step: int) -> int:
        """Which of the maps holds after this many steps."""
        return sum(since <= step for since in self._steps[1:])

    def stage_at(self, step: int) -> Stage:
        return self.stages[self.phase_at(step)]

    def next_change(self, step: int) -> int | None:
        return next((since for since in self._steps if since > step), None)

    def advice(self, learner: str, predicts: bool = False) -> Advice:
        """This world's defaults for a learner: its own table, over the wider ones."""
        found = self._advice[""]
        for table in (PREDICTION, learner) if predicts else (learner,):
            if own := self._advice.get(table):
                options = {**found.options, **own.options}
                found = Advice(options, own.episodes or found.episodes, own.note or found.note)
        return found

    @cached_property
    def max_steps(self) -> int:
        """The default step limit: it grows with the map, as a random walk's length does."""
        if not any(stage.ends.any() for stage in self.stages):
            return 100
        return min(max(10_000, 50 * int(self.stages[0].active.sum())), 1_000_000)

    @property
    def obstacle(self) -> str:
        """Why an episode cannot reach a goal, if it cannot. Without a discount, that is a fault."""
        for stage in self.stages:
            if not stage.can_finish:
                when = f"from step {stage.since}, " if stage.since else ""
                if stage.ends.any():
                    return f"{when}the goal cannot be reached from the start; open a way to it"
                return f"{when}the map has no goal; mark one with G"
        return ""


@lru_cache(maxsize=EDITED_WORLDS_WITH_TABLES)
def _stages_for_now(world: World) -> tuple[Stage, ...]:
    return world._build_stages()


def _racers(spec: Spec) -> tuple[str, ...]:
    """Those that the file names, or else its first two learners."""
    for name in spec.race or ():
        _check_built_in(name, "race")
        if name in catalog.PLANNERS:
            raise InputError(f"race names {name}, which is a planner; name learners only")
    if spec.race and len({name in catalog.PREDICTORS for name in spec.race}) > 1:
        raise InputError("race mixes prediction with control; name learners of one kind")
    first = next((name for name in spec.learners if name in catalog.LEARNERS), "sarsa")
    rivals = catalog.PREDICTORS if first in catalog.PREDICTORS else catalog.CONTROLLERS
    names = dict.fromkeys(name for name in (*spec.learners, *rivals) if name in rivals)
    return spec.race or tuple(names)[:2]


def _check_labels(spec: Spec, shape: tuple[int, int]) -> None:
    if not isinstance(labels := spec.labels, tuple):
        return
    if len(labels) != (cells := shape[0] * shape[1]):
        raise InputError(
            f"labels has {len(labels)} names but the map has {cells} cells; "
            "give one for each cell, row by row"
        )
    for label in labels:
        if not (0 < len(label) <= LONGEST_LABEL and label.isascii() and label.isalnum()):
            raise InputError(
                f'labels has the name "{label[:20]}"; use 1 to {LONGEST_LABEL} of a–z, A–Z and 0–9'
            )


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
            checked_defaults(values, lambda name: prefix + name),
            None if episodes is None else int(EPISODES.parse(episodes, prefix + "episodes")),
            plain(str(note)),
        )

    shared = {key: value for key, value in learning.items() if not isinstance(value, dict)}
    advice = {"": read(shared, "learning.")}
    for key, table in learning.items():
        if isinstance(table, dict):
            learner = key.replace("_", "-")
            if learner != PREDICTION:
                _check_built_in(learner, f"[learning.{learner}]")
            advice[learner] = read(table, f"learning.{learner}.")
    return advice
