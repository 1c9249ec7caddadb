"""Interpreted learners hold the GIL, so on Linux their batches go to forked processes."""

import multiprocessing
import signal
from concurrent.futures import CancelledError

from gridtui.experiment.results import Batch
from gridtui.experiment.trainer import Trainer

_inherited: list[Trainer] = []  # in a child: a user's learner cannot be pickled, but forks along


class Forks:
    def __init__(self, trainer: Trainer, processes: int) -> None:
        self._trainer = trainer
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
