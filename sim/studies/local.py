"""Workers on this machine."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed

from sim.studies.dealing import Dealer, Keep
from sim.studies.workers import Job, Worker


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class LocalCrew:
    def __init__(self, job: Job, size: int, on_compiling: Callable[[], None]) -> None:
        self._workers = [Worker(job, on_compiling) for _ in range(size)]
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="hulldown-study")

    def prepare(self) -> None:
        self._with_each(Worker.prepare)

    def play(self, dealer: Dealer, keep: Keep) -> None:
        def work(worker: Worker) -> None:
            while hand := dealer.deal(len(self._workers)):
                began = time.monotonic()
                for fixture, outcome in worker.play(hand):
                    keep(fixture, outcome)
                dealer.timed(len(hand), time.monotonic() - began)

        self._with_each(work)

    def close(self) -> None:
        for worker in self._workers:
            worker.dismiss()
        self._threads.shutdown()

    def _with_each(self, work: Callable[[Worker], None]) -> None:
        for done in as_completed([self._threads.submit(work, each) for each in self._workers]):
            done.result()
