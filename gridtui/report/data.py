"""Results for other programs: JSON, CSV and NumPy archives."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gridtui.experiment import Results
from gridtui.experiment.comparison import Comparison
from gridtui.report.json import to_json
from gridtui.settings import OptionValue, in_order
from gridtui.words import plain
from gridtui.worlds.rules import rules_record

_PER_RUN = ("episodes_run", "episodes_cut", "greedy_steps", "optimal", "final_return")
_PREDICTED = ("learning_error", "final_error")  # by run, too


def _identity(results: Results) -> dict[str, object]:
    job = results.job
    return {
        "world": job.setup.world.name,
        "algo": job.setup.algorithm.name,
        "seed": job.seed,
        "runs": job.runs,
        "episodes": job.episodes,
        **({"steps": job.steps} if job.steps else {}),
        "settings": results.settings,
        "rules": rules_record(job.setup.world, job.setup.task_gamma),
    }


def training_record(results: Results) -> dict[str, object]:
    arrays = ("mean_steps", "mean_return", *_PER_RUN)
    record = {
        **_identity(results),
        "total_steps": int(results.total_steps.sum()),
        **{name: getattr(results, name).tolist() for name in arrays},
    }
    if results.job.setup.policy:
        record |= {name: getattr(results, name).tolist() for name in ("mean_error", *_PREDICTED)}
        record["optimal"] = [None] * results.job.runs
    return record


def comparison_record(comparison: Comparison) -> list[dict[str, object]]:
    """In the order asked for."""
    return [
        training_record(results) | {"rank": rank, "ranked_by": comparison.ranked_by, "score": score}
        for results, rank, score in zip(
            comparison, comparison.ranks, comparison.scores, strict=True
        )
    ]


def tables_record(results: Results) -> dict[str, object]:
    """The first run's final Q or π, by state and action, or its V; and each episode's change."""
    stage, known = results.last_stage, results.first_run.knowledge
    mask, table = (
        (stage.active, known.written) if results.job.setup.policy else (stage.moves, known.table)
    )
    shown = np.where(mask, table, np.nan)[: stage.outside]
    return {"table": shown.tolist(), "change": results.change.tolist()}


def write_csv(path: Path, everything: Sequence[Results]) -> None:
    """One row for each run and episode."""
    names = in_order([name for one in everything for name in one.settings])
    predicts = everything[0].job.setup.algorithm.predicts
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        measures = ["steps", "return", *["error"] * predicts]
        writer.writerow(["world", "algo", *names, "run", "seed", "episode", *measures])
        for results in everything:
            setup = results.job.setup
            options = [results.settings.get(name, "") for name in names]
            shared = [inert(value) for value in (setup.world.name, setup.algorithm.name, *options)]
            for run, episodes in enumerate(results.episodes_run.tolist()):
                start = (*shared, run, results.job.seed + run)
                steps = results.steps[run].tolist()
                returns = results.last_stage.without_dust(results.returns[run]).tolist()
                errors = [results.errors[run].tolist()] if predicts else []
                ends = zip(range(1, episodes + 1), steps, returns, *errors, strict=False)
                writer.writerows(start + end for end in ends)


def inert(value: OptionValue) -> str:
    """Text that a spreadsheet will not take for a formula."""
    text = plain(str(value))
    is_risky = isinstance(value, str) and text.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + text if is_risky else text


def write_npz(path: Path, everything: Sequence[Results], stacked: bool) -> None:
    """With `stacked`, every array has a first axis for the configuration."""
    by_run, by_episode = ["q", *_PER_RUN], ["steps", "returns"]
    if everything[0].job.setup.algorithm.predicts:
        by_run = ["values", "episodes_run", "episodes_cut", "final_return", *_PREDICTED]
        by_episode.append("errors")
    arrays = {name: np.array([getattr(one, name) for one in everything]) for name in by_run}
    longest = max(results.steps.shape[1] for results in everything)
    for name in by_episode:
        arrays[name] = np.array([one.widened(name, longest) for one in everything])
    arrays["about"] = np.array([to_json(_identity(results)) for results in everything])
    if not stacked:
        arrays = {name: array[0] for name, array in arrays.items()}
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)
