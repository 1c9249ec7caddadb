"""`--out`: checked before training, written whole afterwards."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from gridtui.errors import InputError, install_command
from gridtui.experiment.comparison import ChartWishes, Comparison
from gridtui.files import check_writable, replacing
from gridtui.report import data

DATA = (".csv", ".npz")
FIGURES = (".png", ".svg", ".pdf")


def check_outputs(paths: Sequence[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in DATA + FIGURES:
            raise InputError(
                f"--out {path}: the extension is unknown; use {', '.join(DATA + FIGURES)}"
            )
        if path.suffix.lower() in FIGURES and not find_spec("matplotlib"):
            raise InputError(
                f"--out {path}: figures need the plot extra; "
                f"to add it, run {install_command('matplotlib')}"
            )
        check_writable(path)


def needs_every_run(paths: Sequence[Path]) -> bool:
    return any(path.suffix.lower() in DATA for path in paths)


def write_output(path: Path, comparison: Comparison, wishes: ChartWishes, stacked: bool) -> None:
    with replacing(path) as draft:
        match path.suffix.lower():
            case ".csv":
                data.write_csv(draft, comparison.results)
            case ".npz":
                data.write_npz(draft, comparison.results, stacked)
            case suffix:
                from gridtui.report.figure import write_figure

                write_figure(draft, suffix[1:], comparison, wishes)
