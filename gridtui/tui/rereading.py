"""Reading a user's learner again, after they have edited it."""

from collections.abc import Collection
from contextlib import suppress

from gridtui.engine.learner import Algorithm
from gridtui.engine.setup import Setup, configure
from gridtui.errors import InputError
from gridtui.settings import RULES, OptionValue, OptionValues


def read_again(algorithm: Algorithm) -> Algorithm:
    if algorithm.is_built_in:
        return algorithm
    from gridtui.engine.own_learner import load_own

    return load_own(algorithm.name, algorithm.title)


def has_changed(old: Algorithm, new: Algorithm) -> bool:
    return old.recipe != new.recipe


def kept_the_old(fault: InputError) -> str:
    return f"{str(fault).removesuffix('.')}. The last version that loaded is still in use."


def still_fitting(options: OptionValues, algorithm: Algorithm) -> OptionValues:
    """Those that the file still has, with values that it still takes."""
    kept: dict[str, OptionValue] = {}
    for name, value in options.items():
        if name in algorithm.own_options:
            with suppress(InputError):
                kept[name] = algorithm.own_options[name].kind.parse(value, name)
        elif name in algorithm.option_names or name in RULES:
            kept[name] = value
    return kept


def carried_over(setup: Setup, algorithm: Algorithm, given: Collection[str]) -> Setup:
    """What the user set, by an option or on screen, stays. The rest follows the new DEFAULTS."""
    usual = configure(setup.world, setup.algorithm, {}).options
    chosen = {
        name: value
        for name, value in setup.options.items()
        if name != "policy" and (name in given or value != usual[name])
    }
    return configure(setup.world, algorithm, still_fitting(chosen, algorithm))
