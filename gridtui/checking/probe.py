"""Checks a learner file. We choose its world and settings, so that no mistake can hide.

Many do behind γ = 1, a table of zeros, or episodes that are never cut.
"""

import re
import time
from collections.abc import Iterator
from inspect import unwrap
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from gridtui import catalog
from gridtui.arrays import Floats
from gridtui.checking.choices import stuck_on_a_tie
from gridtui.checking.diagnosing import diagnose
from gridtui.checking.diagnosis import Diagnosis, Finding
from gridtui.checking.ledger import Ledger
from gridtui.checking.recording import Recording, Variable, VariableRole, Venue, from_rows
from gridtui.checking.rule import Reading
from gridtui.engine.learner import Algorithm, Learner, built_in
from gridtui.engine.runs import start_run
from gridtui.engine.setup import Setup, configure
from gridtui.learners import NONE, Generator, Move, Settings, epsilon_greedy
from gridtui.settings import OptionValues, brief, flag, written
from gridtui.worlds import MapOptions, load_world

# Any, in this file: a learner's memory may hold anything.

ROLES: tuple[VariableRole, ...] = ("alpha", "gamma", "epsilon")
STEADY = {"epsilon_decay": 1, "epsilon_min": 0}


class Trial(NamedTuple):
    world: str
    rules: OptionValues
    options: OptionValues
    steps: int

    def setup_for(self, learner: Algorithm) -> Setup:
        world = load_world(self.world, MapOptions(rules=self.rules))
        return configure(world, learner, self.options)

    def arguments(self, learner: Algorithm) -> tuple[str, ...]:
        used = {name: one for name, one in self.options.items() if name in learner.option_names}
        given = ((flag(name), written(value)) for name, value in {**self.rules, **used}.items())
        return (self.world, "--algo", learner.name, *(word for pair in given for word in pair))


OF_UPDATES = Trial(
    "four-by-three",
    {},
    {"alpha": 0.3, "gamma": 0.8, "epsilon": 0.25, "initial_q": "0:1", "max_steps": 12},
    steps=1500,
)
OF_TIES = Trial(
    "frozen-lake",
    {"slip": 0},
    {"epsilon": 0.1, **STEADY, "initial_q": 0, "max_steps": 40},
    steps=20_000,
)


class Probed(NamedTuple):
    diagnosis: Diagnosis
    reading: Reading


def probe(learner: Learner, intended: str | None = None, seconds: float = 10) -> Probed:
    """Its updates. A fault in it is raised. A slow one makes fewer steps, in so many `seconds`."""
    recording = record(OF_UPDATES, learner, seconds)
    found = Diagnosis("unrecognised", "It learns a policy directly, by no rule that gridtui knows.")
    reading = Reading()
    if learner.learns != "π":
        found, shown, *_ = diagnose(recording, None, intended, judging=False)
        reading = shown.reading if shown else reading

    twin = _twin_of(learner, recording)
    if twin and intended in (None, twin.name):
        settings = OF_UPDATES.setup_for(learner).settings
        summary = f"{twin.title}, update for update as the built-in one."
        same = Diagnosis("ok", summary, twin.name, settings.alpha, settings.gamma)
        return Probed(same, reading if reading.name == twin.name else Reading(twin.name))
    if reading.rule and _is_deliberate(learner, reading):
        summary = f"It follows its own rule, {learner.rule}."
        return Probed(Diagnosis("unrecognised", summary), Reading())
    return Probed(replace(found, opening=OF_UPDATES.arguments(learner)), reading)


def check_learner(algorithm: Algorithm, intended: str | None = None) -> Diagnosis:
    if not isinstance(algorithm, Learner):
        fix = f"gridtui solve WORLD --algo {algorithm.name} says how right its values are"
        return Diagnosis("unrecognised", f"It is a planner, and makes no steps; {fix}.")
    found = probe(algorithm, intended).diagnosis
    chooses = algorithm.learns == "Q" and unwrap(algorithm.choose) is not epsilon_greedy
    if chooses and found.verdict != "mistaken":
        ledger = Ledger(record(OF_TIES, algorithm), len(ROLES))
        if stuck := stuck_on_a_tie(ledger):
            where = f"In a second trial, in {OF_TIES.world} with a table of zeros: "
            stuck = replace(stuck, message=where + stuck.message[0].lower() + stuck.message[1:])
            opening = OF_TIES.arguments(algorithm)
            found = replace(found, verdict="mistaken", findings=(stuck,), opening=opening)
    settings = ", ".join(brief(OF_UPDATES.options))
    tried = f"It was tried with short episodes, and these settings: {settings}."
    findings = tuple(replace(one, fix=_for_a_learner(one)) for one in found.findings)
    return replace(found, findings=findings, remarks=(*found.remarks, tried))


