"""`run`: starts a script, and hands over to the screen once there is something to show."""

import sys
from contextlib import closing
from pathlib import Path

import click

from gridtui.cli.options import Given
from gridtui.cli.printing import tell
from gridtui.cli.watching import check_terminal, looks_in
from gridtui.engine.source_kinds import is_learner
from gridtui.errors import InputError
from gridtui.scripts.child import Script, python_for
from gridtui.scripts.faults import place_of
from gridtui.scripts.feed import Feed
from gridtui.scripts.source import source_of
from gridtui.timeline.recorded import setup_of
from gridtui.tui.request import Request

PATIENCE_SECONDS = 2
LINES_BEFORE_A_FAULT = 10


def run_script(given: Given) -> None:
    path = given["script"]
    try:
        text = source_of(Path(path))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if is_learner(text):
        raise InputError(
            f"{path} is a learner file, with no loop of its own; use gridtui windy --algo {path}"
        )
    script = Script(
        path, python_for(given["python"]), given["arguments"], given["seed"], given["table"]
    )
    check_terminal(f"for a printed report, use gridtui check {path}")

    with closing(Feed(script, given["step"] or 0)) as feed:
        from gridtui.tui.launch import launch  # while the script starts

        _wait_for(feed)
        setup = setup_of(feed)
        request = Request(setup.world, [setup.algorithm], first_screen="script", **looks_in(given))
        launch(request, tell)


def _wait_for(feed: Feed) -> None:
    script, tape = feed.script, feed.tape
    if not feed.is_ready.wait(PATIENCE_SECONDS) and not tape.steps:
        where = f", and is at {place_of(tape.line, script)}" if tape.line else ""
        tell(f"waiting: {script.path} has made no step yet{where}. Ctrl+C stops it")
    while not feed.is_ready.wait(0.1):  # in pieces, so that Ctrl+C is heard on every system
        pass
    if refusal := feed.refusal:
        for line in tape.printout.until(sys.maxsize)[-LINES_BEFORE_A_FAULT:]:
            click.echo(line, err=True)
        raise InputError(f"{script.path}: {refusal}")
