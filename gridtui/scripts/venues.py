"""A script's environment as one of our worlds. A map is used only if it has the very same rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from gridtui.checking.recording import Venue
from gridtui.errors import InputError
from gridtui.worlds import MapOptions, Stage, World, parse_world
from gridtui.worlds.listed import ListedWorld, Transition
from gridtui.worlds.spec import CLIFF, FLOOR, GOAL, HOLE, START, WALL


class Description(Struct):
    """As the recorder gives it."""

    name: str
    states: int
    actions: int
    start: int
    parts: tuple[tuple[int, int], ...]  # of an observation: the range of each
    world: str = ""  # the file of one of our own
    grid: tuple[int, ...] = ()
    letters: str = ""
    starts: tuple[int, ...] = ()
    transitions: list[list[list[Transition]]] = []


def venue_of(about: Description) -> Venue:
    same_order = tuple(range(about.actions))
    about.starts = about.starts or (max(about.start, 0),)
    with suppress(InputError):
        if about.world:
            world = parse_world(about.world, f"{about.name}.toml", MapOptions(gamma=0.99))
            if world.stages[0].offered.shape == (about.states, about.actions):
                return Venue(about.name, about.states, world, same_order)
        for world in _maps_to_try(about):
            if actions := _our_actions(about, world.stages[0]):
                return Venue(about.name, about.states, world, actions)
    parts = [range(*part) for part in about.parts]
    world = ListedWorld(about.name, parts, about.actions, about.starts, about.transitions)
    return Venue(about.name, about.states, world, same_order)


def _maps_to_try(about: Description) -> Iterator[World]:
    if not (about.grid and about.transitions and about.actions == 4):
        return
    letters = about.letters if len(about.letters) == about.states else _letters_of(about)
    pays: defaultdict[str, Counter[float]] = defaultdict(Counter)
    for state, row in enumerate(about.transitions):
        if letters[state] not in (GOAL, HOLE, CLIFF, WALL):
            for _, to, reward, _ in (one for possible in row for one in possible):
                pays[letters[to] if letters[to] in (GOAL, HOLE) else FLOOR][reward] += 1
    usual = {letter: found.most_common(1)[0][0] for letter, found in pays.items()}
    step_reward = usual.pop(FLOOR, 0.0)
    usual = {letter: pay for letter, pay in usual.items() if (letter, pay) != (GOAL, step_reward)}
    if CLIFF in letters:
        usual[CLIFF] = min(pays[FLOOR])

    width = about.grid[1]
    rows = [letters[at : at + width] for at in range(0, len(letters), width)]
    tiles = "".join(f"[tiles.{letter}]\nreward = {pay}\n" for letter, pay in usual.items())
    for slip in sorted({1 - one[0] for one in about.transitions[about.starts[0]][0]} | {0}):
        keys = f"map = {rows}\nslip = {slip}\nstep_reward = {step_reward}\ngamma = 0.99\n"
        yield parse_world(keys + tiles, f"{about.name}.toml")


def _letters_of(about: Description) -> str:
    """For a grid that has no map of its own, such as CliffWalking."""
    prizes, seen, frontier = {}, set(about.starts), list(about.starts)
    rewards = set()
    while frontier:
        for _, to, reward, ends in (
            one for row in about.transitions[frontier.pop()] for one in row
        ):
            if ends:
                prizes[to] = reward
                continue
            rewards.add(reward)
            if to not in seen:
                seen.add(to)
                frontier.append(to)
    letters = dict.fromkeys(seen, FLOOR) | dict.fromkeys(about.starts, START)
    letters |= {to: GOAL if pay == max(prizes.values()) else HOLE for to, pay in prizes.items()}
    never_stood_on = CLIFF if len(rewards) > 1 else WALL
    return "".join(letters.get(state, never_stood_on) for state in range(about.states))


def _our_actions(about: Description, stage: Stage) -> tuple[int, ...]:
    """For each of its actions, the one of ours that does just the same in every state."""
    if stage.size != about.states or set(stage.starts.tolist()) != set(about.starts):
        return ()
    states = (stage.active & stage.reachable).nonzero()[0].tolist()

    def is_same(state: int, theirs: int, ours: int) -> bool:
        chances = Counter[tuple[int, float, bool]]()
        for chance, to, reward, ends in about.transitions[state][theirs]:
            chances[to, reward, ends] += round(chance * 1e9)
        for (to, reward), chance in stage.transitions(state, ours).items():
            chances[to, reward, bool(stage.ends[to])] -= round(chance * 1e9)
        return all(abs(left) < 10 for left in chances.values())

    found: list[int] = []
    for theirs in range(about.actions):
        unused = (ours for ours in range(about.actions) if ours not in found)
        same = (ours for ours in unused if all(is_same(at, theirs, ours) for at in states))
        if (ours := next(same, None)) is None:
            return ()
        found.append(ours)
    return tuple(found)
