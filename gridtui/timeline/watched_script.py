"""A script's run, as a timeline plays it: from the tape, and not by running anything."""

from copy import copy
from typing import NoReturn, Self

import numpy as np
from msgspec.structs import replace

from gridtui.arrays import Floats
from gridtui.checking.outcome import in_our_order
from gridtui.checking.picking import Examined
from gridtui.checking.recording import Changes, Moves, Recording
from gridtui.engine.knowledge import Knowledge, rows_differ
from gridtui.engine.loop import TRAIL_LENGTH, Position
from gridtui.engine.setup import Setup
from gridtui.exact import FEW_STATES, best_actions, best_values
from gridtui.judging import trace_path
from gridtui.learners import NONE, Update, even_policy
from gridtui.settings import OptionValue
from gridtui.timeline.frame import STEPS_ALOUD, FirstGoal, Frame, LastEpisode, Past
from gridtui.timeline.recorded import Recorded
from gridtui.timeline.script_account import ScriptAccount, ScriptOpening, rule_of
from gridtui.timeline.script_narrator import kind_for
from gridtui.worlds import Stage

FORBIDDEN = -1e9  # shown for a move that a script marks with −inf or nan


class WatchedScript:
    def __init__(self, setup: Setup, script: Recorded) -> None:
        self._setup, self._script, self._feed = setup, script, script.feed
        self._tape, self._venue = script.feed.tape, script.venue
        self._values: dict[int, Floats] = {}  # by variable, in the script's own order
        self._position = Position(int(self._tape.reel_with(0).moves.state[0]))
        self._visits = np.zeros(self._stage.offered.shape, int)
        self._trail: tuple[int, ...] = ()
        self._last_episode, self._earned = LastEpisode(0, 0), 0.0
        self._first_goal: FirstGoal | None = None
        self._aloud: tuple[Recording, ...] = ()  # of one step each, the newest first
        self._first = self._table()

    @property
    def _stage(self) -> Stage:
        return self._venue.world.stage_at(self._position.step)

    @property
    def _shown(self) -> Examined:
        assert self._feed.insight and self._feed.insight.shown
        return self._feed.insight.shown

    @property
    def position(self) -> Position:
        is_over = self._tape.end is not None and self._position.step == self._tape.steps
        return self._position._replace(settled=is_over)

    @property
    def size(self) -> int:
        return self._visits.nbytes * (1 + len(self._tape.variables))

    def _of(self, number: int) -> Floats:
        if number not in self._values:
            self._values[number] = self._first_of(number).copy()
        return self._values[number]

    def _first_of(self, number: int) -> Floats:
        """A dict's entries are shown as they will first appear."""
        first, ledger = self._tape.variables[number].first, self._shown.ledger
        if np.isnan(first).any():
            known = ledger if number == ledger.number else ledger.partners.get(number)
            return np.nan_to_num(known.first if known else first, nan=0, neginf=-np.inf)
        return first

    def _table(self) -> Floats:
        """In our order of moves."""
        table = np.mean([self._of(number) for number in self._script.tables], axis=0)
        ours = in_our_order(table.reshape(self._venue.states, -1), self._venue)
        ours[ours == -np.inf] = FORBIDDEN
        return ours if self._script.learns == "Q" else ours[:, 0]

    def hurry(self, step: int, episodes: int) -> None:
        self._aloud, now = (), self._position
        self._feed.keep_ahead_of(now.step)
        self._feed.wait_for(now.step + 1)
        if (step := min(step, self._feed.steps_ready)) > now.step:
            self._play(*self._stretch(step, episodes - now.episodes))

    def step_aloud(self, action: int | None) -> None:
        step = self._position.step
        self._feed.keep_ahead_of(step)
        moves, changes = self._stretch(step + 1, 1)
        variables = [
            replace(one, first=self._of(number).copy(), since=0, is_a_dict=False)
            for number, one in enumerate(self._tape.variables[:])
        ]
        old = [
            variables[at].first[entry]
            for at, entry in zip(changes.variable, changes.entry, strict=True)
        ]
        is_kept = ~np.isnan(changes.value) & (changes.value != old)  # a dict's new row is no change
        own = changes._replace(step=0 * changes.step).at(is_kept)
        self._aloud = (Recording(self._venue, moves, own, variables), *self._aloud)[:STEPS_ALOUD]
        self._play(moves, changes)

    def _stretch(self, until_step: int, most_episodes: int) -> tuple[Moves, Changes]:
        """From now on, as far as one reel of the tape goes."""
        step = self._position.step
        reel = self._tape.reel_with(step)
        moves = reel.moves.at(slice(step - reel.first, until_step - reel.first))
        ends = np.flatnonzero(moves.is_last)
        if len(ends) >= most_episodes:
            moves = moves.at(slice(ends[most_episodes - 1] + 1))
        return moves, reel.changes.between(step, step + moves.steps)

    def _play(self, moves: Moves, changes: Changes) -> None:
        for number in set(changes.variable.tolist()):
            own = changes.at(changes.variable == number)
            is_lost = np.isnan(own.value) & np.isnan(self._tape.variables[number].first[own.entry])
            values = own.value
            if is_lost.any():
                values = np.where(is_lost, self._first_of(number)[own.entry], values)
            self._of(number)[own.entry] = values
        np.add.at(self._visits, (moves.state, np.take(self._venue.actions, moves.action)), 1)
        self._keep_score(moves)

    def _keep_score(self, moves: Moves) -> None:
        before, ends = self._position, np.flatnonzero(moves.is_last) + 1
        began = np.append(before.began - before.step, ends)  # each episode, counting from now
        episode = ends.searchsorted(np.arange(moves.steps), "right")
        discounts = self._setup.gamma ** (np.arange(moves.steps) - began[episode])
        earned = np.bincount(episode, discounts * moves.reward, len(began))
        earned[0] += self._earned
        self._earned = float(earned[-1])
        if len(ends):
            self._last_episode = LastEpisode(int(began[-1] - began[-2]), float(earned[-2]))

        goals = np.flatnonzero(moves.ended & ~self._stage.hazards[moves.next_state])
        if len(goals) and not self._first_goal:
            first = int(goals[0])
            self._first_goal = FirstGoal(
                before.episodes + int(episode[first]) + 1, before.step + first + 1
            )
        walked = moves.state[::-1][:TRAIL_LENGTH].tolist()
        self._trail = (*walked, *self._trail)[:TRAIL_LENGTH]

        step, state = before.step + moves.steps, int(moves.next_state[-1])
        if step < self._tape.steps:
            reel = self._tape.reel_with(step)
            state = int(reel.moves.state[step - reel.first])
        self._position = Position(
            state,
            step=step,
            episodes=before.episodes + len(ends),
            began=before.step + int(began[-1]),
            total_discounted=before.total_discounted + float(earned[:-1].sum()),
            rewarded=before.rewarded or bool(moves.reward.any()),
        )

    def _refuse(self, *change: object) -> NoReturn:
        raise TypeError("a script cannot be changed from the screen")

    change_setting = change_world = change_policy = _refuse

    def _knowledge(self) -> Knowledge:
        table, stage = self._table(), self._stage
        if table.ndim == 1:
            learned = (table != self._first) & stage.active
            values, policy = np.where(stage.active, table, 0), even_policy(stage.offered)
            valued = stage.active & stage.reachable
            return Knowledge(table, policy, values, learned, valued, self._first)
        learned = rows_differ(table, self._first) & stage.active
        learned |= (table.min(axis=1) < table.max(axis=1)) & (self._visits.any(axis=1))
        values = np.where(stage.active, best_values(table, stage.offered), 0)
        return Knowledge(table, None, values, learned, learned)

    def estimate(self) -> Floats:
        table = self._table()
        return table if table.ndim == 1 else table.max(axis=1)

    def progress(self) -> tuple[Floats | None, tuple[int, ...]]:
        known, stage = self._knowledge(), self._stage
        if not stage.has_map or known.policy is not None:
            return known.values, ()
        path = trace_path(
            stage, best_actions(known.table, stage.offered), known.learned, FEW_STATES
        )
        return known.values, path.states if path.ending == "goal" else ()

    def _options(self) -> dict[str, OptionValue]:
        """Only what its steps have borne out."""
        shown, options = self._shown, dict[str, OptionValue]()
        assert self._feed.insight
        if (epsilon := self._feed.insight.epsilon) is not None:
            options["epsilon"] = float(self._of(epsilon)[0])
        if shown.reading.alpha and len({one.alpha for one in shown.runs}) == 1:
            options["alpha"] = shown.reading.alpha
        if shown.reading.gamma:
            options["gamma"] = shown.reading.gamma
        return options

    def frame(self, past: Past, opening: bool) -> Frame:
        position, shown = self.position, self._shown
        accounts = [ScriptAccount(self._script, shown, one) for one in self._aloud]
        last = accounts[0] if accounts and not (opening and position.is_between_episodes) else None
        episode, agent = position.episodes + 1, position.state
        walked = position.step - position.began
        if last and position.is_between_episodes:
            episode, walked, agent = position.episodes, self._last_episode.steps, last.last_cell
        updates: list[Update | None] = [account.most_telling(None) for account in accounts]
        next_action = int(self._aloud[0].moves.next_action[0]) if last else NONE
        return Frame(
            kind=kind_for(self._setup),
            setup=self._setup,
            stage=self._stage,
            position=position,
            options=self._options(),
            known=self._knowledge(),
            past=past,
            account=last or ScriptOpening(),
            clocks={"Episode": episode, "Step": position.step},
            episode=episode,
            is_opening=last is None,
            subject=self._trail[0] if last else agent,
            rule=last.rule if last else rule_of(shown),
            mistake=last.mistake if last else "",
            last_updates=tuple(update for update in updates if update),
            printed=self._tape.printout.until(position.step),
            action_numbers=tuple(np.argsort(self._venue.actions).tolist()),
            first_goal=self._first_goal,
            agent=agent,
            trail=self._trail[:walked] if self._stage.has_map else self._trail,
            next_action=NONE if next_action == NONE else self._venue.actions[next_action],
            visits=self._visits.copy(),
            last_episode=self._last_episode,
        )

    def copy(self, trimmed: bool) -> Self:
        twin = copy(self)
        twin._values = {number: values.copy() for number, values in self._values.items()}
        twin._visits, twin._aloud = self._visits.copy(), ()
        return twin
