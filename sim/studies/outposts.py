"""What runs inside a dask worker: the same `Worker` as at home, kept from one hand to the next.

So a battle that hangs or crashes never takes dask's own process with it.
"""

import threading
import time

from sim.studies.dealing import Fixture
from sim.studies.workers import Job, Worker

# By study and by dask's thread.
_workers: dict[tuple[str, int], Worker] = {}


def prepare(study: str, job: Job) -> None:
    _worker(study, job).prepare()


def play(study: str, job: Job, hand: list[Fixture]) -> tuple[list[tuple[Fixture, str]], float]:
    began = time.monotonic()
    return list(_worker(study, job).play(hand)), time.monotonic() - began


def dismiss(study: str) -> None:
    for key in list(_workers):
        if key[0] == study:
            _workers.pop(key).dismiss()


def _worker(study: str, job: Job) -> Worker:
    key = study, threading.get_ident()
    if key not in _workers:
        _workers[key] = Worker(job)
    return _workers[key]
