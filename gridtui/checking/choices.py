"""How a program picks its moves: how much it explores, and what it does with a tie."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Flags, Ints
from gridtui.checking.diagnosis import Finding
from gridtui.checking.ledger import Ledger
from gridtui.checking.wording import finding_at
from gridtui.words import count, percent, to_digits

MOST_LOOKED_AT = 6000  # steps, in each stretch
FEWEST_TELLING = 100
LUCKY_FINDS = 3  # that a fair coin would have made, for the first of ties to be to blame


class Choices:
    """The moves made on some steps, beside the table's rows."""

    def __init__(self, ledger: Ledger, steps: Ints) -> None:
        steps = steps[:: len(steps) // MOST_LOOKED_AT + 1]
        self.ledger, self.steps, self.action = ledger, steps, ledger.moves.action[steps]
        self.rows = ledger.rows_before(steps, ledger.moves.state[steps])

    @cached_property
    def is_best(self) -> Flags:
        """[step, action]."""
        best: Flags = self.rows == np.fmax.reduce(self.rows, axis=1)[:, None]
        return best

    def _is_among(self, moves: Flags) -> Flags:
        among: Flags = moves[np.arange(len(self.steps)), self.action]
        return among

    @property
    def exploring(self) -> float | None:
        """The ε of an ε-greedy choice that strays from the best moves as often."""
        chances_to_stray = (1 - self.is_best.mean(axis=1)).sum()
        if chances_to_stray < FEWEST_TELLING:
            return None
        return min(float((~self._is_among(self.is_best)).sum() / chances_to_stray), 1)

    @property
    def takes_the_worst(self) -> bool:
        is_worst = self.rows == self.rows.min(axis=1, keepdims=True)
        is_clear = is_worst.sum(axis=1) == 1
        usual = (1 + 1 / self.ledger.width) / 2
        taken = self._is_among(is_worst)[is_clear]
        return len(taken) > FEWEST_TELLING and bool(taken.mean() > usual)

    @property
    def first_of_ties(self) -> float:
        """How much more often than by chance it takes the first of tied moves, from 0 to 1."""
        ties = self.is_best.sum(axis=1)
        is_tied = (ties > 1) & self._is_among(self.is_best)
        if is_tied.sum() < FEWEST_TELLING:
            return 0
        by_chance = (1 / ties[is_tied]).mean()
        is_first = (self.action == self.is_best.argmax(axis=1))[is_tied]
        return float((is_first.mean() - by_chance) / (1 - by_chance))


def _learning_steps(ledger: Ledger) -> Ints:
    """Without the episodes that only test. Until it has learned anything, nobody can tell which."""
    if not len(ledger.step):
        return np.arange(ledger.steps)
    is_learning = ledger.is_learning | (np.arange(ledger.steps) < ledger.step[0])
    # Where many steps change nothing, an episode without a change need not be a test.
    is_sparse = (ledger.written > 0)[ledger.is_learning].mean() < 0.9
    return np.arange(ledger.step[-1] + 1) if is_sparse else np.flatnonzero(is_learning)


def chooses_at_random(ledger: Ledger) -> bool:
    return (Choices(ledger, _learning_steps(ledger)).exploring or 0) > 0.9


class Exploration(NamedTuple):
    at_first: float
    in_the_end: float
    variable: int | None = None  # the program's own ε, if its moves bear that out

    def __str__(self) -> str:
        about = "about " if self.variable is None else ""
        first, last = (percent(to_digits(round(share, 4), 2)) for share in self[:2])
        if first == last:
            return f"exploring {about}{first} of the time" if self.at_first else "never exploring"
        return f"exploring {about}{first} of the time at first and {last} in the end"


def exploring_of(ledger: Ledger) -> Exploration | None:
    steps, moves = _learning_steps(ledger), ledger.moves
    named = [
        (Exploration(float(one[steps[0]]), float(one[steps[-1]]), number), one)
        for number, one in ledger.numbered("epsilon").items()
    ]
    # Sarsa picks its move before the last update, which changes this row if it stood still.
    steps = steps[moves.state[steps] != moves.state[steps - 1]]
    choices = Choices(ledger, steps)
    if (overall := choices.exploring) is None:  # nearly all its moves were tied
        return named[0][0] if len(named) == 1 else None
    weights = 1 - choices.is_best.mean(axis=1)
    for exploring, epsilons in named:
        expected = float(np.average(epsilons[choices.steps], weights=weights))
        if abs(overall - expected) < 0.2 * expected + 3 * np.sqrt(expected / weights.sum()) + 0.01:
            return exploring
    is_made = (
        np.bincount(ledger.own_entry, minlength=len(ledger.first)).reshape(-1, ledger.width) > 0
    )
    if (~(choices.is_best & is_made[moves.state[choices.steps]]).any(axis=1)).mean() > 0.1:
        return None  # its best moves are often ones that it never makes: they may be forbidden
    parts = (Choices(ledger, part).exploring for part in np.array_split(steps, 6))
    known = [share for share in parts if share is not None] or [overall]
    is_steady = abs(known[0] - known[-1]) < 0.5 * overall + 0.02
    return Exploration(overall, overall) if is_steady else Exploration(known[0], known[-1])


def remarks_on_choices(ledger: Ledger) -> list[str]:
    choices = Choices(ledger, _learning_steps(ledger))
    if choices.takes_the_worst:
        return ["It usually takes the move with the lowest value. Is argmin meant there?"]
    named, measured = ledger.numbers("epsilon"), choices.exploring
    if not (len({one.tobytes() for one in named}) == 1 and measured):
        return []
    usual = float(np.average(named[0][choices.steps], weights=1 - choices.is_best.mean(axis=1)))
    if not (usual < 0.4 and abs(measured + usual - 1) < 0.05):
        return []
    return [
        f"By its ε it should explore {percent(usual)} of the time, not {percent(measured)}. "
        "Is the comparison with ε the wrong way round?"
    ]


def favours_the_first(ledger: Ledger) -> bool:
    late = np.arange(ledger.steps // 2, ledger.steps)
    return (
        max(Choices(ledger, steps).first_of_ties for steps in (late, np.arange(ledger.steps))) > 0.3
    )


def stuck_on_a_tie(ledger: Ledger) -> Finding | None:
    """Its start is still undecided at the end, and fair tie-breaking would have found a reward."""
    moves, start = ledger.moves, ledger.moves.state[ledger.episode_began[-1]]
    row = ledger.last[start]
    is_tied = (row == row.max()).sum() > 1 and row.max() <= ledger.first.reshape(ledger.last.shape)[
        start
    ].max()
    if not (is_tied and favours_the_first(ledger)):
        return None
    found = int((moves.reward > 0).sum())
    if _finds_by_chance(ledger) < LUCKY_FINDS * (found + 1):
        return None
    choices = Choices(ledger, np.arange(min(ledger.steps, MOST_LOOKED_AT - 1)))
    is_first = (choices.is_best.sum(axis=1) > 1) & (
        choices.action == choices.is_best.argmax(axis=1)
    )
    step = int(is_first.argmax())
    share = percent(float((moves.action == row.argmax()).mean()))
    outcome = f"found a reward only {count(found, 'time')}" if found else "never found a reward"
    return finding_at(
        ledger,
        step,
        "first-of-ties",
        "Where moves are tied it always takes the first, as argmax and argmin do. While all "
        f"values are equal that is the same move everywhere, so it {outcome}.",
        "it is stuck on the first of tied moves",
        expected="a move drawn at random from those that are tied",
        got=f"action {row.argmax()}, on {share} of all its steps",
        fix="best = np.flatnonzero(Q[state] == Q[state].max())\naction = np.random.choice(best)",
    )


def _finds_by_chance(ledger: Ledger) -> float:
    """How often a walker that drew its moves evenly would have met a prize in as many steps."""
    stage, moves = ledger.recording.venue.world.stages[0], ledger.moves
    if not stage.has_rules:  # then all that can be told is that it went nowhere
        is_still = (moves.state == moves.next_state).mean() > 0.5 and not moves.reward.any()
        return LUCKY_FINDS * float(is_still and ledger.steps > 2000)
    lengths = np.bincount(ledger.episode)
    was_cut = (moves.is_last & ~moves.ended).any() or not moves.is_last.any()
    pays, after = stage.dynamics.reward > 0, stage.dynamics.next_state
    chance = length = np.zeros(stage.size)
    for _ in range(min(lengths.max() if was_cut else 200, 10**7 // pays.size, 1000)):
        chance = stage.expect(np.where(pays, 1, chance[after])).mean(axis=1)
        length = stage.active * (1 + stage.expect(length[after]).mean(axis=1))
    return float(ledger.steps * chance[stage.starts].mean() / length[stage.starts].mean())
