"""The commands, their options and their help."""

from pathlib import Path
from typing import Any

import click

from gridtui import __version__, catalog
from gridtui.cli import options
from gridtui.cli.group import WatchByDefault
from gridtui.cli.own_flags import TakesOwnFlags
from gridtui.errors import InputError, nearest
from gridtui.files import write_new
from gridtui.settings import RULES, SWEEPS

# Any, in this file: click passes each option as its type converted it.

ONE_LEARNER = "A learner from gridtui list, or your own .py file, whose DEFAULTS are options too."
MANY_LEARNERS = (
    "Repeat it for each learner. NAME:alpha=0.1,0.2 gives one values of its own.  "
    "[default: the world's own]"
)
SWEEP_COUNTS = "Print the planner's values after this many sweeps, in place of the exact ones."


@click.group(
    cls=WatchByDefault,
    subcommand_metavar="[WORLD | COMMAND] [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="gridtui %(version)s")
def gridtui() -> None:
    """Watch tabular reinforcement learning happen, and understand it.

    A WORLD is a built-in name or a file. Each command has its own --help.

    \b
    Examples:
      gridtui                             pick a lesson or a world from the gallery
      gridtui lesson first-steps          begin here, if the subject is new to you
      gridtui windy                       watch Sarsa learn; ? lists the keys
      gridtui maze --algo q-learning --paused
      gridtui race cliff                  two learners, side by side
      gridtui check lake.py               find the mistake in your own script
      gridtui train windy --runs 1000
      gridtui compare cliff --algo sarsa --alpha 0.1,0.5,0.9
      gridtui show sarsa --out mine.py    then: gridtui windy --algo mine.py
    """


@gridtui.command(
    cls=TakesOwnFlags,
    params=[
        options.world(required=False),
        options.algo(ONE_LEARNER),
        *options.learning(),
        *options.map_reading(),
        *options.watching(),
    ],
)
def watch(**given: Any) -> None:
    """Watch a learner. The word `watch` may be left out.

    \b
    Examples:
      gridtui windy --algo q-learning --epsilon 0.2
      gridtui cliff --episode 400 --paused
    """
    from gridtui.cli.watching import open_screen

    open_screen(given, [given["algo"]] if given["algo"] else [], racing=False)


@gridtui.command(
    cls=TakesOwnFlags,
    params=[
        options.world(),
        options.algo(MANY_LEARNERS, many=True),
        *options.learning(many=True),
        *options.map_reading(),
        *options.watching(),
    ],
)
def race(**given: Any) -> None:
    """Watch learners side by side, on one seed and one clock.

    \b
    Examples:
      gridtui race cliff --algo sarsa --algo q-learning
      gridtui race random-walk --algo td --alpha 0.05,0.3
    """
    from gridtui.cli.watching import open_screen

    open_screen(given, given["algo"], racing=True)


@gridtui.command(params=options.lesson())
def lesson(**given: Any) -> None:
    """Take a lesson, or play a demo that you kept with k and K.

    NAME is a built-in lesson or a file. PageDown and PageUp move between its scenes.

    \b
    Examples:
      gridtui lesson first-steps
      gridtui lesson cliff --scene 4 --theme light --out slide.svg
      gridtui lesson demo.toml --out demo.gif
    """
    from gridtui.cli.lessons import play_lesson

    play_lesson(given)


@gridtui.command(
    cls=TakesOwnFlags,
    params=[
        options.world(),
        options.algo(ONE_LEARNER),
        *options.learning(),
        click.Option(["--tables"], is_flag=True, help="Also print the table and each episode."),
        *options.map_reading(),
        *options.batch(runs=1),
    ],
)
def train(**given: Any) -> None:
    """Train without a screen; report the curve, policy and path.

    \b
    Examples:
      gridtui train maze --algo q-learning
      gridtui train windy --runs 1000 --json
    """
    from gridtui.cli import experiments

    experiments.train(given)


@gridtui.command(
    cls=TakesOwnFlags,
    params=[
        options.world(),
        options.algo(MANY_LEARNERS, many=True),
        *options.learning(many=True),
        *options.map_reading(),
        *options.sweeping(),
        *options.batch(runs=100),
    ],
)
def compare(**given: Any) -> None:
    """Rank learners or settings over many seeds, with intervals.

    \b
    Examples:
      gridtui compare windy
      gridtui compare cliff --algo sarsa --alpha 0.1,0.5,0.9 --out alpha.png
    """
    from gridtui.cli import experiments

    experiments.compare(given)


@gridtui.command(
    params=[
        options.world(),
        options.algo("A planner, to count the sweeps that it needs."),
        click.Option(["--sweeps"], type=options.Checked(SWEEPS, many=True), help=SWEEP_COUNTS),
        *map(options.setting, ("policy", "gamma", *RULES)),
        *options.map_reading(),
        options.as_json(),
        *options.look(),
    ]
)
def solve(**given: Any) -> None:
    """Print the exact values, policy and path.

    \b
    Examples:
      gridtui solve frozen-lake --gamma 1
      gridtui solve bridge --slip 0.01
      gridtui solve corners --policy random --sweeps 10
    """
    from gridtui.cli.answers import print_answer

    print_answer(given)


@gridtui.command(
    params=[
        click.Argument(["script"], type=click.Path()),
        click.Argument(["arguments"], nargs=-1, metavar="[-- ARGS]"),
        *options.scripts(),
        *options.playing(),
    ]
)
def run(**given: Any) -> None:
    """Watch your own Gym or Gymnasium script, unchanged.

    \b
    Examples:
      gridtui run lake.py
      gridtui run lake.py --python .venv/bin/python -- --episodes 500
    """
    from gridtui.cli.running import run_script

    run_script(given)


@gridtui.command(
    params=[
        click.Argument(
            ["files"], nargs=-1, required=True, metavar="FILE... [-- ARGS]", type=click.Path()
        ),
        *options.scripts(),
        *options.checking(),
        *options.look(),
    ]
)
def check(**given: Any) -> None:
    """Say which rule your code applies, and name its mistakes.

    A FILE is a script, a learner file, or a folder of them. This runs their code, with your
    rights: it is no sandbox. The status is 1 if any is mistaken or fails.

    \b
    Examples:
      gridtui check lake.py
      gridtui check submissions --as sarsa --out marks.csv
    """
    from gridtui.cli import checking

    checking.check(given)


@gridtui.command("list", params=options.look())
def list_built_ins(**given: Any) -> None:
    """List the lessons, worlds and learners."""
    from gridtui.cli.answers import print_catalog

    print_catalog(given)


@gridtui.command(
    params=[
        options.built_in_name(),
        click.Option(["--lesson"], is_flag=True, help="The lesson, where a world has its name."),
        click.Option(["--out"], metavar="FILE", type=click.Path(), help="Write it to a new file."),
    ]
)
def show(name: str, lesson: bool, out: str | None) -> None:
    """Print a built-in world, learner or lesson, to start your own from.

    \b
    Examples:
      gridtui show cliff --out mine.toml
      gridtui show sarsa --out mine.py
      gridtui show cliff --lesson --out lecture.toml
    """
    others = () if lesson else catalog.WORLDS + catalog.ALGORITHMS
    if name.lower() not in others + catalog.LESSONS:
        fix = nearest(name, others + catalog.LESSONS, "see gridtui list")
        what = "lesson" if lesson else "world, learner or lesson"
        raise InputError(f"{name}: there is no such built-in {what}; {fix}")
    file_of = catalog.source_file if name.lower() in others else catalog.lesson_file
    source = file_of(name.lower()).read_bytes()
    if out is None:
        click.echo(source, nl=False)
    else:
        write_new(Path(out), source)
