"""A worker: a process that plays battles, and is replaced when one of them hangs or kills it.

A pool from `concurrent.futures` or dask can neither stop one task nor say which killed a worker.
"""

import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import IO, NamedTuple

from sim.studies.dealing import Fixture
from sim.studies.errors import StudyError

# A worker may be killed from outside, so one death does not convict the battle.
_TRIES = 3
_START_UP_SECONDS, _TICK = 120.0, 0.2
_ONE_THREAD = dict.fromkeys(
    (
        "NUMBA_NUM_THREADS",
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
    ),
    "1",
)


class Job(NamedTuple):
    plans: str
    """A JSON list: all that a worker needs, whatever disk it has."""
    time_limit: float


class _DiedError(Exception):
    pass


class Worker:
    def __init__(self, job: Job, on_compiling: Callable[[], None] = lambda: None) -> None:
        self._job, self._on_compiling = job, on_compiling
        self._process: subprocess.Popen[str] | None = None
        self._heard: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._spare = tempfile.TemporaryDirectory(prefix="hulldown-", ignore_cleanup_errors=True)
        self._starting = threading.Lock()
        self._dismissed = False

    def prepare(self) -> None:
        self._start()
        try:
            self._send('"warm up"')
            self._hear(_START_UP_SECONDS)
        except (_DiedError, TimeoutError):
            self._kill()
            self._start()

    def play(self, hand: Sequence[Fixture]) -> Iterator[tuple[Fixture, str]]:
        """Each battle with its outcome, as soon as it has one."""
        waiting, deaths = deque(hand), 0
        while waiting:
            self._start()
            try:
                self._send(json.dumps(list(waiting)))
                while waiting:
                    outcome = self._hear(self._job.time_limit)
                    deaths = 0
                    yield waiting.popleft(), outcome
            except (_DiedError, TimeoutError) as error:
                self._kill()
                deaths += 1
                if isinstance(error, TimeoutError):
                    why = f"it ran past the time limit of {self._job.time_limit:g} s"
                elif deaths == _TRIES and not self._dismissed:
                    why = f"its worker died in each of {_TRIES} tries"
                else:
                    continue
                deaths, fixture = 0, waiting.popleft()
                yield fixture, fixture.failed(why)

    def dismiss(self) -> None:
        """Stop for good. Any thread may call this."""
        with self._starting:
            self._dismissed = True
        self._kill()
        self._spare.cleanup()

    def _start(self) -> None:
        if self._process and self._process.poll() is None:
            return
        for _ in range(_TRIES):
            self._spawn()
            try:
                self._send(self._job.plans)
                self._hear(_START_UP_SECONDS)
                return
            except (_DiedError, TimeoutError):
                self._kill()
        raise StudyError(f"a worker died or hung as it started, {_TRIES} times: try fewer workers")

    def _spawn(self) -> None:
        self._kill()
        paths = os.pathsep.join(map(os.path.abspath, [*sys.path, ""]))
        with self._starting:
            if self._dismissed:
                raise StudyError("the study has been stopped")
            try:
                # A session of its own keeps Ctrl-C for the study, which then stops its workers.
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "sim.studies.process", self._spare.name],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    encoding="utf-8",
                    env=os.environ | _ONE_THREAD | {"PYTHONPATH": paths},
                    start_new_session=True,
                )
            except OSError as error:
                raise StudyError(f"cannot start a worker: {error.strerror}") from None
        self._heard = queue.SimpleQueue()
        pipe = self._process.stdout
        threading.Thread(target=_relay, args=(pipe, self._heard), daemon=True).start()

    def _kill(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()
            with suppress(OSError):
                assert process.stdin
                process.stdin.close()

    def _send(self, line: str) -> None:
        assert self._process
        try:
            print(line, file=self._process.stdin, flush=True)
        except (OSError, ValueError):
            raise _DiedError from None

    def _hear(self, seconds: float) -> str:
        """Its next answer. The clock stops while it compiles, and while the study is suspended."""
        assert self._process
        paused = False
        while seconds > 0:
            began, line = time.monotonic(), "waiting"
            try:
                line = self._heard.get(timeout=_TICK)
            except queue.Empty:
                line = line if self._process.poll() is None else ""
            seconds -= 0 if paused else min(time.monotonic() - began, 2 * _TICK)
            match line.partition(" "):
                case "", _, _:
                    raise _DiedError
                case "ready" | "played", _, answer:
                    return answer
                case "refused", _, why:
                    raise StudyError(f"a worker cannot play this study: {why.partition(': ')[2]}")
                case "pause" | "resume" as word, _, _:
                    paused = word == "pause"
                case "compiling", _, _:
                    self._on_compiling()
        raise TimeoutError


def _relay(pipe: IO[str], heard: queue.SimpleQueue[str]) -> None:
    with pipe, suppress(UnicodeError):
        for line in pipe:
            if line.endswith("\n"):  # or else it died as it spoke
                heard.put(line[:-1])
    heard.put("")
