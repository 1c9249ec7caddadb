"""gridtui from Python: load a world, train or compare learners, or solve it. See docs/python.md."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from gridtui import worlds
from gridtui.engine.solving import after_sweeps, exact_answer, planner_run
from gridtui.engine.variations import Contender, Variations, contenders, names_in, usual_rivals
from gridtui.errors import InputError
from gridtui.experiment import Results
from gridtui.experiment.comparison import Comparison, jobs_for, run_comparison
from gridtui.experiment.solution import Solution
from gridtui.settings import (
    ADJUSTABLE,
    EPISODES,
    OTHER_NAMES,
    RULES,
    RUNS,
    SEED,
    STEP,
    STEPS,
    SWEEPS,
    THREADS,
    Kind,
    OptionValue,
    OptionValues,
    checked,
)
from gridtui.worlds import MapOptions, World
from gridtui.worlds.reading import with_rules

__all__ = [
    "Comparison",
    "InputError",
    "Results",
    "Solution",
    "World",
    "compare",
    "load_world",
    "solve",
    "train",
]

Named = str | os.PathLike[str]
GivenLegend = str | Mapping[str, str]
GivenCell = str | tuple[int, int]
GivenReward = float | Sequence[float]  # several are drawn from


def load_world(
    name: Named,
    *,
    legend: GivenLegend | None = None,
    start: GivenCell | None = None,
    goal: GivenCell | None = None,
    like: str | None = None,
    slip: float | None = None,
    step_reward: GivenReward | None = None,
) -> World:
    """A built-in world by its name, or a world file by its path."""
    options = MapOptions.checked(legend, start, goal, like)
    rules = _checked({"slip": slip, "step_reward": step_reward})
    return worlds.load_world(name, options._replace(rules=rules))


def train(
    world: World | Named,
    algo: Named = "sarsa",
    *,
    episodes: int | None = None,
    steps: int | None = None,
    runs: int = 1,
    seed: int = 0,
    keep_runs: bool = True,
    threads: int | None = None,
    legend: GivenLegend | None = None,
    start: GivenCell | None = None,
    goal: GivenCell | None = None,
    like: str | None = None,
    **settings: object,
) -> Results:
    """Train as `gridtui train` does. Settings go by option name; write `lambda_` for λ."""
    options = _checked(settings)
    everyone = contenders([os.fspath(algo)], {name: [value] for name, value in options.items()})
    if len(everyone) > 1:
        raise InputError("train takes one value for each setting; use compare for several")
    world = _as_world(world, MapOptions.checked(legend, start, goal, like), options)
    return _run(world, everyone, seed, runs, episodes, steps, keep_runs, threads, faults=[])[0]


def compare(
    world: World | Named,
    algo: Named | Iterable[Named] = (),
    *,
    episodes: int | None = None,
    steps: int | None = None,
    runs: int = 100,
    seed: int = 0,
    keep_runs: bool = False,
    threads: int | None = None,
    legend: GivenLegend | None = None,
    start: GivenCell | None = None,
    goal: GivenCell | None = None,
    like: str | None = None,
    **settings: object,
) -> Comparison:
    """Compare as `gridtui compare` does. `algo` and each setting may be a list.

    A file that fails to load or to run is left out, with a warning.
    """
    variations = _variations(settings)
    first = {name: values[0] for name, values in variations.items()}
    if "gamma" in variations:
        first["gamma"] = max(map(float, variations["gamma"]))
    world = _as_world(world, MapOptions.checked(legend, start, goal, like), first)
    names = names_in(map(str, _listed(algo)))
    faults: list[str] = []
    everyone = contenders(names or usual_rivals(world), variations, faults=faults)
    comparison = _run(world, everyone, seed, runs, episodes, steps, keep_runs, threads, faults)
    for fault in faults:
        warnings.warn(fault, stacklevel=2)
    return comparison


def solve(
    world: World | Named,
    *,
    gamma: float | None = None,
    policy: Named | Sequence[str] | None = None,
    algo: Named | None = None,
    sweeps: int | None = None,
    step: int = 0,
    legend: GivenLegend | None = None,
    start: GivenCell | None = None,
    goal: GivenCell | None = None,
    like: str | None = None,
    slip: float | None = None,
    step_reward: GivenReward | None = None,
) -> Solution:
    """The optimal values and moves, or those of `policy`. `step` picks a changing world's map.

    With `sweeps`, they are what a planner has after that many, and the moves that then look best.
    """
    options = _checked({"gamma": gamma, "policy": policy, "slip": slip, "step_reward": step_reward})
    world = _as_world(world, MapOptions.checked(legend, start, goal, like), options)
    run, stage = planner_run(world, algo, options), world.stage_at(int(STEP.parse(step, "step")))
    if (count := _whole(SWEEPS, sweeps, "sweeps")) is None:
        answer = exact_answer(run, stage)
    elif stage is run.stage:
        answer = after_sweeps(run, [count])[count]
    else:
        raise InputError("a planner sees only a changing world's first map; leave out step")
    return Solution.of(run.setup.task, stage, answer, count)


def _run(
    world: World,
    everyone: Sequence[Contender],
    seed: int,
    runs: int,
    episodes: int | None,
    steps: int | None,
    keep_runs: bool,
    threads: int | None,
    faults: list[str],
) -> Comparison:
    seed, runs = int(SEED.parse(seed, "seed")), int(RUNS.parse(runs, "runs"))
    episodes, steps = _whole(EPISODES, episodes, "episodes"), _whole(STEPS, steps, "steps")
    threads = _whole(THREADS, threads, "threads")
    jobs = jobs_for(world, everyone, seed, runs, episodes, steps, keep_runs)
    return run_comparison(jobs, everyone, faults, threads=threads)


def _whole(kind: Kind, given: int | None, name: str) -> int | None:
    return None if given is None else int(kind.parse(given, name))


def _checked(settings: Mapping[str, object]) -> dict[str, OptionValue]:
    """Any that is not built in is kept as text, for the learner whose own setting it may be."""
    given, own = {}, dict[str, OptionValue]()
    for keyword, value in settings.items():
        if value is None:
            continue
        if (name := keyword.removesuffix("_")) in ADJUSTABLE | OTHER_NAMES:
            given[name] = value
        else:
            own[keyword] = str(value)
    if "policy" in given:
        given["policy"] = _policy_or_its_name(given["policy"])
    if isinstance(rewards := given.get("step_reward"), list | tuple | np.ndarray):
        given["step_reward"] = f"[{','.join(map(str, rewards))}]"
    return checked(given, known=ADJUSTABLE) | own


def _policy_or_its_name(given: object) -> str:
    """A drawing is told from a name by its line break."""
    if isinstance(given, str | os.PathLike):
        return str(given)
    if isinstance(given, list | tuple) and given and all(isinstance(row, str) for row in given):
        return "\n".join(given) + "\n"
    raise InputError(
        "policy must be random, optimal, a path, or rows such as ['>>G', '^#^'], "
        f"not {type(given).__name__}"
    )


def _variations(settings: Mapping[str, object]) -> Variations:
    lists = {name: _listed(given) for name, given in settings.items() if given is not None}
    variations: dict[str, list[OptionValue]] = {}
    for keyword, given in lists.items():
        if not given or any(one is None for one in given):
            raise InputError(f"{keyword} lacks a value; give at least one, or leave it out")
        for one in given:
            ((name, value),) = _checked({keyword: one}).items()
            if value not in variations.setdefault(name, []):
                variations[name].append(value)
    return variations


def _listed(given: object) -> list[object]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _as_world(world: World | Named, options: MapOptions, settings: OptionValues) -> World:
    rules = {name: settings[name] for name in RULES if name in settings}
    gamma = float(settings["gamma"]) if "gamma" in settings else None
    if not isinstance(world, World):
        return worlds.load_world(world, options._replace(gamma=gamma, rules=rules))
    if names := list(options.as_text()):
        raise InputError(f"{names[0]} is for reading a file; give it to load_world instead")
    return with_rules(world, rules) if rules else world
