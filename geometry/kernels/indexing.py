"""Indices for inner loops, and short lists of them."""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import overload

from geometry.kernels.compiler import inlined
from geometry.kernels.lanes import Lanes, four_of
from geometry.kernels.layout import Indices, Points, Record, ScratchFullError

LOWER_HALF = (1 << 32) - 1
"""Masks the second of two indices that are kept in one number."""


@inlined
def unsigned(index: int) -> Any:
    """An index that numba need not test for counting from the end."""
    return np.uint64(index)


@inlined
def run_of(record: Record) -> range:
    """The indices of a piece's points, or of a shape's pieces. Unsigned, so do no sums on them."""
    return range(unsigned(record.first), unsigned(record.stop))


@inlined
def fours_of(piece: Record) -> range:
    """Where each group of four corners starts. Most pieces are a single group."""
    return range(piece.first, piece.stop, 4)


@inlined
def four_from(points: Points, piece: Record, i: int) -> Lanes:
    """Four corners in order. The piece's last is repeated to fill the group."""
    last = piece.stop - 1
    return four_of(points, i, min(i + 1, last), min(i + 2, last), min(i + 3, last))


@inlined
def four_before(points: Points, piece: Record, i: int) -> Lanes:
    """The corner before each of `four_from`. A repeated corner comes before itself."""
    last = piece.stop - 1
    return four_of(
        points, i - 1 if i > piece.first else last, i, min(i + 1, last), min(i + 2, last)
    )


@inlined
def listed(indices: Indices, index: int) -> bool:
    for i in range(len(indices)):
        if indices[i] == index:
            return True
    return False


@inlined
def add_index(found: Indices, count: int, index: int) -> int:
    """Add an index after the first `count` of `found`, and return the new count."""
    if count >= len(found):
        raise ScratchFullError
    found[count] = index
    return count + 1


@inlined
def add_once(found: Indices, count: int, index: int) -> int:
    """As `add_index`, unless it is there already."""
    for i in range(count):
        if found[i] == index:
            return count
    return add_index(found, count, index)


def lowest_bit(bits: int) -> int:
    """The position of the lowest bit that is set."""
    return int(bits & -bits).bit_length() - 1


@overload(lowest_bit)
def _compiled_lowest_bit(bits):  # type: ignore[no-untyped-def]
    return lambda bits: trailing_zeros(bits)
