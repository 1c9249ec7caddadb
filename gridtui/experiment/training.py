"""Runs a job on all cores. The results do not depend on how many there are."""

import os
import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing

from gridtui.engine import compiler
from gridtui.experiment.batch import Batch
from gridtui.experiment.job import Job, check_size
from gridtui.experiment.results import Results
from gridtui.experiment.trainer import Trainer

Progress = Callable[[float], None]  # hears the share done; may raise, to stop the job


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_job(
    job: Job,
    progress: Progress = lambda share: None,
    threads: int | None = None,
    in_background: bool = False,
    rest: float = 0,
) -> Results:
    """`in_background` never waits for the compiler. `rest` is idle time per unit of work."""
    check_size([job])
    trainer, results = Trainer(job, in_background, rest), Results(job)
    # Batches depend on the job alone, and are added in order, so that sums round the same way.
    table = job.setup.world.stages[0].offered.size
    size = max(min(job.runs // 16, 64, 2**17 // max(job.episodes, table)), 1)
    firsts = deque(range(0, job.runs, size))
    threads = min(threads or cores(), len(firsts))
    with ExitStack() as cleanup:
        train = trainer.train
        if threads > 1 and _is_worth_forking(trainer):
            from gridtui.experiment.forks import Forks

            train = cleanup.enter_context(closing(Forks(trainer, threads))).train
            threads *= 2  # they only hand batches over, and each process should have one waiting
        elif not compiler.can_compile(trainer.learner):
            threads = 1
        pool = ThreadPoolExecutor(threads)
        cleanup.callback(pool.shutdown, wait=False, cancel_futures=True)
        cleanup.callback(trainer.stop.set)

        under_way: deque[Future[Batch]] = deque()
        while firsts or under_way:
            while firsts and len(under_way) < 2 * threads + 1:
                first = firsts.popleft()
                under_way.append(pool.submit(train, first, min(size, job.runs - first)))
            if wait([under_way[0]], timeout=0.05).done:
                results.add(under_way.popleft().result())
            progress(trainer.episodes_done / (job.runs * job.episodes))
    results.first_run = trainer.first_run
    return results


def _is_worth_forking(trainer: Trainer) -> bool:
    """Processes take a moment to start, and report progress only as each batch ends."""
    if sys.platform != "linux":
        return False
    if compiler.can_compile(trainer.learner):
        return trainer.job.runs >= 2000 or (trainer.job.runs >= 16 and trainer.least_seconds > 50)
    return trainer.least_seconds > 0.3
