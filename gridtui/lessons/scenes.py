"""One scene as its file plans it: which runs, which changes, and what to show and to say."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from gridtui.draw.slide import EVERY_PART, TERMS, ScreenPart, Slide
from gridtui.draw.state import ViewState
from gridtui.engine.setup import Setup
from gridtui.errors import InputError, nearest
from gridtui.learners import NONE
from gridtui.lessons.captions import Quote, Template, read_caption, read_quote
from gridtui.lessons.facts import LEADER, QUANTITIES
from gridtui.lessons.options import GivenOptions, read_options, split_keys
from gridtui.lessons.places import actions_named, entry_named, state_named
from gridtui.lessons.runs import Cast, NamedRun, blaming, folded
from gridtui.lessons.spec import ChangeKeys, SceneKeys
from gridtui.schema import checked_keys
from gridtui.settings import OPTIONS
from gridtui.timeline.watched import kind_of
from gridtui.words import number
from gridtui.worlds import Stage


class PlannedChange(NamedTuple):
    keys: ChangeKeys
    given: GivenOptions
    driven: Sequence[int]


class PlannedScene(NamedTuple):
    keys: SceneKeys
    runs: tuple[NamedRun, ...]  # several, in a race
    changes: Sequence[Sequence[PlannedChange]]  # by run
    shown: ViewState
    caption: Template
    question: Quote | None
    answer: Template

    @property
    def change_count(self) -> int:
        return sum(len(one.driven) or 1 for changes in self.changes for one in changes)


def read_scene(
    table: object,
    earlier: tuple[NamedRun, ...],
    cast: Cast,
    seen: Mapping[str, NamedRun],
    usual_parts: Sequence[ScreenPart] | None,
) -> PlannedScene:
    """`earlier` has the runs of the scene before, and `seen` those of all before."""
    keys = checked_keys(table, SceneKeys)
    _check_one_of(keys, "step", "episode", "episode_end")
    _check_one_of(keys, "run", "race")
    names = keys.race or ([] if keys.run is None else [keys.run])
    runs = tuple(map(cast.run, names)) or earlier or (cast.usual_run(),)
    if len(runs) > 1:
        _check_race(runs, keys)
    known = {**seen, **{run.name: run for run in runs}}

    def find_run(name: str) -> NamedRun:
        if name and folded(name) not in known:
            raise InputError(f"no run {name} has been shown so far; {nearest(name, known)}")
        return known[folded(name)] if name else runs[0]

    stressed, shown = _listed(keys.stress), _view_state(keys, runs, usual_parts)
    question = _checked_question(
        keys, runs, read_quote(keys.ask.strip("{} "), find_run) if keys.ask else None
    )
    for word in stressed:
        if word.lower() not in " ".join(f"{keys.caption} {keys.answer}".lower().split()):
            raise InputError(
                f'stress has "{word[:40]}", which its text has not; correct one of them'
            )
    if question and question.state != NONE and shown.subject != question.state:
        cells = (question.state, *shown.slide.cells)
        shown = replace(shown, slide=replace(shown.slide, cells=cells))
    return PlannedScene(
        keys=keys,
        runs=runs,
        changes=[_read_changes(keys.changes, run.setup) for run in runs],
        shown=shown,
        caption=read_caption(keys.caption, stressed, find_run),
        question=question,
        answer=read_caption(keys.answer, stressed, find_run),
    )


def _listed(given: str | tuple[str, ...]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else given


def _check_one_of(keys: SceneKeys | ChangeKeys, *names: str) -> None:
    given = [name for name in names if getattr(keys, name) is not None]
    if len(given) > 1:
        raise InputError(f"it has both {given[0]} and {given[1]}; keep one")


def _check_race(runs: Sequence[NamedRun], keys: SceneKeys) -> None:
    if len({run.name for run in runs}) < len(runs):
        raise InputError("race names a run twice; give each lane a table of its own under [runs]")
    for run in runs:
        if not kind_of(run.setup.algorithm).race_charts:
            raise InputError(f"race names {run.name}, which is a planner; name learners only")
    if len({run.setup.algorithm.predicts for run in runs}) > 1:
        raise InputError("race mixes prediction with control; name learners of one kind")
    if len({run.setup.world.shape for run in runs}) > 1:
        raise InputError("race has maps of different sizes; give its runs one world")
    if keys.inspect is not None:
        raise InputError("a race has no table to inspect; use point")


def _read_changes(tables: Sequence[Mapping[str, object]], setup: Setup) -> list[PlannedChange]:
    changes, stage = [], setup.world.stages[0]
    for place, table in enumerate(tables, 1):
        with blaming(f"change {place}"):
            own, settings = split_keys(table, ChangeKeys)
            keys = checked_keys(own, ChangeKeys)
            _check_one_of(keys, "step", "episode")
            given = read_options(settings, setup.algorithm, stage)
            for name in given.settings:
                if not OPTIONS[name].live:
                    raise InputError(f"{name} cannot change during a run; give it under [runs]")
            if keys.drive and "drive" in kind_of(setup.algorithm).refusals:
                raise InputError("a planner has no agent to drive; name a learner")
            changes.append(PlannedChange(keys, given, actions_named(keys.drive, stage)))
    return changes


def _view_state(
    keys: SceneKeys, runs: Sequence[NamedRun], usual_parts: Sequence[ScreenPart] | None
) -> ViewState:
    setup, parts = runs[0].setup, usual_parts if keys.show is None else keys.show
    kind, stage, chart = kind_of(setup.algorithm), setup.world.stages[0], setup.task.score
    charts = kind.charts
    if len(runs) > 1:
        charts, chart = kind.race_charts, kind.race_chart_for(chart)
    cursor, move = (NONE, NONE) if keys.inspect is None else entry_named(keys.inspect, stage)
    pointed = [name.strip().lower() for name in _listed(keys.point)]
    slide = Slide(
        title=runs[0].title,
        is_led=True,
        parts=EVERY_PART if parts is None else frozenset(parts),
        cells=tuple(_pointed_cell(name, stage) for name in pointed if name not in TERMS),
        terms=tuple(name for name in pointed if name in TERMS),
    )
    if slide.terms and len(runs) > 1:
        raise InputError(f"a race shows no update, so it has no {slide.terms[0]} to point at")
    if slide.terms:
        slide = slide.also_showing("working")
    if keys.chart or keys.full_chart:
        slide = slide.also_showing("chart")
    return ViewState(
        view=_one_of("view", keys.view, kind.views) or kind.views[0],
        chart=_one_of("chart", keys.chart, charts) or chart,
        shows_policy=keys.arrows,
        full_chart=keys.full_chart,
        cursor=None if cursor == NONE else cursor,
        move=None if move == NONE else move,
        slide=slide,
    )


def _pointed_cell(name: str, stage: Stage) -> int:
    if name.isalpha() and len(name) > 2 and not stage.spec.labels:
        raise InputError(f"point names {name}, which is no cell or term; {nearest(name, TERMS)}")
    return state_named(name, stage)


def _one_of(key: str, given: str | None, choices: Sequence[str]) -> str | None:
    if given is not None and folded(given) not in choices:
        raise InputError(f"this scene can have no {key} {given[:40]}; {nearest(given, choices)}")
    return given and folded(given)


def _checked_question(
    keys: SceneKeys, runs: Sequence[NamedRun], quote: Quote | None
) -> Quote | None:
    if quote is None:
        if keys.answer or keys.choices:
            raise InputError(
                'it has an answer or choices, but no question; add one, such as ask = "new"'
            )
        return None
    if len(set(map(number, keys.choices))) < len(keys.choices):
        raise InputError("two of its choices read alike; make them differ more")
    if quote.run.name not in [run.name for run in runs]:
        raise InputError(f"it asks about {quote.run.name}, which it does not show")
    if quote.name == LEADER:
        return quote
    timing = QUANTITIES[quote.name].timing
    if timing == "given":
        askable = [name for name, one in QUANTITIES.items() if one.timing != "given"]
        raise InputError(
            f"{quote.name} is on screen, so it is no question; ask for {', '.join(askable)}"
        )
    if timing in ("update", "move") and len(runs) > 1:
        raise InputError(f"a race shows no single step, so it cannot ask for {quote.name}")
    return quote
