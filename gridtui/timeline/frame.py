"""One moment of a run: all that a screen may draw."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from msgspec import Struct, field

from gridtui.arrays import Flags, Floats, Ints
from gridtui.engine.knowledge import Knowledge
from gridtui.engine.loop import Position
from gridtui.engine.setup import Setup
from gridtui.exact import FEW_STATES, Answer, best_actions
from gridtui.judging import Judgement, Walk
from gridtui.judging.scores import DIVERGED
from gridtui.learners import NONE, Aside, Update
from gridtui.settings import OptionValues
from gridtui.timeline.history import Milestone
from gridtui.timeline.phrases import Phrase
from gridtui.timeline.script import Edit, Follow, Scripted, Tune
from gridtui.timeline.workings import Sum
from gridtui.worlds import Stage

# A frame tells this many of the last steps. At least 2: Sarsa picks a move on the step before it.
STEPS_ALOUD = 5


CONTROL_VIEWS = ("policy", "values", "actions", "visits", "error", "optimal")
PREDICTION_VIEWS = ("estimates", "true", "error", "given", "visits")
NO_GIVEN_POLICY = "This one finds its own policy. To give one, press a and pick from Prediction."


class Solutions(NamedTuple):
    """What a narrator may know that the learner does not."""

    of_task: Answer | None  # the optimal policy's, or the given one's
    exploring: Answer | None  # the best that it can do while it explores, if it aims at that


class RunKind(Struct, frozen=True, eq=False):
    """How one kind of run is spoken of, and what can be done with it."""

    step_name: str
    episode_name: str
    views: tuple[str, ...]
    charts: tuple[str, ...]
    before_charts: str  # what a chart says until it has a point
    narrate: Callable[["Frame", Solutions, bool], Phrase]  # the last: whether it is playing fast
    pace: Callable[["Frame"], float]
    first_episode: int = 1  # the number that is shown before anything has happened
    race_charts: tuple[str, ...] = ()  # none, if it cannot race
    has_path: bool = True  # its moves are its own, so their path is worth drawing
    has_rivals: bool = True  # other learners can take its place
    refusals: Mapping[str, str] = field(default_factory=dict)  # by action: why its key cannot apply

    def race_chart_for(self, score: str) -> str:
        """Lanes keep one clock of steps, so the episodes that each finishes tell the most."""
        return "progress" if score == "steps" else score


class Entry(NamedTuple):
    """A number in the learner's table."""

    state: int
    action: int  # NONE where it is the state's value, or a mean over its moves
    value: float


class WorkedUpdate(NamedTuple):
    """One update, worked out."""

    changed: Entry
    sources: tuple[Entry, ...]  # what it learned from, as far as that is known
    sums: tuple[Sum, ...]  # the last gives the new value
    by_move: Floats | None = None  # the values that it weighed, where they are not in the table


class Account(Protocol):
    """The last thing that happened, in words."""

    def event(self, frame: "Frame", worked: WorkedUpdate | None) -> Sequence[Phrase]:
        """Ever shorter forms of one sentence, in the colours of the update that is shown."""

    def worked_update(self, frame: "Frame", inspected: int | None) -> WorkedUpdate | None:
        """The update of the inspected cell if it had one, or else the most telling."""

    def remark(self, frame: "Frame") -> str:
        """The one thing most worth knowing, above all when nothing seems to happen."""


class FirstGoal(NamedTuple):
    """When the agent first reached a goal."""

    episode: int
    step: int


class LastEpisode(NamedTuple):
    steps: int  # 0 until there has been one
    discounted: float


class Past(NamedTuple):
    milestones: tuple[Milestone, ...]
    script: tuple[Scripted, ...]  # as far as it has been applied
    first: Milestone | None  # of the first episode, which thinning leaves out of the others


class Frame(Struct, frozen=True, eq=False, dict=True):
    """Nothing in it changes, whatever the run does next."""

    kind: RunKind
    setup: Setup
    stage: Stage
    position: Position
    options: OptionValues  # in force, with ε as it has decayed
    known: Knowledge
    past: Past
    account: Account
    clocks: Mapping[str, int]  # the counts to show, by name
    episode: int  # the one on screen; an episode's last step still belongs to it
    is_opening: bool  # nothing has happened yet in that episode
    subject: int  # the state whose numbers are most worth showing
    rule: str  # its update in symbols; empty, if a user's code bears out none
    mistake: str = ""  # in the last step
    aside: Aside = Aside("")
    has_asides: bool = True  # whether its learner has a remark on most steps
    last_updates: tuple[Update, ...] = ()  # one of each of the last few steps, the newest first
    printed: tuple[str, ...] = ()  # the last lines that the user's code printed, the newest last

    # Only where an agent walks:
    seed: int | None = None
    agent: int = NONE
    trail: tuple[int, ...] = ()  # the states before this one, newest first
    next_action: int = NONE
    visits: Ints | None = None
    last_episode: LastEpisode | None = None
    first_goal: FirstGoal | None = None
    was_driven: bool = False
    action_numbers: tuple[int, ...] = ()  # for each of our actions, a script's own number

    @property
    def step(self) -> int:
        return self.position.step

    @property
    def pace(self) -> float:
        """Steps a second, for a viewer who has not chosen a speed."""
        return self.kind.pace(self)

    @property
    def focus(self) -> tuple[int, ...]:
        """What a view of part of the map should hold, the most important first."""
        return (self.subject,) if self.agent == NONE else (self.agent, *self.trail)

    @property
    def map_since(self) -> int:
        """The step at which the map was last edited, or changed by itself."""
        edits = [entry.step for entry in self.past.script if isinstance(entry.intervention, Edit)]
        return max([self.stage.since, *edits])

    @property
    def truth_since(self) -> int:
        """The step at which the values that it should find last changed."""
        turns = [step for step, _, change in self.past.script if isinstance(change, Follow)]
        return max([self.map_since, self.discount_since, *turns])

    @property
    def discount_since(self) -> int:
        """The step at which γ was last changed."""
        tunes = ((step, change) for step, _, change in self.past.script if isinstance(change, Tune))
        return max((step for step, change in tunes if change.name == "gamma"), default=0)

    @cached_property
    def has_diverged(self) -> bool:
        """After an edit or a new γ, its values may rightly be out of all proportion for a while."""
        table = self.known.written
        if self.map_since or self.discount_since:
            return not np.abs(table).max() < DIVERGED
        return bool(self.setup.have_diverged(table[None])[0])

    @cached_property
    def greedy(self) -> Flags:
        return best_actions(self.known.table, self.stage.offered)

    @cached_property
    def judgement(self) -> Judgement:
        """How good the greedy policy is, as far as there is time to find out for each frame."""
        gamma, learned = self.setup.task_gamma, self.known.learned
        return Judgement(self.stage, gamma, self.greedy, learned, most_states=FEW_STATES)

    @property
    def path(self) -> Walk:
        return self.judgement.path

    @cached_property
    def earlier_path(self) -> tuple[int, ...]:
        """The last complete greedy path, while the present one is not."""
        if not self.kind.has_path or self.path.ending == "goal":
            return ()
        since = self.map_since  # an older path may lead through a wall
        milestones = reversed(self.past.milestones)
        return next((one.path for one in milestones if one.path and one.step > since), ())
