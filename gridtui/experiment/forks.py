"""Long jobs in forked processes, as threads would queue for the GIL.

An interpreted learner holds it always, and a compiled one for a sixth of a short run.
"""

import multiprocessing
import os
import pickle
import signal
import threading
import time
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection, wait

from gridtui.errors import InputError
from gridtui.experiment.batch import Batch
from gridtui.experiment.trainer import Trainer

GRACE_SECONDS = 0.1  # for a worker to stop between two steps, before it is ended in one
_KILLED = (
    "a worker process was killed, perhaps for lack of memory, so nothing was saved; "
    "try again, or with fewer --threads"
)

_inherited: list[Trainer] = []  # in a worker: its parent's, with the compiled loop


class Forks:
    def __init__(self, trainer: Trainer, processes: int) -> None:
        # Once, for all to inherit; and on a thread, so that this one still hears Ctrl+C.
        loading = threading.Thread(target=trainer.speedup.loop, daemon=True)
        loading.start()
        loading.join()
        setup = trainer.job.setup
        setup.task.answer(setup.world.stages[-1])  # likewise
        context = multiprocessing.get_context("fork")
        self._alarm, self._raise_alarm = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(processes, context, _begin, (trainer, self._alarm))
        # A batch comes back in a file in memory. The executor would wait for ever for the rest
        # of a long message, if the worker were killed while sending it.
        self._trays = [os.memfd_create("batch") for _ in range(2 * processes + 1)]
        self._submitted = 0

    def submit(self, first: int, size: int) -> Future[int]:
        tray = self._trays[self._submitted % len(self._trays)]
        self._submitted += 1
        # The first call forks. Until a worker ignores Ctrl+C, it must not hear it.
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
        try:
            return self._pool.submit(_train, first, size, tray)
        except BrokenProcessPool:
            raise InputError(_KILLED) from None
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)

    def result(self, future: Future[int]) -> Batch:
        try:
            tray = future.result()
        except BrokenProcessPool:
            raise InputError(_KILLED) from None
        with open(tray, "rb", closefd=False) as file:
            file.seek(0)
            batch: Batch = pickle.load(file)
        return batch

    def close(self) -> None:
        self._raise_alarm.send(None)
        self._pool.shutdown()
        for tray in self._trays:
            os.close(tray)


def _begin(trainer: Trainer, alarm: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which ends the rest
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    _inherited.append(trainer)
    threading.Thread(target=_end_with_the_job, args=(trainer, alarm), daemon=True).start()


def _end_with_the_job(trainer: Trainer, alarm: Connection) -> None:
    """Or with the parent, however that ends."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([alarm, parent.sentinel])
    trainer.cancel()
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def _train(first: int, size: int, tray: int) -> int:
    batch = _inherited[-1].train(first, size)
    with open(tray, "wb", closefd=False) as file:
        file.seek(0)
        pickle.dump(batch, file, pickle.HIGHEST_PROTOCOL)
    return tray
