"""Several learners or settings: which to run, and how they rank."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from gridtui.arrays import Floats, Ints
from gridtui.engine.learner import Learner
from gridtui.engine.setup import Setup, configure, settings_used
from gridtui.errors import InputError
from gridtui.experiment.results import Results
from gridtui.settings import OPTIONS, Value, written
from gridtui.worlds import World

MOST_CONFIGURATIONS = 500

Sweep = Mapping[str, Sequence[Value]]


def setups_for(world: World, learners: Sequence[Learner], sweep: Sweep) -> list[Setup]:
    """Each learner, with every combination of the values given for settings that it uses."""
    own = [{n: v for n, v in sweep.items() if n in settings_used(one)} for one in learners]
    if (size := sum(prod(map(len, values.values())) for values in own)) > MOST_CONFIGURATIONS:
        raise InputError(
            f"that makes {size:,} configurations but the limit is {MOST_CONFIGURATIONS}; "
            "give fewer values"
        )
    return [
        configure(world, learner, dict(zip(values, combination, strict=True)))
        for learner, values in zip(learners, own, strict=True)
        for combination in product(*values.values())
    ]


class Comparison(NamedTuple):
    results: Sequence[Results]
    sweep: Sweep

    @property
    def swept(self) -> list[str]:
        return [name for name, values in self.sweep.items() if len(values) > 1]

    @property
    def axis(self) -> str | None:
        """The numeric setting with the most values, if any was swept."""
        numeric = [n for n in self.swept if all(type(v) in (int, float) for v in self.sweep[n])]
        return max(numeric, key=lambda name: len(self.sweep[name]), default=None)

    def label(self, results: Results, leaving_out: str | None = None) -> str:
        shown = [name for name in self.swept if name in results.settings and name != leaving_out]
        values = [f"{OPTIONS[name].symbol} {written(results.settings[name])}" for name in shown]
        return " ".join([results.job.setup.algorithm.title, *values])

    @property
    def by_steps(self) -> bool:
        """Where the only reward is at the goal, every episode returns the same. Steps then rank."""
        world = self.results[0].job.setup.world
        return (
            world.judged_by_steps and world.spec.step_reward == 0 and not self.results[0].job.steps
        )

    def scores(self, results: Results) -> Floats | Ints:
        """By run; higher is better."""
        if self.by_steps:
            return -results.total_steps / results.episodes_run
        return results.learning_return

    @property
    def ranked(self) -> list[Results]:
        return sorted(self.results, key=lambda results: -self.scores(results).mean())
