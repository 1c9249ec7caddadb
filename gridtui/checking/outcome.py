"""How good a program's last policy is, and why it is no better."""

import math
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats, distinct
from gridtui.checking.choices import favours_the_first
from gridtui.checking.ledger import Ledger
from gridtui.checking.recording import Venue
from gridtui.checking.rule import Reading
from gridtui.exact import Answer, answer_or_reason, best_actions
from gridtui.exact.policies import follow
from gridtui.judging import Judgement, best_merit, mistakes
from gridtui.words import count, number, percent, to_digits
from gridtui.worlds import Stage

NEAR_ENOUGH = 0.05  # of the best policy's return
LITTLE_EXPLORING, FEW_TRIES = 0.02, 10
ON_POLICY = ("sarsa", "expected-sarsa", "n-step-sarsa", "sarsa-lambda", "mc")


class Ending(NamedTuple):
    outcome: str
    reasons: list[str]


def in_our_order(table: Floats, venue: Venue) -> Floats:
    """[state, action], for the venue's stage. That may have one more state, for the end."""
    ours = np.zeros((venue.world.stages[0].size, table.shape[1]))
    columns = list(venue.actions) if table.shape[1] > 1 else [0]
    ours[: len(table), columns] = np.nan_to_num(table, nan=0, posinf=np.inf, neginf=-np.inf)
    return ours


def gamma_of(ledger: Ledger, reading: Reading) -> float:
    """The one that its updates show; or else the one that it names, or the world's."""
    return reading.gamma or next(
        iter(ledger.constants("gamma")), ledger.recording.venue.world.gamma
    )


def judge(ledger: Ledger, table: Floats, reading: Reading, exploring: float | None) -> Ending:
    """`exploring` is how much it did in the end."""
    venue, moves = ledger.recording.venue, ledger.moves
    unpaid = [] if moves.reward.any() else [_no_reward(ledger)]
    stage = venue.world.stage_at(ledger.end)
    gamma = gamma_of(ledger, reading)
    answer = answer_or_reason(stage, min(gamma, 1))
    if not isinstance(answer, Answer) or not (gamma and _is_a_policy(ledger, reading)):
        return Ending("", unpaid)

    table = in_our_order(-table if reading.minimises else table, venue)
    greedy = best_actions(table, stage.offered)
    judgement = Judgement(stage, min(gamma, 1), greedy)
    best, merit = best_merit(stage, min(gamma, 1), answer), judgement.merit(answer)
    if best.measure == "steps":
        ideal, mean = f"takes {count(best.amount, 'step')}", " on average" * stage.has_luck
        does = {"steps": f"takes {count(merit.amount, 'step')}{mean}", "falls in": "ends in a hole"}
        words = does.get(merit.measure, "never reaches the goal")
    else:
        ideal = f"expects {_roughly(best.amount)}"
        words = f"expects a return of {_roughly(judgement.value)}"
        words = words if math.isfinite(judgement.value) else "never finishes"
    if judgement.is_optimal(answer):
        return Ending(f"Its greedy policy is optimal: it {words}.", [])

    met = list(follow(stage, answer.route))
    worse = int(mistakes(greedy, answer)[met].sum())
    outcome = (
        f"Its greedy policy {words}; an optimal one {ideal}. It has a worse move in "
        f"{worse} of the {count(len(met), 'state')} that an optimal one can meet."
    )
    is_near = answer.start_value - judgement.value < NEAR_ENOUGH * abs(answer.start_value)
    if reading.findings or is_near or unpaid or not reading.name:
        return Ending(outcome, unpaid)
    tries = np.bincount(ledger.own_entry, minlength=len(ledger.first)).reshape(-1, ledger.width)
    needed = (
        answer.route & (mistakes(greedy, answer) & np.isin(np.arange(stage.size), met))[:, None]
    )
    fewest = in_our_order(tries.astype(float), venue)[needed].min(initial=math.inf)
    is_safer = bool(stage.hazards.any()) and not stage.is_random and merit.measure == "steps"
    return Ending(outcome, [_why_not_better(ledger, reading, exploring, fewest, is_safer)])


def _is_a_policy(ledger: Ledger, reading: Reading) -> bool:
    """A table that it keeps in an order of its own would be misread."""
    if ledger.width == 1 or not len(ledger.step):
        return False
    is_stepwise = ledger.has_own_update[ledger.step].mean() > 0.9
    return bool(reading.name or reading.findings or is_stepwise)


def _why_not_better(
    ledger: Ledger, reading: Reading, exploring: float | None, fewest_tries: float, is_safer: bool
) -> str:
    if reading.name in ON_POLICY and is_safer:
        return (
            "That is no fault: this rule counts the cost of its own exploring, "
            "so it keeps away from danger."
        )
    if exploring is not None and exploring < LITTLE_EXPLORING and fewest_tries < FEW_TRIES:
        return (
            f"Exploration was gone too early. It explored {percent(to_digits(exploring, 2))} of "
            f"the time in the end, and had tried one of the best moves only "
            f"{count(fewest_tries, 'time')}. Let ε fall more slowly, or give it a floor."
        )
    if not ledger.recording.is_whole:
        return "That may be only because it had not finished."
    if reading.rule and reading.rule.is_shaped:
        return "Its own rewards may ask for another policy than the world's do."
    if ledger.recording.venue.world.stages[0].is_random and (reading.alpha or 0) > 0.3:
        return f"With α {number(reading.alpha or 0)}, each slip swings its values. Try a smaller α."
    return "It needs more episodes, or more exploring."


def _no_reward(ledger: Ledger) -> str:
    episodes = count(int(ledger.episode[-1]) + 1, "episode")
    fix = "Train for longer, explore more, or start Q above 0."
    stage = ledger.recording.venue.world.stages[0]
    if (
        stage.has_rules
        and (needed := _steps_to_a_reward(stage)) > np.bincount(ledger.episode).max()
    ):
        fix = "None can be reached from the start."
        if math.isfinite(needed):
            fix = f"The nearest is {count(needed, 'step')} away, and no episode was that long."
    elif ledger.width > 1 and favours_the_first(ledger):
        fix = "It takes the first of tied moves; draw one at random, and train for longer."
    return f"No reward was seen in {episodes}: the world never paid anything. {fix}"


def _steps_to_a_reward(stage: Stage) -> float:
    here, seen, steps = stage.starts, np.zeros(stage.size, bool), 1
    while len(here):
        if stage.dynamics.reward[here].any():
            return steps
        seen[here] = True
        landings = distinct(stage.dynamics.next_state[here].ravel())
        here, steps = landings[~seen[landings]], steps + 1
    return math.inf


def _roughly(amount: float) -> str:
    return number(to_digits(amount, 3))
