"""What the reports say of prediction: the learned values, the true ones, and the error."""

from collections.abc import Iterator

import numpy as np

from gridtui.draw.views import true_layer
from gridtui.exact import Answer, solve
from gridtui.experiment import Results
from gridtui.experiment.comparison import Comparison
from gridtui.experiment.ranking import ERROR, FINAL_ERROR
from gridtui.report.page import Page
from gridtui.report.wording import Column, Fact, mean_of
from gridtui.words import number

_LEARNING, _FINAL = (mean_of(one.by_run, otherwise="diverged") for one in (ERROR, FINAL_ERROR))


def _answer(results: Results) -> Answer:
    return solve(results.last_stage, results.job.setup.gamma, results.job.setup.policy)


def second_chart(results: Results) -> str | None:
    return "values" if results.last_stage.is_corridor else None


def print_learned(page: Page, results: Results) -> None:
    stage, answer, values = results.last_stage, _answer(results), results.first_run.knowledge.values
    assert values is not None and results.job.setup.policy
    true = true_layer(stage, answer)._replace(arrows=None)
    learned = np.where(answer.cells, values, np.nan)
    page.heading(f"Learned values of seed {results.job.seed}")
    page.numbers(stage, true._replace(heat=learned, digits=learned))
    page.heading(f"True values of {results.job.setup.policy.title}")
    page.numbers(stage, true)


def print_table(page: Page, results: Results) -> None:
    stage, answer = results.last_stage, _answer(results)
    learned = results.first_run.knowledge.written
    page.heading("V table")
    rows = [
        [stage.name(state), f"{learned[state]:.3f}", f"{answer.values[state]:.3f}"]
        for state in np.flatnonzero(answer.cells).tolist()
    ]
    page.table(["", "learned", "true"], rows)


def facts(results: Results) -> list[Fact]:
    return [
        ("Start's true value", number(_answer(results).start_value)),
        ("Error at first", number(results.first_error.mean())),
        ("While learning", _LEARNING(results)),
        ("At the end", _FINAL(results)),
    ]


def columns(comparison: Comparison) -> dict[str, Column]:
    steps = mean_of(lambda results: results.total_steps, 0)
    return {"error while\nlearning": _LEARNING, "final\nerror": _FINAL, "steps\nused": steps}


def footnotes(comparison: Comparison) -> Iterator[str]:
    yield "An error is the root mean square, over the cells that the policy can reach."
    if {"gamma", "policy"}.intersection(comparison.varied):
        yield "Each is measured against the true values for its own γ and policy."
