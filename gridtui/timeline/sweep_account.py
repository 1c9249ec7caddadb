"""A planner's sweep in words, with one cell's update in its real numbers."""

import math
from typing import NamedTuple

import numpy as np

from gridtui.arrays import Floats
from gridtui.engine.learner import plain_rule
from gridtui.engine.planner_run import Sweep
from gridtui.learners import NONE
from gridtui.timeline.frame import Entry, Frame, WorkedUpdate
from gridtui.timeline.phrases import Part, Phrase, Role, phrase
from gridtui.timeline.workings import TARGET, Sum, fill_in, plain_update, sums_of
from gridtui.words import count, number


def changes(sweep: Sweep, values: Floats) -> Floats:
    """By state. A cell that an edit has closed loses its value, but not to the sweep."""
    return np.where(sweep.moves.any(axis=1), np.abs(values - sweep.before), 0)


class SweepAccount(NamedTuple):
    sweep: Sweep | None
    values: Floats  # after it
    changed: int

    def event(self, frame: Frame, worked: WorkedUpdate | None) -> list[Phrase]:
        if not self.sweep:
            return [phrase("Every value starts at 0.")]
        event = f"Sweep {frame.step:,} changed {count(self.changed, 'value')}"
        how = ", from the previous sweep's values" if frame.setup.algorithm.is_built_in else ""
        return [phrase(f"{event}{how}."), phrase(f"{event}.")]

    def worked_update(self, frame: Frame, inspected: int | None) -> WorkedUpdate | None:
        if not (sweep := self.sweep):
            return None
        in_reach = changes(sweep, self.values) * frame.stage.reachable
        state = int(in_reach.argmax()) if in_reach.any() else frame.subject
        if inspected is not None and sweep.moves[inspected].any():
            state = inspected
        if not sweep.moves[state].any():  # an edit has since changed what the cell is
            return None

        old, new = float(sweep.before[state]), float(self.values[state])
        changed, name = Entry(state, NONE, new), Part(frame.stage.name(state), "changed")
        lookahead = sweep.lookahead[state]
        best = int(np.where(sweep.moves[state], lookahead, -np.inf).argmax())
        if sweep.weights is not None:  # of the moves that count
            best = int(np.where(sweep.weights[state] > 0, lookahead, -np.inf).argmax())
        worked_out, numbers = _over_the_moves(sweep, state, best)
        if not math.isclose(worked_out, new, abs_tol=1e-12 * np.abs(lookahead).max()):
            plain = sums_of(plain_update(state, NONE, old, new), plain_rule("V"), name, None)
            return WorkedUpdate(changed, (), plain)

        symbols = frame.setup.algorithm.rule.partition(" ← ")[2]
        whole = Sum(name, symbols, numbers, Part(number(new), "changed", "new", new))
        sources, best_move = _one_move(frame, sweep, state, best)
        sums = (best_move, whole) if best_move else (whole,)
        return WorkedUpdate(changed, sources, sums, by_move=lookahead)

    def remark(self, frame: Frame) -> str:
        if not self.sweep:
            return ""
        if not frame.position.settled:
            return self.sweep.remark
        largest = changes(self.sweep, self.values).max()
        how = f"No value changed by more than {number(largest)}." if largest else ""
        return f"{how} {self.sweep.remark}".strip()


def _over_the_moves(sweep: Sweep, state: int, best: int) -> tuple[float, Phrase]:
    """The maximum of the moves' values, or their mean under the policy; and that in numbers."""
    lookahead, actions = sweep.lookahead[state], np.flatnonzero(sweep.moves[state]).tolist()
    terms = {f"q{action}": lookahead[action] for action in actions}
    if sweep.weights is None:
        result, working = lookahead[best], f"max({', '.join(f'{{{name}}}' for name in terms)})"
    else:
        weights = sweep.weights[state]
        result, actions = weights @ lookahead, [action for action in actions if weights[action]]
        working = " + ".join(f"{number(weights[action])}×{{q{action}}}" for action in actions)
        if len(actions) > 1 and (weights[actions] == 1 / len(actions)).all():
            working = f"({' + '.join(f'{{q{action}}}' for action in actions)})/{len(actions)}"
    return float(result), fill_in(working, terms, {f"q{best}": "strong"})


def _one_move(
    frame: Frame, sweep: Sweep, state: int, action: int
) -> tuple[tuple[Entry, ...], Sum | None]:
    """The cells that a move's value comes from, and how; unless the numbers say otherwise."""
    stage, gamma = frame.stage, frame.setup.gamma
    chances, reward = stage.next_states(state, action), stage.mean_reward[state, action]
    sources = tuple(Entry(landing, NONE, sweep.before[landing]) for landing in chances)
    result = reward + gamma * sum(chances[source.state] * source.value for source in sources)
    if not math.isclose(result, sweep.lookahead[state, action], abs_tol=1e-12 * abs(reward)):
        return (), None

    terms = {f"v{source.state}": source.value for source in sources}
    roles: dict[str, Role] = dict.fromkeys(terms, "source")
    future = " + ".join(f"{number(chance)}×{{v{to}}}" for to, chance in chances.items())
    symbols, future = "R + γΣpV′", f"({future})"
    if len(sources) == 1:
        symbols, future, roles = "R + γV′", "{future}", {"future": "source"}
        terms["future"] = sources[0].value
    terms |= {"reward": float(stage.without_dust(reward)), "gamma": gamma}
    working = "{reward} + {gamma}×" + future
    name = Part(f"move {stage.directions[action].arrow}", "strong")
    return sources, Sum(
        name,
        symbols,
        fill_in(working, terms, roles),
        Part(number(result), "strong", TARGET, result),
    )
