"""A world's rules, in words and as data, so that every result can say what it assumed."""

from collections.abc import Collection

from gridtui.words import count, in_full, number
from gridtui.worlds.spec import CLIFF, FLOORS, GOAL, HOLE, START, WALL, Tile
from gridtui.worlds.stage import sends_on
from gridtui.worlds.world import World

_MOVES = {
    "four": "four moves",
    "king": "king's moves",
    "king-stay": "king's moves, or stay",
    "left-right": "moves left and right",
}


def rules_in_words(world: World, gamma: float, varied: Collection[str] = ()) -> str:
    """`varied` has the rules that differ from one run to another."""
    spec, (height, width), stage = world.spec, world.shape, world.stages[0]
    if not stage.has_map:
        return (
            f"It has {count(stage.outside, 'state')} and {count(len(stage.directions), 'action')}."
        )
    motion = [f"{height}×{width} cells", _MOVES[spec.moves]]
    if spec.blocked == "forbid":
        motion.append("none offered into a wall")
    if spec.slip or "slip" in varied:
        way = "sideways" if spec.slips_sideways else "any other way"
        chance = "the chance shown" if "slip" in varied else f"chance {number(spec.slip)}"
        motion.append(f"slips {way} with {chance}")
    if any(spec.wind or ()):
        motion.append("gusty wind" if spec.gusty else "wind")
    if spec.start != "marked":
        motion.append("starts anywhere")
    elif (starts := world.stages[0].letters.count(START)) > 1:
        motion.append(f"{starts} equally likely starts")

    earned = " or ".join(map(in_full, spec.step_rewards))
    if len(spec.step_rewards) > 1:
        earned += " at random"
    rewards = [f"A step earns {'the reward shown' if 'step_reward' in varied else earned}"]
    if spec.bump_reward is not None:
        rewards.append(f"a bump {in_full(spec.bump_reward)}")
    rewards += [_tile_in_words(letter, tile) for letter, tile in _special_tiles(world).items()]
    discount = "as shown" if "gamma" in varied else f"= {in_full(gamma)}"
    return f"Rules: {', '.join(motion)}. {'; '.join(rewards)}. Discount γ {discount}."


def rules_record(world: World, gamma: float) -> dict[str, object]:
    """Under the keys of a world file."""
    keys = ("moves", "blocked", "slip", "slip_to", "wind", "gusty", "step_reward", "bump_reward")
    record = {key: getattr(world.spec, key) for key in (*keys, "start")}
    return {**record, "gamma": gamma, "tiles": _special_tiles(world)}


def _special_tiles(world: World) -> dict[str, Tile]:
    """Those on the map that need explaining, the standard ones first."""
    used = {letter for stage in world.stages for letter in set(stage.letters)}
    order = [GOAL, HOLE, CLIFF, *sorted(used - {GOAL, HOLE, CLIFF})]
    tiles = world.stages[0].tiles
    used -= {letter for letter in FLOORS + WALL + START if tiles[letter] == Tile()}
    return {letter: tiles[letter] for letter in order if letter in used}


def _tile_in_words(letter: str, tile: Tile) -> str:
    effects = [] if tile.reward is None else [f"earns {in_full(tile.reward)}"]
    if tile.ends:
        effects.append("ends the episode")
    elif isinstance(tile.sends_to, tuple):
        effects.append("sends to ({},{})".format(*tile.sends_to))
    elif tile.sends_to:
        effects.append("sends to the start")
    subject = f"leaving {letter}" if sends_on(tile) == "leaving" else letter
    return f"{subject} {' and '.join(effects) or 'is floor'}"
