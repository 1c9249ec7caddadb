"""The words and numbers that several reports share."""

import math
from collections.abc import Callable

import numpy as np

from gridtui.arrays import Floats, Ints
from gridtui.experiment import Job, Results
from gridtui.experiment.statistics import Estimate, estimate
from gridtui.judging import Walk
from gridtui.timeline.phrases import DIVERGENCE, ONLY_VALUES
from gridtui.words import count, in_full, number
from gridtui.worlds import Stage

MOST_CELLS_NAMED = 60
Column = Callable[[Results], str]  # of a comparison's table
Fact = tuple[str, str]  # a name and a value


def extent(job: Job) -> str:
    seeds = f"seeds {job.seed}–{job.seed + job.runs - 1}" if job.runs > 1 else f"seed {job.seed}"
    return f"{job.extent}  {seeds}"


def path_words(stage: Stage, path: Walk) -> str:
    if not path.states:
        return "There is no path yet: nothing has been learned at the start."
    names = [stage.name(state) for state in path.states]
    if len(names) > MOST_CELLS_NAMED:
        names[MOST_CELLS_NAMED - 5 : -5] = ["…"]
    ending = {
        "loops": "and then it goes in circles",
        "unlearned": "and then nothing is learned yet",
    }
    label = "Likeliest path" if stage.is_random else "Path"
    if stage.is_random and path.ending == "goal":
        label += f" to {stage.letters[path.states[-1]]}"
    if len(stage.starts) > 1:
        label += " from the first start"
    return " ".join([f"{label}:", *names, ending.get(path.ending, "")]).strip()


def steps_in_words(stage: Stage, steps: float) -> str:
    return count(steps, "step") + (" on average" if stage.has_luck else "")


def remarks(results: Results) -> list[str]:
    job, said = results.job, []
    cut = int(results.episodes_cut.sum())
    if cut and results.last_stage.ends.any():
        limit = count(job.max_steps, "step")
        said.append(f"{count(cut, 'episode')} cut at the limit of {limit} (--max-steps).")
    short_runs = results.episodes_run[results.episodes_run < job.episodes]
    if len(short_runs) and not job.steps:
        subject = "It" if job.runs == 1 else f"In {count(len(short_runs), 'run')} it"
        length = count(np.median(short_runs), "episode")
        said.append(f"{subject} stopped by itself, after {length}.")
    if results.diverged.any():
        said.append(DIVERGENCE.format(" in some runs" if job.runs > 1 else ""))
    if job.setup.policy and (results.first_error == results.final_error).all():
        said.append("Its error never changed.")
    if results.first_run.knowledge.is_only_of_values:
        said.append(ONLY_VALUES)
    if job.setup.caveat:
        said.append(job.setup.caveat)
    return said


def mean_of(
    by_run: Callable[[Results], Floats | Ints],
    decimals: int = 300,
    otherwise: str = "none finished",
) -> Column:
    """`otherwise` is for a mean that is not finite."""

    def column(results: Results) -> str:
        value = estimate(by_run(results))
        return _with_margin(value, decimals) if math.isfinite(value.mean) else otherwise

    return column


def _with_margin(value: Estimate, most_decimals: int) -> str:
    """The mean, to the two digits in which its margin is known."""
    mean, margin = value.mean, value.margin
    if abs(mean) > 1e7 and most_decimals:
        return number(mean)
    if not margin > 1e-9 * abs(mean):  # a single run, or runs that all agree
        return number(mean) if abs(mean) < 1e5 or most_decimals else in_full(mean)
    if abs(mean) + margin < 1e-3:
        return f"{number(mean)} ± {margin:.1e}".replace("e-0", "e-")
    decimals = max(min(1 - math.floor(math.log10(margin)), most_decimals), 0)
    return f"{mean:,.{decimals}f} ± {margin:,.{decimals}f}".replace("-", "−")
