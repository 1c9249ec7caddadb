"""A run together with the user's interventions, which it replays as it reaches them."""

from copy import copy
from typing import Self

import numpy as np

from gridtui.arrays import Floats
from gridtui.engine.loop import Position
from gridtui.engine.run import NEVER
from gridtui.timeline.frame import STEPS_ALOUD, Frame, Past
from gridtui.timeline.history import History, Milestone
from gridtui.timeline.script import Edit, Follow, Intervention, Scripted, Steer, Tune
from gridtui.timeline.watched import Watched


class Playhead:
    """Copies of a playhead share the script and the history, and serve as checkpoints."""

    def __init__(self, watched: Watched, states: int) -> None:
        self._watched = watched
        self._script: list[Scripted] = []
        self._history = History(states)
        self._applied = 0  # how much of the script
        self._steps_aloud = 0
        self._edit_disturbed = False  # the last edit moved the agent, or took its move away
        self._estimate = watched.estimate()  # as the last episode that was measured left it

    @property
    def position(self) -> Position:
        return self._watched.position

    @property
    def step(self) -> int:
        return self.position.step

    @property
    def size(self) -> int:
        return self._watched.size

    @property
    def script(self) -> tuple[Scripted, ...]:
        """All of it, the part still to come included."""
        return tuple(self._script)

    @property
    def is_explained(self) -> bool:
        return self._steps_aloud >= min(self.step, STEPS_ALOUD)

    def step_after(self, episodes: int) -> int | None:
        """The step count after this many episodes, if it is on record."""
        milestone = self._history.get(episodes)
        return milestone.step if milestone else None

    def frame(self, opening: bool) -> Frame:
        milestones = self._history.until(self.position.episodes)
        first = self._history.get(1) if milestones else None
        past = Past(milestones, tuple(self._script[: self._applied]), first)
        return self._watched.frame(past, opening)

    def hurry(self, step: int, episodes: int) -> None:
        """Go quietly toward the limits, as far as the next thing that needs attention."""
        if isinstance(self._due(), Steer):
            self.step_aloud()
        else:
            episodes_before = self.position.episodes
            upcoming = self._script[self._applied : self._applied + 1]
            next_intervention = upcoming[0].step if upcoming else NEVER
            milestone = self._history.next_milestone(episodes_before)
            next_measured = max(milestone - 1, episodes_before + 1)  # see _after_moving
            self._watched.hurry(min(step, next_intervention), min(episodes, next_measured))
            self._after_moving(episodes_before)
        self._steps_aloud = 0

    def step_aloud(self) -> None:
        episodes_before, action = self.position.episodes, None
        if isinstance(steer := self._due(), Steer):
            action = steer.action
            self._applied += 1
        self._watched.step_aloud(action)
        self._steps_aloud += 1
        self._after_moving(episodes_before)

    def _after_moving(self, episodes_before: int) -> None:
        """A milestone has its own episode's change, so the episode before is measured too."""
        episodes, milestone = self.position.episodes, self._history.next_milestone(episodes_before)
        if episodes > episodes_before and episodes >= milestone - 1:
            estimate = self._watched.estimate()
            if episodes == milestone and not self._history.get(milestone):
                self._history.add(self._milestone(estimate))
            self._estimate = estimate
        self.apply_due()

    def _milestone(self, estimate: Floats) -> Milestone:
        position = self.position
        values, path = self._watched.progress()
        with np.errstate(all="ignore"):  # they may have diverged
            change = float(np.abs(estimate - self._estimate).sum())
            small = None if values is None else values.astype(np.float32)
        counts = position.episodes, position.step, position.total_discounted
        return Milestone(*counts, change, small, path)

    def apply_due(self) -> None:
        while isinstance(due := self._due(), Tune | Edit | Follow):
            self._applied += 1
            if isinstance(due, Tune):
                self._watched.change_setting(due.name, due.value)
            elif isinstance(due, Follow):
                self._watched.change_policy(due.policy)
            else:
                before = self.position._replace(settled=False)
                self._watched.change_world(due.world)
                self._edit_disturbed = self.position != before

    def _due(self) -> Intervention | None:
        if self._applied < len(self._script) and self._script[self._applied].step == self.step:
            return self._script[self._applied].intervention
        return None

    def forget_future(self) -> None:
        del self._script[self._applied :]
        self._history.forget_after(self.step)

    def record(self, intervention: Intervention) -> None:
        """Add to the end of the script, which is now."""
        last = self._script[-1] if self._script else None
        follows_an_edit = last and last.step == self.step and isinstance(last.intervention, Edit)
        # An edit holds the whole drawing, so the last of many made in a pause can stand for all;
        # but not for one that moved the agent, since a replay has to move it too.
        if isinstance(intervention, Edit) and follows_an_edit and not self._edit_disturbed:
            self._script.pop()
            self._applied -= 1
        self._script.append(Scripted(self.step, self.position.episodes, intervention))
        self.apply_due()

    def with_script(self, script: tuple[Scripted, ...], parting: int) -> Self:
        """For another future, which parts from this one at a later step than the playhead's."""
        twin = copy(self)
        twin._script, twin._history = list(script), copy(self._history)
        twin._history.forget_after(parting)
        return twin

    def beside(self, other: Self) -> Self:
        """It shares the other's script and history, in the place of its own."""
        twin = copy(self)
        twin._script, twin._history = other._script, other._history
        return twin

    def copy(self, trimmed: bool = False) -> Self:
        twin = copy(self)
        twin._watched, twin._steps_aloud = self._watched.copy(trimmed), 0
        return twin
