"""What is being watched, and how it is shown. It outlives any one screen."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from gridtui.draw.slide import EVERY_PART
from gridtui.draw.state import Exact, ViewState
from gridtui.engine.learner import Algorithm
from gridtui.engine.setup import Setup, configure, opening_algorithm
from gridtui.errors import InputError, nearest
from gridtui.exact import Policy
from gridtui.files import replacing
from gridtui.settings import POLICY, OptionValue, OptionValues, brief
from gridtui.timeline import Edit, Follow, Frame, Timeline
from gridtui.tui.background import Band, Solver
from gridtui.tui.drawing import as_drawn, tiles_to_come
from gridtui.tui.player import BURST_SECONDS, Player
from gridtui.tui.policies import Policies
from gridtui.tui.recovery import earlier_rescue, rescue, rescue_policy, rescue_scenes
from gridtui.tui.reel import SceneReel
from gridtui.tui.request import Request
from gridtui.tui.rereading import carried_over, has_changed, kept_the_old, read_again, still_fitting
from gridtui.tui.shelf import Shelf
from gridtui.worlds import World

if TYPE_CHECKING:
    from gridtui.lessons.rehearsal import Rehearsal
    from gridtui.tui.lesson_player import LessonPlayer

OPENING_STEPS = 20  # for which the notes on a file are shown, unless a key is pressed


class Session:
    def __init__(self, request: Request) -> None:
        self.request, self.allowance = request, request.allowance
        self.seed, self.theme = request.seed, request.theme
        self.files = Shelf(request.world)
        self.chosen = ViewState()  # how the user has chosen to see it
        self._solver = Solver()
        self._band: Band | None = None
        self.reel, self.said = SceneReel(), ""
        self.lesson: LessonPlayer | None = None
        first = self._first_timeline(request.world)
        self.player = Player([first], self.allowance, request.speed, playing=not request.paused)
        self._begin_with(first)
        if request.view:
            self._choose_first_view(request.view)
        if request.rehearsal:
            self._begin_lesson(request.rehearsal, request.scene - 1)

    def _choose_first_view(self, view: str) -> None:
        if view not in (views := self.frame.kind.views):
            title = self.frame.setup.algorithm.title
            raise InputError(f"--view {view}: {title} has no such view; {nearest(view, views)}")
        self.choose(view=view)

    def open(self, world: World) -> None:
        """Begin afresh in a world."""
        timeline = self._first_timeline(world)
        self.player.end_jumps()
        if self.lesson:
            self.lesson, self.seed, self.chosen = None, self.request.seed, ViewState()
            self.player.set_speed(self.request.speed)
            self.player.play()
        self._begin_with(timeline)

    def begin_lesson(self, name: str) -> None:
        from gridtui.lessons.reading import load_lesson
        from gridtui.lessons.rehearsal import Rehearsal

        allowance = self.allowance
        self._begin_lesson(
            Rehearsal(load_lesson(name), allowance.compiling, allowance.checkpoint_bytes), 0
        )

    def _begin_lesson(self, rehearsal: "Rehearsal", index: int) -> None:
        from gridtui.tui.lesson_player import LessonPlayer

        self.lesson = LessonPlayer(rehearsal, self.allowance, index, not self.request.paused)

    def take_over(self, timeline: Timeline, shown: ViewState) -> None:
        """From the lesson, with its view. What it has edited is not the user's to save."""
        assert self.lesson
        self.player.end_jumps()
        self.player.pause()
        self.player.set_speed(self.lesson.keys.speed or self.request.speed)
        self.seed = timeline.seed
        self._begin_with(timeline)
        self._notes, self._kept = "", timeline.latest_world
        self.policies = Policies(timeline.latest_policy)
        self.chosen = replace(shown, slide=self.lesson.slide_to_take_over)
        if not self.chosen.slide.caption:
            self.say("The run is yours, with all the usual keys. PgUp goes back to the scene.")

    def _begin_with(self, timeline: Timeline) -> None:
        world = timeline.setup.world
        self.name = world.name  # where it was last read from or saved to
        self.files.note_version(world.name)
        self._kept = world  # as it stands in a file, or as the user has given it up
        self._undo: list[World] = []
        rescued = earlier_rescue(world) if self.allowance.trusted else ""
        self._notes = " ".join([rescued, *world.origin.notes]).strip()
        self._timelines: dict[str, Timeline] = {}
        self.policies = Policies(timeline.setup.policy)
        self._show(timeline)
        self._drop_band()
        self.choose(cursor=None, move=None)
        self.choose_usual_chart()

    @property
    def timeline(self) -> Timeline:
        return self.player.lanes[0]

    @property
    def frame(self) -> Frame:
        return self.player.frames[0]

    @property
    def world(self) -> World:
        """With all the edits made to it."""
        return self.timeline.latest_world

    @property
    def is_working(self) -> bool:
        is_rehearsing = self.lesson is not None and not self.lesson.rehearsal.is_done
        return is_rehearsing or self._solver.is_busy or bool(self.band and self.band.is_busy)

    @property
    def fault(self) -> str:
        """Why the user's own code stopped, if it did."""
        return self.timeline.fault

    def keep_up(self) -> None:
        """Take in what work in the background has found."""
        if self.lesson:  # while a scene is read, the later ones are made ready
            self.lesson.rehearsal.work_ahead(BURST_SECONDS)

    def close(self) -> None:
        """End any other process. It may be called from any thread."""

    # What drawing needs.

    def exact(self, frame: Frame) -> Exact:
        """As far as it is known. Asking has the rest worked out."""
        return Exact.of(frame, self._solver.ask)

    def wait_for_answers(self) -> bool:
        """Whether more is known than when the last picture was drawn."""
        return self._solver.wait()

    def view_state(self) -> ViewState:
        band = self.band
        return replace(
            self.chosen,
            transport=self.player.transport,
            alarm=self.player.alarm,
            news=self.said or (band.news if band else ""),
            guide=self._guide(),
            other_seeds=band.other_seeds if band else None,
            tiles_to_come=tiles_to_come(self.frame, self.world),
        )

    def _guide(self) -> str:
        if (step := self.timeline.next_edit) is not None:
            when = f"{self.frame.kind.step_name} {step:,}"
            return f"This is before your edits, which are kept. They take effect at {when}."
        return self._notes if self.frame.step < OPENING_STEPS else ""

    def choose(self, **choices: Any) -> None:  # Any: they are fields of ViewState
        self.chosen = replace(self.chosen, **choices)
        if choices.keys() & {"view", "chart", "full_chart"}:  # a lesson may have left it out
            self.chosen = replace(self.chosen, slide=self.chosen.slide.also_showing(*EVERY_PART))

    def choose_usual_chart(self) -> None:
        self.choose(chart=self.frame.setup.task.score)

    def toggle_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"

    def say(self, words: str) -> None:
        """Until the next key."""
        self.said = words

    def dismiss_notes(self) -> None:
        self._notes = self.said = ""

    # Edits.

    @property
    def unsaved(self) -> list[str]:
        """What would be lost, in words."""
        found = {"edits": self._is_map_unsaved, "policy": bool(self.policies.unsaved)}
        return [what for what in found if found[what] and self.allowance.allows("save")]

    @property
    def has_unsaved_edits(self) -> bool:
        return bool(self.unsaved)

    @property
    def _is_map_unsaved(self) -> bool:
        return self.world.drawing != self._kept.drawing

    @property
    def world_to_save(self) -> World:
        """With the γ that it is being judged by."""
        return self.world.with_gamma(self.frame.setup.task_gamma)

    @property
    def drawn_frame(self) -> Frame:
        return as_drawn(self.frame, self.timeline)

    def edit(self, change: Callable[[World, int], World]) -> None:
        """`change` is given the world as drawn so far, and which of its maps is in force."""
        self.player.end_jumps()
        before = self.world
        self.player.intervene(Edit(change(before, before.phase_at(self.frame.stage.since))))
        self._undo.append(before)

    def undo(self) -> None:
        if not self._undo:
            raise InputError("There is nothing to undo.")
        earlier = self._undo[-1]
        if earlier.rules != self.world.rules:  # those are settings, and are not undone
            earlier = earlier.with_rules(self.world.changed_rules)
        self.player.intervene(Edit(earlier))
        self._undo.pop()

    def change_rule(self, name: str, value: OptionValue) -> None:
        self.player.end_jumps()
        (words,) = brief({name: value})
        self.player.intervene(Edit(self.world.with_rules({name: value}), words))

    def follow(self, policy: Policy) -> None:
        self.player.intervene(Follow(policy))
        self.policies.follow(policy)

    def save(self, path: Path) -> None:
        from gridtui.worlds.saving import save_world

        save_world(self.world_to_save, path)
        self._kept, self.name = self.world, self.files.add(path)

    def save_policy(self, arrows: str, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(self._as_text(arrows), encoding="utf-8")
        self.policies.keep(arrows)

    def _as_text(self, arrows: str) -> str:
        from gridtui.worlds.policy_file import format_policy

        return format_policy(arrows, self.drawn_frame.stage)

    def give_up_edits(self) -> None:
        self._kept = self.world
        self.policies.keep(*(policy.arrows for policy in self.policies.unsaved))

    def rescue_edits(self) -> str:
        """Writes what is unsaved to new files, and returns a line to tell the user for each."""
        told = []
        if self.has_unsaved_edits:
            is_map_unsaved, policies = self._is_map_unsaved, self.policies.unsaved
            self.give_up_edits()
            told = [rescue(self.world_to_save)] if is_map_unsaved else []
            told += [rescue_policy(self._as_text(one.arrows), self.world) for one in policies]
        if self.reel.is_unsaved:
            self.reel.give_up()
            told.append(rescue_scenes(self.reel.text, self.reel.world_name))
        return "\n".join(told)

    # Runs.

    def switch(self, algorithm: Algorithm) -> None:
        """Each learner keeps its own run, and meets the world and the policy as they now stand."""
        self.player.end_jumps()
        world = self.world
        if algorithm.name not in self._timelines and self.frame.step:
            self._notes = self._reassurance(algorithm)
        timeline = self._timelines.get(algorithm.name) or self.timeline_of(
            self.present_setup(algorithm)
        )
        changes: list[Edit | Follow] = (
            [] if timeline.latest_world.is_same_as(world) else [Edit(world)]
        )
        policy = self.policies.present
        if algorithm.predicts and policy and timeline.latest_policy != policy:
            changes.append(Follow(policy))
        if changes and self.player.is_full(timeline):
            timeline, changes = self.timeline_of(self.present_setup(algorithm)), []
        for change in changes:
            timeline.intervene(change)
        self._take_up(timeline)

    def _take_up(self, timeline: Timeline) -> None:
        is_another_task = timeline.setup.task.name != self.frame.setup.task.name
        self._show(timeline)
        if is_another_task:
            self.choose(view=self.frame.kind.views[0])
            self.choose_usual_chart()

    def _reassurance(self, newcomer: Algorithm) -> str:
        former, tabs = self.frame.setup.algorithm, self.world.learners
        key = tabs.index(former.name) + 1 if former.name in tabs else "a"
        return f"{newcomer.title} starts its own run. {former.title} is kept: {key} goes back."

    def restart(self, new_seed: bool) -> None:
        """From step 0, with the world, the settings and the user's file as they now stand."""
        self.player.end_jumps()
        old, seed, fault = self.frame.setup.algorithm, self.seed + new_seed, None
        try:
            timeline = self.timeline_of(self.present_setup(read_again(old)), seed)
        except InputError as error:
            timeline, fault = self.timeline_of(self.present_setup(old), seed), error
        self.adopt(timeline.setup.algorithm)
        self._begin_again(timeline)
        if fault:
            raise InputError(kept_the_old(fault))
        if has_changed(old, timeline.setup.algorithm):
            self._notes = f"{old.title} has changed, and this run is of the new version."

    def next_seed(self) -> None:
        self._begin_again(
            self.timeline_of(self.present_setup(self.frame.setup.algorithm), self.seed + 1)
        )

    def _begin_again(self, timeline: Timeline) -> None:
        if timeline.seed != self.seed:
            self.seed = timeline.seed
            self._timelines.clear()
        self._take_up(timeline)

    def adopt(self, algorithm: Algorithm) -> None:
        """From now on, new runs of its file are of this version."""
        known = self.request.algorithms
        newest = [algorithm if one.name == algorithm.name else one for one in known]
        self.request = self.request._replace(algorithms=newest)

    def newest(self, algorithm: Algorithm) -> Algorithm:
        same_file = (one for one in self.request.algorithms if one.name == algorithm.name)
        return next(same_file, algorithm)

    def present_setup(self, algorithm: Algorithm) -> Setup:
        """In the world as drawn, with any settings that the learner was given on screen."""
        world = self.world
        if watched := self._timelines.get(algorithm.name):
            setup = watched.frame.setup._replace(world=world)
            if setup.algorithm is not algorithm:
                setup = carried_over(setup, algorithm, self.request.options)
        else:
            options = {**self.request.options}
            options.pop("policy", None)  # its file has been read already
            if all(one.name != algorithm.name for one in self._asked_for(world)):
                options = {name: value for name, value in options.items() if name == "gamma"}
            setup = configure(world, algorithm, still_fitting(options, algorithm))
        policy = self.policies.present
        return setup.with_policy(policy) if policy and algorithm.predicts else setup

    @property
    def band(self) -> Band | None:
        """Of many seeds, unless it is of another learner, world or settings."""
        return self._band if self._band and self._band.setup == self.frame.setup else None

    def toggle_band(self) -> None:
        was_shown, frame = self.band is not None, self.frame
        self._drop_band()
        if not was_shown:
            episodes = max(frame.setup.episodes, 2 * frame.episode)
            self._band = Band(frame.setup, self.seed, episodes, self.allowance)

    def _drop_band(self) -> None:
        if self._band:
            self._band.cancel()
            self._band = None

    def _asked_for(self, world: World) -> Sequence[Algorithm]:
        return self.request.algorithms or [opening_algorithm(world, self.request.options)]

    def _options_in(self, world: World) -> OptionValues:
        """A policy's file was drawn for the world that the command named."""
        options = {**self.request.options}
        if world.name != self.request.world.name and options.get("policy") not in POLICY.choices:
            options.pop("policy", None)
        return options

    def _first_timeline(self, world: World) -> Timeline:
        algorithm = self._asked_for(world)[0]
        options = still_fitting(self._options_in(world), algorithm)
        return self.timeline_of(configure(world, algorithm, options))

    def timeline_of(self, setup: Setup, seed: int | None = None) -> Timeline:
        allowance, seed = self.allowance, self.seed if seed is None else seed
        return Timeline(setup, seed, allowance.checkpoint_bytes, allowance.compiling)

    def _show(self, timeline: Timeline) -> None:
        self._timelines[timeline.setup.algorithm.name] = timeline
        self.player.load([timeline])
