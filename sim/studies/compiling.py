"""Workers on one machine take turns at numba's compiler, so that no kernel is compiled twice."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from numba.core import event

from geometry.kernels import compiler
from sim.studies.locks import try_lock


class Turns(event.Listener):  # type: ignore[misc]
    """Numba looks in its cache under its own lock, so whoever waits finds the kernel there."""

    def __init__(self, pause: Callable[[], None], resume: Callable[[], None]) -> None:
        self.seconds = 0.0
        """All that has been spent on waiting for, loading and compiling kernels."""
        self._pause, self._resume = pause, resume
        self._cache = compiler.cache_folder(Path(compiler.__file__).parent)
        self._depth = 0
        self._held = ExitStack()
        event.register("numba:compiler_lock", self)

    def on_start(self, _: object) -> None:
        self._depth += 1
        if self._depth == 1:
            self.seconds -= time.monotonic()
            self._pause()
            if self._cache:
                with suppress(OSError):  # the cache may be cleared at any time
                    lock = self._held.enter_context((self._cache / "compiling.lock").open("ab"))
                    while not try_lock(lock):
                        time.sleep(0.01)

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._held.close()
            self.seconds += time.monotonic()
            self._resume()
