"""Short ways to make worlds, runs and results."""

import json
from itertools import cycle
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from click.testing import CliRunner

import gridtui
from gridtui.cli.commands import gridtui as command
from gridtui.draw.state import Exact
from gridtui.engine import compiler
from gridtui.engine.runs import start_run
from gridtui.engine.setup import configure, load_algorithm
from gridtui.settings import checked
from gridtui.timeline import Timeline
from gridtui.timeline.phrases import as_text
from gridtui.worlds import load_world, parse_world

UP, RIGHT, DOWN, LEFT = range(4)


def drawn(rows, keys=""):
    """A world from rows separated by spaces, and more TOML."""
    return parse_world('map = """\n' + "\n".join(rows.split()) + f'\n"""\n{keys}', "drawn.toml")


def mine(text, name="mine.py"):
    """Saves a user's file in the working directory."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(dedent(text), "utf-8")
    return name


def setup_of(world, algo, **options):
    world = load_world(world) if isinstance(world, str) else world
    options = checked({name.removesuffix("_"): value for name, value in options.items()})
    return configure(world, load_algorithm(algo), options)


def run_of(world, algo, seed=0, episodes_kept=0, **options):
    setup = setup_of(world, algo, **options)
    return start_run(setup, setup.algorithm, seed, episodes_kept)


def timeline_of(world, algo, seed=0, **options):
    return Timeline(setup_of(world, algo, **options), seed)


def event_of(frame):
    return as_text(frame.account.event(frame, None)[0])


class Told(NamedTuple):
    place: str  # empty for the move just made
    rule: str
    working: str  # with the target's own working before it, if that is shown
    result: str


def sum_of(frame, inspected=None):
    if not (worked := frame.account.worked_update(frame, inspected)):
        return None
    *first, last = worked.sums
    symbols, working = last.symbols, as_text(last.numbers)
    if first and first[0].name.text == "target":
        symbols = symbols.replace("target", first[0].symbols)
        working = f"{as_text(first[0].numbers)} = {first[0].result.text}; {working}"
    table = frame.setup.algorithm.rule.partition(" ← ")[0]
    place = "" if last.name.text.startswith("new") else last.name.text
    return Told(place, f"{table} ← {symbols}", working, last.result.text)


def headline_of(frame, is_fast=False):
    return as_text(frame.kind.narrate(frame, Exact.of(frame).solutions, is_fast))


def remark_of(frame):
    return frame.account.remark(frame)


def drive(run, *actions):
    for action in actions:
        run.drive(action)
    return run


def trained(world, algo, **options):
    compiler.load(load_algorithm(algo))
    return gridtui.train(world, algo, **options)


def cli(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def cli_json(*arguments):
    def refuse(constant):
        raise ValueError(f"{constant} is not strict JSON")

    result = cli(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, parse_constant=refuse)


def views_and_charts(frame):
    """Each that its kind of run has, in as few pairs as can be."""
    views, charts = frame.kind.views, frame.kind.charts
    return list(zip(views, cycle(charts)))
