"""Everything that decides a run: the world, the learner and the settings in force."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from gridtui import catalog
from gridtui.arrays import Flags, Floats
from gridtui.engine.learner import Algorithm, Learner, built_in
from gridtui.errors import InputError, nearest
from gridtui.exact import OPTIMAL, RANDOM, Policy
from gridtui.judging import Prediction, Task
from gridtui.settings import (
    ADJUSTABLE,
    COMMAND_OPTIONS,
    OPTIONS,
    OptionValue,
    OptionValues,
    Settings,
    in_order,
)
from gridtui.worlds import World

DEFAULT_EPISODES = 500


class Setup(NamedTuple):
    world: World
    algorithm: Algorithm
    options: OptionValues  # every setting in force, by option name
    task_gamma: float  # what it is judged by: the user's γ or the world's, never a learner's own
    policy: Policy | None = None  # whose values are wanted, in prediction

    @property
    def task(self) -> Task:
        if self.policy:
            return Prediction(self.world, self.gamma, self.policy)
        return Task(self.world, self.task_gamma)

    @property
    def all_options(self) -> OptionValues:
        """With the world's rules, where those were given as options."""
        return {**self.options, **self.world.changed_rules}

    @property
    def gamma(self) -> float:
        """What it learns with."""
        return float(self.options["gamma"])

    @property
    def lasting_epsilon(self) -> float:
        """How much exploring its values will count in the end: none, unless it is on-policy."""
        if not (self.algorithm.is_on_policy and "epsilon" in self.options):
            return 0
        settings = self.settings
        has_decay = settings.epsilon_decay < 1
        return min(settings.epsilon, settings.epsilon_min) if has_decay else settings.epsilon

    @property
    def settings(self) -> Settings:
        return Settings().changed(self.options)

    @property
    def episodes(self) -> int:
        """How long to train, unless told."""
        return self.algorithm.advice_in(self.world).episodes or DEFAULT_EPISODES

    @property
    def caveat(self) -> str:
        """Why this learner does not learn this world well, if that is known."""
        return self.algorithm.caveat_in(self.world, self.settings)

    def have_diverged(self, tables: Floats) -> Flags:
        """For each, whether it holds far more than any return could come to."""
        sizes: Floats = np.abs(tables).reshape(len(tables), -1).max(axis=1)
        return ~(sizes < self._largest_value)

    @property
    def _largest_value(self) -> float:
        if not (self.policy or self.options.get("trace") == "accumulating"):
            return 1e25  # θ has no bound, and nor has a bonus for exploring
        on_the_way, at_the_end = (
            max(map(abs, chain(*kind)), default=0)
            for kind in zip(*(stage.rewards for stage in self.world.stages), strict=True)
        )
        steps_that_count = 1 / max(1 - self.gamma, 1e-8)
        first = max(map(abs, self.settings.initial_q))
        return 100 * (on_the_way * steps_that_count + at_the_end + first) or 1e25

    def with_option(self, name: str, value: OptionValue) -> "Setup":
        task_gamma = float(value) if name == "gamma" else self.task_gamma
        return self._replace(options={**self.options, name: value}, task_gamma=task_gamma)

    def with_policy(self, policy: Policy) -> "Setup":
        return self._replace(options={**self.options, "policy": policy.name}, policy=policy)


def is_a_path(name: str) -> bool:
    return name.endswith(".py") or os.sep in name


def load_algorithm(name: str | os.PathLike[str], among: Sequence[str] = ()) -> Algorithm:
    """A built-in learner or planner by its name, or the user's own by its path.

    A file gets a title that tells it from those that it is `among`.
    """
    name = os.fspath(name)
    if not is_a_path(name):
        return built_in(name.lower())
    from gridtui.engine.own_learner import load_own, title_among

    return load_own(name, title_among(name, among))


def with_own_parsed(
    given: Mapping[str, OptionValue], algorithm: Algorithm, place: Callable[[str], str]
) -> OptionValues:
    """What a learner's own setting may be is known only once its file is loaded."""
    own = algorithm.own_options
    return {
        name: own[name].kind.parse(value, place(name)) if name in own else value
        for name, value in given.items()
    }


def configure(world: World, algorithm: Algorithm, given: OptionValues) -> Setup:
    """An option beats the world's default for the learner, then the world's, then the learner's."""
    options = {
        "max_steps": world.max_steps,
        **algorithm.defaults,
        "gamma": world.spec.gamma,
        **algorithm.advice_in(world).options,
        **given,
    }
    used = algorithm.option_names
    in_force = {name: options[name] for name in in_order(list(options)) if name in used}
    if not algorithm.predicts:
        return Setup(world, algorithm, in_force, float(given.get("gamma", world.gamma)))
    policy = load_policy(str(in_force["policy"]), world)
    return Setup(world, algorithm, in_force, float(in_force["gamma"])).with_policy(policy)


def load_policy(name: str, world: World) -> Policy:
    for policy in (RANDOM, OPTIMAL):
        if name == policy.name:
            return policy
    from gridtui.worlds.policy_file import parse_policy, read_policy

    if "\n" in name:  # from Python, the drawing itself
        return Policy("drawn", parse_policy(name, "policy", *world.stages))
    return Policy(name, read_policy(name, *world.stages))


def check_used(
    names: Iterable[str], algorithms: Sequence[Algorithm], place: Callable[[str], str]
) -> None:
    """`place` says how the user named an option."""
    own = [name for algorithm in algorithms for name in algorithm.own_options]
    for name in names:
        if name not in ADJUSTABLE and name not in own:
            has_a_file = not all(one.is_built_in for one in algorithms)
            otherwise = f"choose from {', '.join([*own, *ADJUSTABLE])}"
            otherwise += ", or declare it in the file's DEFAULTS" * has_a_file
            fix = nearest(name, [*own, *ADJUSTABLE, *COMMAND_OPTIONS], otherwise)
            raise InputError(f"{place(name)} is not a setting; {fix}")
        if name in OPTIONS and not any(name in one.option_names for one in algorithms):
            users = [other for other in catalog.LEARNERS if name in built_in(other).option_names]
            chosen = " or ".join(algorithm.name for algorithm in algorithms)
            is_own = name != "policy" and not all(one.is_built_in for one in algorithms)
            own_fix = "add it to the file's DEFAULTS, " if is_own else ""
            why = ": control finds a policy of its own" if name == "policy" else ""
            raise InputError(
                f"{place(name)} is not used by {chosen}{why}; "
                f"leave it out, {own_fix}or pick a learner that has it: {', '.join(users[:3])}"
            )


def opening_algorithm(world: World, options: Iterable[str], must_learn: bool = False) -> Algorithm:
    """The one that makes the world's point, if it can do what is asked; or else the first."""
    algorithm = built_in(world.spec.opens_with or world.learners[0])
    can_do = isinstance(algorithm, Learner) or not must_learn
    is_fit = can_do and algorithm.option_names.issuperset(OPTIONS.keys() & options)
    return algorithm if is_fit else built_in(world.learners[0])


def require_learner(algorithm: Algorithm, world: str) -> Learner:
    """For the commands that count episodes or draw seeds."""
    if not isinstance(algorithm, Learner):
        raise InputError(
            f"{algorithm.name} is a planner, so it has no episodes or seeds; watch it with "
            f"gridtui {world} --algo {algorithm.name}, or count its sweeps with "
            f"gridtui solve {world} --algo {algorithm.name}"
        )
    return algorithm
