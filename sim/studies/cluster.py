"""Workers on a dask.distributed cluster. The job goes with the work, so they share no disk."""

import importlib.util
import logging
import queue
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from sim.studies import outposts
from sim.studies.dealing import Dealer, Fixture, Keep
from sim.studies.errors import StudyError
from sim.studies.workers import Job

CONNECT_SECONDS, WORKERS_SECONDS = 10.0, 30.0
_TICK = 0.5
# One hand in play and one waiting, so that no worker waits for the network.
_HANDS_EACH = 2


class ClusterCrew:
    def __init__(self, job: Job, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise StudyError("--scheduler needs dask: pip install 'hulldown[cluster]'") from None
        self._dask, self._address, self._study = distributed, address, uuid.uuid4().hex
        self._job: Any = job
        self._hands: dict[Any, list[Fixture]] = {}
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._slots: dict[str, int] = {}
        self._counted = self._staffed = -WORKERS_SECONDS
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError, TypeError) as error:
            raise StudyError(
                f"cannot reach a dask scheduler at {address}: {error}."
                " Start one with: dask scheduler --host 127.0.0.1"
            ) from None

    def prepare(self) -> None:
        with self._in_touch():
            self._staffed = time.monotonic()
            while not self._count_slots():
                time.sleep(_TICK)
            self._check_installed()
            # A task and not scattered data, so that dask can make it again when a worker dies.
            self._job = self._client.submit(Job._make, list(self._job), pure=False)
            for address, threads in self._slots.items():
                for _ in range(threads):
                    self._submit(outposts.prepare, [], workers=[address], allow_other_workers=True)
            while self._hands:
                for future in self._finished():
                    del self._hands[future]
                    with suppress(self._dask.KilledWorker):
                        future.result()

    def play(self, dealer: Dealer, keep: Keep) -> None:
        with self._in_touch():
            while dealer.left or self._hands:
                slots = max(sum(self._slots.values()), 1)
                while len(self._hands) < _HANDS_EACH * slots and (hand := dealer.deal(slots)):
                    self._submit(outposts.play, hand)
                for future in self._finished():
                    hand = self._hands.pop(future)
                    try:
                        outcomes, seconds = future.result()
                    except self._dask.KilledWorker:
                        self._play_apart(hand, keep)
                        continue
                    dealer.timed(len(hand), seconds)
                    for fixture, outcome in outcomes:
                        keep(fixture, outcome)

    def close(self) -> None:
        with suppress(Exception):  # the cluster may be gone
            if self._client.status == "running":
                self._client.cancel(list(self._hands))
                self._client.run(
                    outposts.dismiss, self._study, on_error="ignore", callback_timeout=5
                )
        # Closing a client that has lost its scheduler logs a traceback, which tells a user nothing.
        log = logging.getLogger("distributed.client")
        was, log.disabled = log.disabled, True
        with suppress(Exception):
            self._client.close(timeout=5)
        log.disabled = was

    def _submit(self, task: Any, hand: list[Fixture], **where: Any) -> None:
        given = (self._study, self._job, hand) if hand else (self._study, self._job)
        future = self._client.submit(task, *given, pure=False, **where)
        self._hands[future] = hand
        future.add_done_callback(self._done.put)

    def _play_apart(self, hand: list[Fixture], keep: Keep) -> None:
        """Dask gives up on a task after several deaths. Only a battle by itself can be blamed."""
        if len(hand) == 1:
            keep(hand[0], hand[0].failed("its dask worker died in every try"))
        else:
            for fixture in hand:
                self._submit(outposts.play, [fixture])

    def _finished(self) -> list[Any]:
        """The next task to finish, if one does soon. All that have are kept before any check."""
        if self._done.empty():
            self._count_slots()
        try:
            return [self._done.get(timeout=_TICK)]
        except queue.Empty:
            return []

    def _count_slots(self) -> bool:
        """Workers may come and go, but a cluster with none is not waited on for ever."""
        now = time.monotonic()
        if now - self._counted >= _TICK:
            if self._client.status != "running":
                raise ConnectionError
            self._counted = now
            self._slots = self._client.nthreads(callback_timeout=WORKERS_SECONDS)
            if self._slots:
                self._staffed = now
            elif now - self._staffed > WORKERS_SECONDS:
                raise StudyError(
                    f"the scheduler at {self._address} has had no workers for"
                    f" {WORKERS_SECONDS:g} s. Start some with: dask worker {self._address}"
                    " --nworkers N --nthreads 1"
                )
        return bool(self._slots)

    def _check_installed(self) -> None:
        """The scheduler needs Hulldown too, since it unpickles the tasks."""
        ask = importlib.util.find_spec, outposts.__name__
        found = self._client.run(*ask, on_error="return")
        try:
            found[self._address] = self._client.run_on_scheduler(*ask)
        except ImportError:
            found[self._address] = None
        for address, spec in found.items():
            if spec is None or isinstance(spec, ImportError):
                raise StudyError(
                    f"dask at {address} cannot import Hulldown's studies:"
                    " pip install 'hulldown[cluster]' there, in the same release as here"
                )

    @contextmanager
    def _in_touch(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            lost = isinstance(error, OSError | CancelledError) or self._client.status != "running"
            if isinstance(error, StudyError) or not lost:
                raise
            raise StudyError(
                f"lost the dask scheduler at {self._address}: the same command resumes the study"
            ) from None
