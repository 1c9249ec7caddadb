"""Several learners and settings at once, for a comparison or a race."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from gridtui import catalog
from gridtui.engine.learner import Algorithm
from gridtui.engine.setup import (
    Setup,
    check_used,
    configure,
    is_a_path,
    load_algorithm,
    with_own_parsed,
)
from gridtui.errors import InputError
from gridtui.settings import (
    RULES,
    OptionValue,
    OptionValues,
    checked,
    split_values,
    symbol_of,
    written,
)
from gridtui.worlds import World
from gridtui.worlds.reading import with_rules
from gridtui.worlds.world import MAX_OUTCOMES

MOST_CONFIGURATIONS = 500
MOST_OUTCOMES = 2 * MAX_OUTCOMES  # over all the worlds of a sweep
_OWN_VALUES = re.compile(r"[:,]\s*([\w-]+)\s*=")

Variations = Mapping[str, Sequence[OptionValue]]  # by option name


class Contender(NamedTuple):
    algorithm: Algorithm
    options: OptionValues  # one value for each setting or rule that the user gave


def contenders(
    names: Iterable[str],
    shared: Variations,
    place: Callable[[str], str] = str,
    faults: list[str] | None = None,
) -> list[Contender]:
    """Each learner, with every combination of the values given for what it uses.

    A name may be followed by values that are for it alone: `td:alpha=0.05,0.1`. Given a list of
    `faults`, a file that cannot be loaded is noted there and left out, unless none is left.
    """
    texts = list(dict.fromkeys(names))
    wanted = list(dict.fromkeys(map(_name_in, texts)))
    loaded = _load_each(wanted, faults)
    entries = [_with_own_values(text, loaded) for text in texts if _name_in(text) in loaded]
    algorithms = list(loaded.values())
    if len(loaded) == len(wanted):  # otherwise a setting may be for a file that is left out
        check_used(shared, algorithms, place)
    _check_one_task(algorithms)
    varied = [(one, _used_by(one, shared, place) | own) for one, own in entries]
    size = sum(prod(map(len, values.values())) for _, values in varied)
    if size > MOST_CONFIGURATIONS:
        raise InputError(
            f"that makes {size:,} configurations but the limit is {MOST_CONFIGURATIONS}; "
            "give fewer values"
        )
    return [
        Contender(algorithm, dict(zip(values, combination, strict=True)))
        for algorithm, values in varied
        for combination in product(*values.values())
    ]


def usual_rivals(world: World) -> list[str]:
    """The world's first three learners, of those that have the first one's task."""
    learners = [name for name in world.learners if name in catalog.LEARNERS] or [*world.learners]
    predicts = learners[0] in catalog.PREDICTORS
    return [name for name in learners if (name in catalog.PREDICTORS) == predicts][:3]


def names_in(given: Iterable[str]) -> list[str]:
    """The learners of a repeated `--algo`, each of which may be a comma-separated list."""
    found = []
    for text in given:
        end = own.start() if (own := _OWN_VALUES.search(text)) else len(text)
        *names, last = text[:end].split(",")
        found += [*names, last + text[end:]]
    return [name.strip() for name in found]


def _name_in(text: str) -> str:
    return _OWN_VALUES.split(text)[0]


def _load_each(names: Sequence[str], faults: list[str] | None) -> dict[str, Algorithm]:
    loaded = {}
    for name in names:
        try:
            loaded[name] = load_algorithm(name, among=names)
        except InputError as error:
            if faults is None or not is_a_path(name):
                raise
            faults.append(str(error))
    if faults and not loaded:
        raise all_failed(faults)
    return loaded


def all_failed(faults: Iterable[str]) -> InputError:
    return InputError(". Also, ".join(dict.fromkeys(faults)))


def _with_own_values(
    text: str, loaded: Mapping[str, Algorithm]
) -> tuple[Algorithm, dict[str, Sequence[OptionValue]]]:
    name, *parts = _OWN_VALUES.split(text)
    algorithm, own = loaded[name], dict[str, Sequence[OptionValue]]()

    def place(option: str) -> str:
        return f"{option} in {text[:60]}"

    for given, values in zip(parts[::2], parts[1::2], strict=True):
        option = given.replace("-", "_")
        option = option if option in algorithm.own_options else option.lower()
        each = [checked({option: one}, place, algorithm.adjustable) for one in split_values(values)]
        (option,) = each[0]
        if option in own:
            raise InputError(f"{place(option)} is given twice; list its values with commas")
        own[option] = list(dict.fromkeys(one[option] for one in each))
    check_used(own, [algorithm], place)
    return algorithm, own


def _used_by(
    algorithm: Algorithm, shared: Variations, place: Callable[[str], str]
) -> dict[str, Sequence[OptionValue]]:
    def parsed(name: str) -> list[OptionValue]:
        each = (with_own_parsed({name: value}, algorithm, place) for value in shared[name])
        return list(dict.fromkeys(one[name] for one in each))

    used = algorithm.option_names | RULES.keys()
    return {name: parsed(name) for name in shared if name in used}


def _check_one_task(algorithms: Sequence[Algorithm]) -> None:
    by_task = {algorithm.predicts: algorithm.name for algorithm in algorithms}
    if len(by_task) > 1:
        raise InputError(
            f"{by_task[True]} learns a given policy's values, but {by_task[False]} looks for the "
            "best policy, so they have no score in common; name learners of one kind"
        )


def setups_for(world: World, everyone: Sequence[Contender]) -> list[Setup]:
    """Those with the same rules share a world."""
    worlds: dict[object, World] = {}
    setups, outcomes = [], 0
    for algorithm, options in everyone:
        rules = {name: options[name] for name in RULES if name in options}
        if (key := tuple(rules.items())) not in worlds:
            is_as_given = rules.items() <= world.changed_rules.items()
            worlds[key] = world if is_as_given else with_rules(world, rules)
            if (outcomes := outcomes + worlds[key].outcomes) > MOST_OUTCOMES:
                raise InputError(
                    f"{world.name} would have over {MOST_OUTCOMES:,} outcomes in all, with so "
                    "many rules; give fewer values of the slip or the step reward"
                )
        setups.append(configure(worlds[key], algorithm, options))
    has_several_discounts = len({options.get("gamma") for _, options in everyone}) > 1
    if has_several_discounts and not setups[0].policy:  # their returns could not be compared
        return [setup._replace(task_gamma=world.gamma) for setup in setups]
    return setups


def variations_in(everyone: Sequence[Contender]) -> Variations:
    """Every value that was given, by option."""
    found: dict[str, dict[OptionValue, None]] = {}
    for _, options in everyone:
        for name, value in options.items():
            found.setdefault(name, {})[value] = None
    return {name: list(values) for name, values in found.items()}


def varied_in(everyone: Sequence[Contender]) -> list[str]:
    """The options that tell them apart: with several values, or not given to all that use them."""

    def is_varied(name: str) -> bool:
        users = (one for one in everyone if name in one.algorithm.option_names or name in RULES)
        return len({one.options.get(name) for one in users}) > 1

    return list(filter(is_varied, variations_in(everyone)))


def label_of(setup: Setup, varied: Iterable[str], with_title: bool = True) -> str:
    options = {**setup.options, **setup.world.rules}
    words = [setup.algorithm.title] if with_title else []
    for name in varied:
        if name in options:
            is_a_word = name in ("trace", "policy")
            symbol = "" if is_a_word else symbol_of(name, options)
            words.append(f"{symbol} {written(options[name])}".strip())
    return " ".join(words)
