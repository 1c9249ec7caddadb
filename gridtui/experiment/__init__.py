"""Many seeds, on all cores, and their statistics."""

from gridtui.experiment.results import Job, Results
from gridtui.experiment.training import Progress, run_job

__all__ = ["Job", "Progress", "Results", "run_job"]
