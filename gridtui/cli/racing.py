"""Who runs in a race."""

from collections.abc import Sequence

from gridtui.engine.setup import opening_algorithm, require_learner
from gridtui.engine.variations import Contender, Variations, contenders, names_in, setups_for
from gridtui.errors import InputError
from gridtui.settings import RULES, OptionValues, flag
from gridtui.worlds import World
from gridtui.worlds.spec import MOST_RACERS


def racers_for(world: World, names: Sequence[str], variations: Variations) -> list[Contender]:
    usual = world.racers
    if any(len(values) > 1 for values in variations.values()):  # then the values race
        usual = (opening_algorithm(world, variations, must_learn=True).name,)
    racers = contenders(names_in(names) or usual, variations, flag)
    for racer in racers:
        require_learner(racer.algorithm, world.name)
    if not 2 <= len(racers) <= MOST_RACERS:
        raise InputError(
            f"a race takes 2 to {MOST_RACERS} lanes, but this makes {len(racers)}; "
            "give --algo for each learner, or one setting several values, as in --alpha 0.1,0.5"
        )
    for setup in setups_for(world, racers):
        setup.task.check()
    return racers


def shared_by(racers: Sequence[Contender]) -> OptionValues:
    """The settings for watching one of them alone. Of several values, that is the first."""
    everyones = {name: value for _, own in reversed(racers) for name, value in own.items()}
    return {name: value for name, value in everyones.items() if name not in RULES}
