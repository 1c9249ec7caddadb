"""The part of a report that depends on the task. Each task has a module of these functions."""

from collections.abc import Iterator
from typing import Protocol

from gridtui.experiment import Results
from gridtui.experiment.comparison import Comparison
from gridtui.report import control, prediction
from gridtui.report.page import Page
from gridtui.report.wording import Column, Fact


class TaskReport(Protocol):
    def second_chart(self, results: Results) -> str | None: ...

    def print_learned(self, page: Page, results: Results) -> None: ...

    def print_table(self, page: Page, results: Results) -> None: ...

    def facts(self, results: Results) -> list[Fact]: ...

    def columns(self, comparison: Comparison) -> dict[str, Column]:
        """The first is the one that ranks."""

    def footnotes(self, comparison: Comparison) -> Iterator[str]: ...


REPORTS: dict[str, TaskReport] = {"control": control, "prediction": prediction}
