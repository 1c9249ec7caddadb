"""Many seeds, on all cores, and their statistics."""

from gridtui.experiment.job import Job
from gridtui.experiment.results import Results
from gridtui.experiment.training import Progress, run_job, run_jobs

__all__ = ["Job", "Progress", "Results", "run_job", "run_jobs"]
