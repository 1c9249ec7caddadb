"""Hears each `step` and `reset`. A step is whole at the next one, when its update has been made."""

from __future__ import annotations

import sys
from types import FrameType
from typing import TYPE_CHECKING, Any, Callable

from .spaces import Spaces, Unwatchable
from .variables import Variables

if TYPE_CHECKING:
    from .outbox import Outbox

# Any, in this file: the objects are those of any version of Gym.

NONE = -1
ENVIRONMENTS_KEPT = 16
FIRST_SEARCHES, SEARCH_EVERY = 8, 2048  # steps


class Environment:
    def __init__(self, env: Any) -> None:
        self.env, self.base = env, env.unwrapped
        self.spaces: Spaces | None = None
        self.about: dict[str, Any] = {}
        self.refusal = ""
        try:
            self.spaces = Spaces(env)
            self.about = self.spaces.describe()
        except Unwatchable as why:
            self.refusal = str(why)


class Recorder:
    """It follows one world: the first in which a table changes."""

    def __init__(self, outbox: Outbox, is_own: Callable[[str], bool]) -> None:
        self.is_in_a_call = False
        self._outbox, self._is_own = outbox, is_own
        self._environments: dict[int, Environment] = {}
        self._observations: dict[int, int] = {}  # by innermost environment: its state
        self._last: Environment | None = None  # the one that made the last step
        self._world: dict[str, Any] | None = None
        self._variables: Variables | None = None
        self._move: list[float] = []  # the last step, until it is whole
        self._changes: list[float] = []  # likewise
        self._callers: set[object] = set()
        self._has_learned = self._has_left = self._was_reset = False

    def reset(self, method: Any, env: Any, arguments: Any, named: Any) -> Any:
        result = method(env, *arguments, **named)
        has_info = isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)
        self._see(self._environment(env), result[0] if has_info else result)
        self._was_reset = True
        return result

    def step(self, method: Any, env: Any, arguments: Any, named: Any) -> Any:
        known, caller = self._environment(env), sys._getframe(2)
        try:
            action = int(arguments[0] if arguments else next(iter(named.values())))
        except Exception:  # the environment will have its own word on that
            action = NONE
        is_watched = self._begin_step(known, action, caller)
        state = self._state_of(known)
        result = method(env, *arguments, **named)

        next_state = self._see(known, result[0])
        if is_watched and known.spaces and NONE not in (state, next_state, action):
            if action not in range(known.spaces.actions):
                return result
            was_cut = len(result) == 4 and result[3] and result[3].get("TimeLimit.truncated")
            ended = bool(result[2]) and not was_cut
            self._move = [state, action, float(result[1]), next_state, ended]
            self._outbox.steps += 1
        return result

    def finish(self) -> None:
        self._was_reset = True
        self._end_step(NONE, None)
        if self._variables:  # a table may have been given its name only now
            self._variables.search_in(vars(sys.modules["__main__"]))

    def _environment(self, env: Any) -> Environment:
        known = self._environments.get(id(env))
        if known is None:
            if len(self._environments) == ENVIRONMENTS_KEPT:
                oldest = self._environments.pop(next(iter(self._environments)))
                self._observations.pop(id(oldest.base), None)
            known = self._environments[id(env)] = Environment(env)
        return known

    def _see(self, known: Environment, observation: Any) -> int:
        state = NONE
        if known.spaces:
            try:
                state = known.spaces.number(observation)
            except Exception:
                why = f"{known.spaces.name} gave a state that is not in its observation_space"
                self._outbox.tell("refusal", why=why)
        self._observations[id(known.base)] = state
        return state

    def _state_of(self, known: Environment) -> int:
        """A script may put the agent elsewhere, as for exploring starts, by setting `s`."""
        spaces = known.spaces
        if spaces and known.about.get("transitions") and hasattr(known.base, "s"):
            return int(known.base.s)
        return self._observations.get(id(known.base), NONE)

    def _begin_step(self, known: Environment, action: int, caller: FrameType) -> bool:
        """Returns whether this step is to be recorded."""
        if known is not self._last:
            self._was_reset = self._was_reset or not self._last or self._last.base is not known.base
        self._end_step(action, caller)
        if known is not self._last:
            self._last = known
            self._turn_to(known)
        if known.refusal and self._world is None:
            self._outbox.tell("refusal", why=known.refusal)
        if self._has_left or self._variables is None or known.about is not self._world:
            return False

        steps = self._outbox.steps
        is_due = steps < FIRST_SEARCHES or not steps & (steps - 1) or not steps % SEARCH_EVERY
        if is_due or caller.f_code not in self._callers:
            self._callers.add(caller.f_code)
            self._variables.search(caller)
        return True

    def _turn_to(self, known: Environment) -> None:
        if known.about == self._world:
            known.about = self._world  # so that a step need not compare them again
        elif known.spaces and not self._has_learned:
            self._outbox.send()
            self._world, self._outbox.steps, self._changes = known.about, 0, []
            self._variables = Variables(self._outbox, self._is_own, known.spaces)
            self._outbox.tell("world", start=self._state_of(known), **known.about)

    def _end_step(self, next_action: int, caller: FrameType | None) -> None:
        is_last, self._was_reset = self._was_reset, False
        if self._variables is None or self._has_left:
            return
        changes, has_learned = self._variables.changes(caller)
        self._changes += changes
        if self._move:
            self._move += is_last, NONE if is_last else next_action, len(self._changes) // 3
            self._outbox.add_step(self._move, self._changes)
            self._changes = []
            self._has_learned = self._has_learned or has_learned
        elif has_learned and self._last and self._last.about is not self._world:
            self._has_left = self._has_learned
            self._outbox.tell("left")
        self._move = []
