"""Runs a job on all cores. The results do not depend on how many there are."""

import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from typing import Any, Protocol

from gridtui.engine.speedup import Compiling
from gridtui.errors import LearnerError
from gridtui.experiment.batch import Batch
from gridtui.experiment.job import MEMORY_LIMIT, Job, check_size
from gridtui.experiment.results import Results
from gridtui.experiment.trainer import Trainer

Progress = Callable[[float], None]  # hears the share done; may raise, to stop the job


class Workers(Protocol):
    # Any: what a future holds is each kind of worker's own business.
    def submit(self, first: int, size: int) -> Future[Any]: ...
    def result(self, future: Future[Any]) -> Batch: ...
    def close(self) -> None: ...


class Threads:
    def __init__(self, trainer: Trainer, threads: int) -> None:
        self._trainer, self._pool = trainer, ThreadPoolExecutor(threads)

    def submit(self, first: int, size: int) -> Future[Batch]:
        return self._pool.submit(self._trainer.train, first, size)

    def result(self, future: Future[Batch]) -> Batch:
        return future.result()

    def close(self) -> None:
        self._trainer.cancel()
        self._pool.shutdown(wait=False, cancel_futures=True)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_job(
    job: Job,
    progress: Progress = lambda share: None,
    threads: int | None = None,
    compiling: Compiling = "waiting",
    rest: float = 0,
    alike: int = 1,
) -> Results:
    """`rest` is idle time per unit of work. For `alike`, see `Trainer`."""
    check_size([job])
    trainer, results = Trainer(job, compiling, rest, alike), Results(job)
    # Batches depend on the job alone, and are added in order, so that sums round the same way.
    size = _batch_size(job)
    firsts = deque(range(0, job.runs, size))
    fitting = max(MEMORY_LIMIT // 2 // job.bytes_per_worker, 1)
    count = min(threads or cores(), len(firsts), fitting)

    under_way: deque[Future[object]] = deque()
    runs_added = 0
    with closing(_hire(trainer, count)) as workers:
        while firsts or under_way:
            while firsts and len(under_way) <= 2 * count:
                first = firsts.popleft()
                under_way.append(workers.submit(first, min(size, job.runs - first)))
            if wait([under_way[0]], timeout=0.05).done:
                results.add(workers.result(under_way.popleft()))
                runs_added += size
            progress(min(max(trainer.runs_done, runs_added) / job.runs, 1))
    return results


def run_jobs(
    jobs: Sequence[Job],
    progress: Progress = lambda share: None,
    threads: int | None = None,
    failed: dict[int, LearnerError] | None = None,
) -> list[Results]:
    """Many short jobs of one learner repay compiling it, as one long one does.

    Given `failed`, a job whose learner has a fault is noted there by its place, and left out.
    """
    to_come, results = Counter(job.setup.algorithm for job in jobs), list[Results]()

    def hear(done: int, share: float) -> None:
        progress((done + share) / len(jobs))

    for place, job in enumerate(jobs):
        try:
            _ = job.setup.caveat  # the report will ask for it, when it is too late for a fault
            alike = to_come[job.setup.algorithm]
            results.append(run_job(job, partial(hear, place), threads, alike=alike))
        except LearnerError as fault:
            if failed is None:
                raise
            failed[place] = fault
        to_come[job.setup.algorithm] -= 1
    return results


def _batch_size(job: Job) -> int:
    """Enough batches to share out, and none with more numbers than a cache holds."""
    numbers = max(job.most_episodes, job.setup.world.stages[0].offered.size)  # for each run
    return max(min(job.runs // 16, 64, 2**17 // numbers), 1)


def _hire(trainer: Trainer, count: int) -> Workers:
    if count > 1 and _is_worth_forking(trainer) and _may_fork():
        from gridtui.experiment.forks import Forks

        return Forks(trainer, count)
    return Threads(trainer, count if _frees_the_gil(trainer) else 1)


def _frees_the_gil(trainer: Trainer) -> bool:
    """The runs of a user's learner take turns, even compiled."""
    return trainer.speedup.is_possible and trainer.learner.is_built_in


def _is_worth_forking(trainer: Trainer) -> bool:
    """Processes take a moment to start, and report progress only as each batch ends."""
    if _frees_the_gil(trainer):
        return trainer.job.runs >= 2000 or (trainer.job.runs >= 16 and trainer.least_seconds > 50)
    return trainer.least_seconds > 0.3


def _may_fork() -> bool:
    """A worker of the user's own `multiprocessing.Pool` may have no children."""
    from multiprocessing import current_process

    return sys.platform == "linux" and hasattr(os, "memfd_create") and not current_process().daemon
