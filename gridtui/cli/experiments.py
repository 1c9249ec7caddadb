"""`train` and `compare`."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path

import click

from gridtui.cli.loading import world_in
from gridtui.cli.options import Given, as_list, names_in, settings_in
from gridtui.cli.printing import page_for, print_json, tell
from gridtui.engine import compiler
from gridtui.engine.setup import check_used, load_algorithm, opening_algorithm, require_learner
from gridtui.experiment import Job, run_job
from gridtui.experiment.comparison import Comparison, Variations, setups_for
from gridtui.experiment.job import check_size
from gridtui.report.data import comparison_record, tables_record, training_record
from gridtui.report.output import check_outputs, needs_every_run, write_output
from gridtui.settings import flag


def train(given: Given) -> None:
    variations = {name: [value] for name, value in settings_in(given).items()}
    names = [given["algo"]] if given["algo"] else []
    (results,) = _run(given, names, variations, many=False).results
    tables = given["tables"] or results.job.setup.world.spec.labels
    if given["json"]:
        record = training_record(results) | (tables_record(results) if tables else {})
        print_json(record, results.job.setup.world.origin.notes)
    else:
        from gridtui.report.training import print_training

        print_training(page_for(given), results, given["chart"], tables)


def compare(given: Given) -> None:
    variations = {name: as_list(value) for name, value in settings_in(given).items()}
    comparison = _run(given, names_in(given["algo"]), variations, many=True)
    if given["json"]:
        print_json(comparison_record(comparison), comparison.task.world.origin.notes)
    else:
        from gridtui.report.comparing import print_comparison

        print_comparison(page_for(given), comparison, given["chart"])


def _run(given: Given, names: Sequence[str], variations: Variations, many: bool) -> Comparison:
    world = world_in(given)
    paths = [Path(name) for name in given["out"]]
    check_outputs(paths)

    # What a user's learner prints must not end up among the results.
    with redirect_stdout(sys.stderr):
        opening = opening_algorithm(world, variations, must_learn=True)
        usual = world.learners[:3] if many else [opening.name]
        learners = [require_learner(load_algorithm(name), world.name) for name in names or usual]
        check_used(variations, learners, flag)
        setups = setups_for(world, learners, variations)
        episodes = given["episodes"] or given["steps"] or min(setup.episodes for setup in setups)
        shape = given["seed"], given["runs"], episodes, given["steps"], needs_every_run(paths)
        jobs = [Job(setup, *shape) for setup in setups]
        check_size(jobs)
        with _progress_bar(len(jobs)) as show:
            results = []
            for jobs_done, job in enumerate(jobs):
                results.append(run_job(job, partial(show, jobs_done), given["threads"]))

    for cause in set(compiler.failures.values()):
        tell(f"Numba failed ({cause}), so this was interpreted: slower, with the same results")
    comparison = Comparison(results, variations)
    for path in paths:
        write_output(path, comparison, given["chart"], stacked=many)
    return comparison


@contextmanager
def _progress_bar(jobs: int) -> Iterator[Callable[[int, float], None]]:
    """On a terminal, once the work has lasted long enough to wonder about. It leaves no trace."""
    ticks, due = 1000, time.monotonic() + 0.3
    bar = click.progressbar(length=ticks, label="Training", file=sys.stderr, show_eta=False)
    is_shown = False

    def show(jobs_done: int, share: float) -> None:
        nonlocal is_shown
        if sys.stderr.isatty() and time.monotonic() > due:
            is_shown = True
            bar.update(int((jobs_done + share) / jobs * ticks) - bar.pos)
            bar.render_progress()

    try:
        yield show
    finally:
        if is_shown:
            click.echo("\r\x1b[K\x1b[?25h", err=True, nl=False)
