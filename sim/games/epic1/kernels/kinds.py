"""The bits of a figure's kind, which tell the kernels what it is and how it stands."""

from typing import NamedTuple

from geometry.kernels.compiler import inlined
from geometry.kernels.layout import Layout

VEHICLE = 1
FIRST_SIDE = 2
"""The second side's bit is the next one up."""
STAND = 8
BARRIER = 16
"""A marker that nothing moves through."""
SCREEN = 32
"""A marker that nothing sees through."""
HARD_COVER = 64
UNSEEN = 128
"""It neither sees nor is seen."""
INSIDE = 256
"""It is in a room of its home building."""
BUILDING = 512
"""It stands for its home building, as a target."""
TITAN = 1024
"""A Titan's base. It has no side's bit, since small models may stand on it."""
LEGS = 2048
"""A Titan's second figure, which is what small models run into."""
HOME = 4096
"""A home building is kept as this times one more than its index."""
SILENT = 1 << 40
"""From this bit up, a bit for each mount that is out of action."""

BODY = VEHICLE | STAND | BARRIER | LEGS


class Standing(NamedTuple):
    """A figure, with the position, heading and kind that it is taken to have."""

    figure: int
    at: complex
    heading: complex
    kind: int


@inlined
def standing(layout: Layout, n: int) -> Standing:
    figure = layout.figures[n]
    return Standing(n, figure.at, figure.heading, figure.kind)


@inlined
def home_of(kind: int) -> int:
    """A building's index, or -1."""
    return kind % SILENT // HOME - 1
