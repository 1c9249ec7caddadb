"""Long jobs in forked processes, as threads would queue for the GIL.

An interpreted learner holds it always, and a compiled one for a sixth of a short run.
"""

import multiprocessing
import signal
import threading
from concurrent.futures import CancelledError

from gridtui.engine import compiler
from gridtui.experiment.batch import Batch
from gridtui.experiment.trainer import Trainer

_inherited: list[Trainer] = []  # in a child: a user's learner cannot be pickled, but forks along


class Forks:
    def __init__(self, trainer: Trainer, processes: int) -> None:
        self._trainer = trainer
        if compiler.can_compile(trainer.learner):
            # Once, for all to inherit; and on a thread, so that this one still hears Ctrl+C.
            loading = threading.Thread(target=compiler.load, args=(trainer.learner,), daemon=True)
            loading.start()
            loading.join()
        self._pool = multiprocessing.get_context("fork").Pool(processes, _begin, (trainer,))

    def train(self, first: int, size: int) -> Batch:
        trainer = self._trainer
        if first == 0:  # the reports need this run itself, not only its numbers
            return trainer.train(first, size)
        batch = self._pool.apply_async(_train, (first, size))
        while not batch.ready():
            if trainer.stop.is_set():
                raise CancelledError
            batch.wait(0.05)
        trainer.episodes_done += size * trainer.job.episodes
        return batch.get()

    def close(self) -> None:
        self._pool.terminate()


def _begin(trainer: Trainer) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which ends the rest
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # if the parent is killed, follow it quietly
    _inherited.append(trainer)


def _train(first: int, size: int) -> Batch:
    return _inherited[-1].train(first, size)
