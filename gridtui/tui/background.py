"""Work that must not hold up the keys: a large world's exact answer, and the band of many seeds."""

import threading
from concurrent.futures import CancelledError

from gridtui.draw.state import OtherSeeds, Solved
from gridtui.engine.setup import Setup
from gridtui.errors import InputError
from gridtui.exact import FEW_STATES, Policy, already_known, answer_or_reason
from gridtui.tui.allowance import Allowance
from gridtui.worlds import Stage

FRAME_FIRST_SECONDS = 0.05  # a short wait lets the frame that asked get to the screen first
MOST_BAND_VALUES = 2_000_000  # every run's table is kept, so a large world gets fewer runs
FEWEST_RUNS, MOST_INTERPRETED_RUNS = 10, 30


class Solver:
    """Has a large world solved on a thread, one at a time."""

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None

    @property
    def is_busy(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def wait(self) -> bool:
        """Whether an answer has been sought since the last wait."""
        thread, self._thread = self._thread, None
        if thread:
            thread.join()
        return thread is not None

    def ask(self, stage: Stage, gamma: float, epsilon: float, policy: Policy | None) -> Solved:
        question = stage, gamma, epsilon, policy
        if stage.size <= FEW_STATES:
            return answer_or_reason(*question)
        if already_known(*question) is None and not self.is_busy:
            self._thread = threading.Timer(FRAME_FIRST_SECONDS, answer_or_reason, question)
            self._thread.daemon = True
            self._thread.start()
        return already_known(*question)


class Band:
    """Many seeds of one setup, to show whether the watched run is typical."""

    def __init__(self, setup: Setup, seed: int, episodes: int, allowance: Allowance) -> None:
        self.setup, self._allowance = setup, allowance
        self.other_seeds: OtherSeeds | None = None
        self._share_done, self._fault, self._is_cancelled = 0.0, "", False

        fitting = MOST_BAND_VALUES // setup.world.stages[0].offered.size
        self._runs = max(min(allowance.band_runs, fitting), FEWEST_RUNS)
        if not setup.algorithm.is_built_in:
            self._runs = min(self._runs, MOST_INTERPRETED_RUNS)
        job = seed + 1, min(episodes, allowance.band_episodes)
        self.worker = threading.Thread(target=self._work, args=job, daemon=True)
        self.worker.start()

    @property
    def is_busy(self) -> bool:
        return self.worker.is_alive()

    @property
    def news(self) -> str:
        if self.other_seeds:
            return ""
        return (
            self._fault
            or f"Running {self._runs} other seeds to compare: {self._share_done:.0%} done"
        )

    def cancel(self) -> None:
        self._is_cancelled = True

    def _work(self, seed: int, episodes: int) -> None:
        from gridtui.experiment import Job, run_job

        job = Job(self.setup, seed, self._runs, episodes, keep_runs=True)
        try:
            self.setup.task.check()
            results = run_job(job, self._hear, 1, self._allowance.compiling, self._allowance.rest)
        except (InputError, CancelledError) as error:
            self._fault = str(error)
        else:
            shared = results.episodes_run.min()  # a learner may stop by itself
            self.other_seeds = OtherSeeds(
                results.steps[:, :shared],
                results.discounted[:, :shared],
                results.errors[:, :shared],
            )

    def _hear(self, share_done: float) -> None:
        self._share_done = share_done
        if self._is_cancelled:
            raise CancelledError
