"""Running a kernel over a batch: working memory for each thread, and threads for large batches."""

import operator
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from geometry.kernels.layout import PIECE, Scratch, ScratchFullError
from geometry.kernels.shortlists import STRIPS

Answer = TypeVar("Answer")

# Waking a thread costs about as much as this much work, in nanoseconds.
_WORTH_A_THREAD = 400_000
_SHARES_PER_THREAD = 4
_LARGEST_SCRATCH = 1 << 24

_local = threading.local()
_threads: int = numba.config.NUMBA_NUM_THREADS


def set_threads(count: int) -> int:
    """Limit the threads that a large batch uses, and return the limit that held before.

    It starts as `NUMBA_NUM_THREADS`, which defaults to every core.
    """
    global _threads
    if (count := operator.index(count)) < 1:
        raise ValueError(f"the number of threads must be at least 1, not {count}")
    before, _threads = _threads, count
    return before


def _new_scratch(size: int) -> Scratch:
    return Scratch(
        np.empty(8 * size, np.complex128),
        np.zeros(size, PIECE),
        np.empty(size, np.int64),
        np.empty((size, 2)),
    )


def with_scratch(kernel: Callable[..., Answer], *arguments: Any) -> Answer:
    """Call `kernel(scratch, *arguments)`, again with more room for as long as it runs out.

    So a kernel must come to no harm by starting over. One that would needs `in_place`.
    """
    while True:
        try:
            scratch = _local.scratch
        except AttributeError:
            scratch = _local.scratch = _new_scratch(1024)
        try:
            return kernel(scratch, *arguments)
        except ScratchFullError:
            if len(scratch.pieces) >= _LARGEST_SCRATCH:
                del _local.scratch  # or the thread would hold gigabytes for good
                raise MemoryError("the shapes are too intricate to measure") from None
            _local.scratch = _new_scratch(4 * len(scratch.pieces))


def in_place(changed: Sequence[NDArray[Any]], kernel: Callable[..., None], *arguments: Any) -> None:
    """As `with_scratch`, for a kernel that changes what it reads. Each try starts from the same."""
    before = [array.tobytes() for array in changed]

    def attempt(scratch: Scratch) -> None:
        try:
            kernel(scratch, *arguments)
        except ScratchFullError:
            for array, contents in zip(changed, before, strict=True):
                array[...] = np.ndarray(array.shape, array.dtype, contents)
            raise

    with_scratch(attempt)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits a pool whose threads are gone."""
    return ThreadPoolExecutor(threads, thread_name_prefix="hulldown")


def in_shares(count: int, cost: float, work: Callable[[int, int], Answer]) -> list[Answer]:
    """Call `work(first, stop)` over `count` queries that take about `cost` nanoseconds each.

    The answers come back in order, whatever the number of threads.
    """
    shares = min(int(count * cost / _WORTH_A_THREAD), _threads * _SHARES_PER_THREAD, count)
    if _threads == 1 or shares < 2:
        return [work(0, count)]
    bounds = pairwise(count * share // shares for share in range(shares + 1))
    return list(_pool(_threads, os.getpid()).map(lambda run: work(*run), bounds))


def over_batch(count: int, cost: float, kernel: Callable[..., None], *arguments: Any) -> None:
    """Call `kernel(scratch, first, stop, *arguments)` over a batch."""
    if count * cost < _WORTH_A_THREAD:
        with_scratch(kernel, 0, count, *arguments)
    else:
        in_shares(count, cost, lambda first, stop: with_scratch(kernel, first, stop, *arguments))


def over_blocks(count: int, cost: float, kernel: Callable[..., None], *arguments: Any) -> None:
    """As `over_batch`, for a kernel that takes room for a block of strips after `stop`."""

    def share(first: int, stop: int) -> None:
        with_scratch(kernel, first, stop, np.empty(1, STRIPS), *arguments)

    in_shares(count, cost, share)
