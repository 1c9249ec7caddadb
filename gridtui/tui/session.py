"""What is being watched, and how it is shown. It outlives any one screen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gridtui.draw.state import Exact, ViewState
from gridtui.engine.learner import Algorithm
from gridtui.engine.setup import Setup, configure, opening_algorithm
from gridtui.errors import InputError
from gridtui.timeline import Edit, Frame, Timeline
from gridtui.tui.background import Band, Solver
from gridtui.tui.player import Player
from gridtui.tui.recovery import earlier_rescue
from gridtui.tui.request import Request
from gridtui.tui.shelf import Shelf
from gridtui.worlds import World
from gridtui.worlds.spec import FLOORS

OPENING_STEPS = 20  # for which the notes on a file are shown, unless a key is pressed


class Session:
    def __init__(self, request: Request) -> None:
        self.request, self.allowance = request, request.allowance
        self.seed, self.theme = request.seed, request.theme
        self.files = Shelf(request.world)
        self.chosen = ViewState()  # how the user has chosen to see it
        self._solver = Solver()
        self._band: Band | None = None
        first = self._first_timeline(request.world)
        self.player = Player([first], self.allowance, request.speed, playing=not request.paused)
        self._begin_with(first)

    def open(self, world: World) -> None:
        """Begin afresh in a world."""
        timeline = self._first_timeline(world)
        self.player.end_jumps()
        self._begin_with(timeline)

    def _begin_with(self, timeline: Timeline) -> None:
        world = timeline.setup.world
        self.name = world.name  # where it was last read from or saved to
        self.files.note_version(world.name)
        self._kept = world  # as it stands in a file, or as the user has given it up
        self._undo: list[World] = []
        rescued = earlier_rescue(world) if self.allowance.trusted else ""
        self._notes = " ".join([rescued, *world.origin.notes]).strip()
        self._timelines: dict[str, Timeline] = {}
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
        return self._solver.is_busy or (self.band is not None and self.band.is_busy)

    # What drawing needs.

    def exact(self, frame: Frame) -> Exact:
        """As far as it is known. Asking has the rest worked out."""
        return Exact.of(frame, self._solver.ask)

    def view_state(self) -> ViewState:
        band = self.band
        return replace(
            self.chosen,
            transport=self.player.transport,
            alarm=self.player.alarm,
            news=band.news if band else "",
            guide=self._guide(),
            other_seeds=band.other_seeds if band else None,
            tiles_to_come=self._tiles_to_come(),
        )

    def _guide(self) -> str:
        if (step := self.timeline.next_edit) is not None:
            when = f"{self.frame.kind.step_name} {step:,}"
            return f"This is before your edits, which are kept. They take effect at {when}."
        return self._notes if self.frame.step < OPENING_STEPS else ""

    def _tiles_to_come(self) -> dict[int, str]:
        """Before an edit, the run is shown as it was, but the drawing stays in sight."""
        world, stage = self.world, self.frame.stage
        if self.frame.setup.world is world:
            return {}
        drawn = "".join(world.layouts[world.phase_at(stage.since)].rows)
        tiles = enumerate(zip(stage.letters, drawn, strict=True))
        return {state: new for state, (old, new) in tiles if new != old and new not in FLOORS}

    def choose(self, **choices: Any) -> None:  # Any: they are fields of ViewState
        self.chosen = replace(self.chosen, **choices)

    def choose_usual_chart(self) -> None:
        self.choose(chart="steps" if self.frame.setup.task.only_steps_count else "return")

    def toggle_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"

    def dismiss_notes(self) -> None:
        self._notes = ""

    # Edits.

    @property
    def has_unsaved_edits(self) -> bool:
        return self.world.drawing != self._kept.drawing and self.allowance.allows("save")

    @property
    def drawn_frame(self) -> Frame:
        """The moment shown, on the map as it has been drawn since."""
        frame, world = self.frame, self.world
        if frame.setup.world is world:
            return frame
        stage = world.stage_at(frame.stage.since)
        return replace(frame, setup=frame.setup._replace(world=world), stage=stage)

    def edit(self, change: Callable[[World, int], World]) -> None:
        """`change` is given the world as drawn so far, and which of its maps is in force."""
        self.player.end_jumps()
        before = self.world
        self.player.intervene(Edit(change(before, before.phase_at(self.frame.stage.since))))
        self._undo.append(before)

    def undo(self) -> None:
        if not self._undo:
            raise InputError("There is nothing to undo.")
        self.player.intervene(Edit(self._undo[-1]))
        self._undo.pop()

    def save(self, path: Path) -> None:
        from gridtui.worlds.saving import save_world

        save_world(self.world, path)
        self._kept, self.name = self.world, self.files.add(path)

    def give_up_edits(self) -> None:
        self._kept = self.world

    # Runs.

    def switch(self, algorithm: Algorithm) -> None:
        """Each learner keeps its own run, and meets the world as it now stands."""
        self.player.end_jumps()
        world = self.world
        if algorithm.name not in self._timelines and self.frame.step:
            self._notes = self._reassurance(algorithm)
        timeline = self._timelines.get(algorithm.name) or self._new_timeline(algorithm, world)
        if timeline.latest_world.drawing != world.drawing:
            if self.player.is_full(timeline):
                timeline = self.fresh_run(algorithm)
            else:
                timeline.intervene(Edit(world))
        self._show(timeline)

    def _reassurance(self, newcomer: Algorithm) -> str:
        former, tabs = self.frame.setup.algorithm, self.world.learners
        key = tabs.index(former.name) + 1 if former.name in tabs else "a"
        return f"{newcomer.title} starts its own run. {former.title} is kept: {key} goes back."

    def restart(self, new_seed: bool) -> None:
        """From step 0, with the world and settings as they now stand."""
        self.player.end_jumps()
        setup = self.frame.setup._replace(world=self.world)
        if new_seed:
            self.seed += 1
            self._timelines.clear()
        self._show(self._timeline_of(setup))

    def fresh_run(self, algorithm: Algorithm) -> Timeline:
        """In the world as drawn, with any settings that the learner was given on screen."""
        if watched := self._timelines.get(algorithm.name):
            return self._timeline_of(watched.frame.setup._replace(world=self.world))
        return self._new_timeline(algorithm, self.world)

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

    def _first_timeline(self, world: World) -> Timeline:
        return self._new_timeline(self._asked_for(world)[0], world)

    def _new_timeline(self, algorithm: Algorithm, world: World) -> Timeline:
        options = self.request.options
        if algorithm not in self._asked_for(world):
            options = {name: value for name, value in options.items() if name == "gamma"}
        return self._timeline_of(configure(world, algorithm, options))

    def _timeline_of(self, setup: Setup) -> Timeline:
        allowance = self.allowance
        return Timeline(setup, self.seed, allowance.checkpoint_bytes, allowance.compiling)

    def _show(self, timeline: Timeline) -> None:
        self._timelines[timeline.setup.algorithm.name] = timeline
        self.player.load([timeline])