def _for_a_learner(finding: Finding) -> str:
    """The fix, in the words of a learner file."""
    if finding.code == "resampled-action":
        return "LOOKS_AHEAD = True  # at the top; then use move.next_action"
    fix = finding.fix.partition("\nstate = next_state")[0].replace("np.random", "rng")
    if finding.code != "first-of-ties":
        fix = re.sub(r"\b(next_\w+|state|action|reward)\b", r"move.\1", fix)
    return fix.replace("terminated", "move.ended")


def _twin_of(learner: Learner, recording: Recording) -> Algorithm | None:
    if learner.family not in catalog.LEARNERS:
        return None
    twin = built_in(learner.family)
    assert isinstance(twin, Learner)
    run = start_run(OF_UPDATES.setup_for(learner), twin, seed=0)
    run.advance(recording.moves.steps)
    last = Ledger(recording, len(ROLES)).last
    return twin if np.array_equal(last.ravel(), run.written.ravel()) else None


def _is_deliberate(learner: Learner, reading: Reading) -> bool:
    """Its RULE names the very future that would otherwise be a slip."""
    assert reading.rule
    words = reading.rule.fit.future.symbols.split()[:-1]
    only_that = [finding.code for finding in reading.findings] == ["wrong-future"]
    return only_that and words in (["min"], ["mean"]) and words[0] in learner.rule


def record(trial: Trial, learner: Learner, seconds: float = 10) -> Recording:
    """Its variables are α, γ and ε; its table; and any others of that shape in its memory."""
    setup = trial.setup_for(learner)
    moves: list[Move] = []
    variables: list[Variable] = []
    changes: list[list[float]] = []  # before each step: rows of variable, entry and value
    last: list[Floats] = []

    def look(memory: Any, settings: Settings) -> None:
        numbers = [np.array([getattr(settings, role)]) for role in ROLES]
        now = [*numbers, *(np.array(table, float).ravel() for table in _tables_in(memory))]
        if not variables:
            width = len(now[-1]) // len(memory.offered)
            variables.extend(map(Variable, ROLES, numbers))
            for place, table in enumerate(now[len(ROLES) :]):
                name = f"own{place}" if place else f"memory.{learner.table_name.lower()}"
                variables.append(Variable("table", table, 0, (name,), width))
            last.extend(now)
        changes.append([])
        for number, (old, new) in enumerate(zip(last, now, strict=False)):
            for entry in np.flatnonzero(old != new).tolist():
                changes[-1] += number, entry, new[entry]
        last[:] = now[: len(last)] + last[len(now) :]

    def learn(memory: Any, settings: Settings, move: Move, rng: Generator) -> None:
        look(memory, settings)
        moves.append(move)
        learner.learn(memory, settings, move, rng)

    run = start_run(setup, replace(learner, learn=learn), seed=0, keeps_printed=True)
    deadline = time.monotonic() + seconds
    while not moves or (time.monotonic() < deadline and len(moves) < trial.steps):
        run.advance(min(len(moves) * 5 // 4 + 1, trial.steps))
        if run.position.settled:
            break
    look(run.memory, run.settings)

    rows = []
    for move, later, made in zip(moves, [*moves[1:], None], changes[1:], strict=True):
        is_last = move.ended or move.cut or later is None
        next_action = NONE if later is None or is_last else later.action
        rows.append((*move[:4], move.ended, is_last, next_action, len(made) // 3))
    all_changes = np.array([part for made in changes for part in made], float)
    stage = run.stage
    venue = Venue(trial.world, stage.size, setup.world, tuple(range(len(stage.directions))))
    return Recording(
        venue, *from_rows(np.array(rows, float), all_changes), variables, is_given_gamma=True
    )


def _tables_in(memory: Any) -> Iterator[Any]:
    table, own = memory[0], memory.own
    yield table
    held = own.values() if isinstance(own, dict) else getattr(own, "__dict__", {}).values()
    others = own, *held, *(own[:8] if isinstance(own, tuple | list) else ())
    for other in {id(one): one for one in others}.values():
        if isinstance(other, np.ndarray) and other.shape == table.shape and other.dtype == float:
            yield other
