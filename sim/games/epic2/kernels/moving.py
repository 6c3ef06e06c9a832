"""What a run costs and strikes, and where a model can stand.

The layout's terrain is the going for one kind of mover: see `kinds`.
"""

import math
from typing import TypeAlias

from geometry.kernels.compiler import inlined, kernel
from geometry.kernels.crossings import add_crossing, share_crossed
from geometry.kernels.driving import Solid, figure_gap, overhang, step_along
from geometry.kernels.layout import EXACT, Indices, Layout, Packed, Points, Scratch
from geometry.kernels.stack import lay_shape
from geometry.kernels.sweeps import run_contact
from geometry.kernels.vectors import length, near_segment, rotation, scaled, unit, within
from geometry.tolerance import HAIR, TOLERANCE
from sim.games.epic2.kernels.kinds import ROAD, SLOW

Gait: TypeAlias = tuple[Solid, Solid, bool, complex]
"""What a model cannot cross, what it cannot stand on, if it walks sideways, and the table."""

Company: TypeAlias = tuple[int, float, Indices, float]
"""The kinds to keep so far from, and the figures of which one must be within a link."""

OFF_TABLE = 1 << 40
_TOUCH = 0.03
"""The gap that a charge leaves."""
_WAYS_IN = 24
"""How many directions a charge is tried from."""


@kernel
def _length_over(scratch: Scratch, terrain: Packed, going: float, a: complex, b: complex) -> float:
    """How much of a segment lies over pieces of one going."""
    points, count = terrain.points[EXACT], 0
    for k in range(len(terrain.pieces)):
        piece = terrain.pieces[k]
        if piece.height == going and near_segment(a, b, piece.centre, piece.reach):
            count = add_crossing(scratch.fans, count, points, piece, a, b)
    return share_crossed(scratch.fans, count) * length(b - a)


@kernel
def run(
    scratch: Scratch, layout: Layout, me: int, gait: Gait, a: complex, heading: complex, b: complex
) -> tuple[bool, float, int, float, float]:
    """Whether a run strikes, how much is free, what it strikes, its cost, and its road."""
    whole, along, solid = length(b - a), unit(b - a), gait[0]
    strikes, free, struck = step_along(scratch, layout, me, solid, a, heading, along, whole, False)
    if solid[0] == math.inf:  # it flies over all terrain
        return strikes, free, struck, whole, 0.0
    slow = _length_over(scratch, layout.terrain, SLOW, a, b)
    return strikes, free, struck, whole + slow, _length_over(scratch, layout.terrain, ROAD, a, b)


@kernel
def in_the_way(
    scratch: Scratch, layout: Layout, me: int, gait: Gait, at: complex, heading: complex
) -> tuple[bool, int]:
    """Whether a model cannot stand somewhere, and why: a shape, ~figure or OFF_TABLE."""
    _, solid, _, corner = gait
    if overhang(scratch, layout, me, at, heading, corner) > TOLERANCE:
        return True, OFF_TABLE
    strikes, _, struck = step_along(scratch, layout, me, solid, at, heading, heading, HAIR, False)
    return strikes, struck


@kernel
def _keeps(
    scratch: Scratch, layout: Layout, me: int, at: complex, heading: complex, company: Company
) -> bool:
    """Whether a pose is within a link of a mate, and clear of the kinds to keep away from."""
    kinds, clearance, mates, link = company
    reach = layout.figures[me].reach
    linked = len(mates) == 0
    for m in range(len(mates)):
        mate = layout.figures[mates[m]]
        if not linked and within(at, mate.at, reach + mate.reach + link):
            linked = figure_gap(scratch, layout, me, at, heading, mates[m]) <= link
    for n in range(len(layout.figures) if linked else 0):
        other = layout.figures[n]
        near = (
            other.kind & kinds and n != me and within(at, other.at, reach + other.reach + clearance)
        )
        if near and figure_gap(scratch, layout, me, at, heading, n) < clearance:
            return False
    return linked


@inlined
def _heading_for(gait: Gait, start: complex, heading: complex, spot: complex) -> complex:
    _, _, sideways, _ = gait
    return heading if sideways or within(start, spot, HAIR) else unit(spot - start)


@kernel
def _reaches(
    scratch: Scratch,
    layout: Layout,
    me: int,
    gait: Gait,
    start: complex,
    heading: complex,
    spot: complex,
    budget: float,
) -> bool:
    if in_the_way(scratch, layout, me, gait, spot, heading)[0]:
        return False
    if budget == math.inf:
        return True
    strikes, _, _, cost, _ = run(scratch, layout, me, gait, start, heading, spot)
    return not strikes and cost <= budget


@kernel
def first_spot(
    scratch: Scratch,
    layout: Layout,
    me: int,
    gait: Gait,
    start: complex,
    heading: complex,
    spots: Points,
    budget: float,
    company: Company,
) -> int:
    """The first of some spots that one run can reach, or -1. An endless budget needs no run."""
    for s in range(len(spots)):
        if within(start, spots[s], budget):
            facing = _heading_for(gait, start, heading, spots[s])
            if _keeps(scratch, layout, me, spots[s], facing, company) and _reaches(
                scratch, layout, me, gait, start, facing, spots[s], budget
            ):
                return s
    return -1


@kernel
def _against(
    scratch: Scratch, layout: Layout, me: int, heading: complex, other: int, outward: complex
) -> complex:
    """Where a model comes to rest as it slides in from one direction against another.

    Each is a box or a disc, and so a single piece.
    """
    them = layout.figures[other]
    apart = layout.figures[me].reach + them.reach + 1.0
    far: complex = them.at + scaled(outward, apart)
    lay_shape(scratch, 0, layout.outlines, layout.figures[me].shape, far, heading, 0.0)
    lay_shape(scratch, 1, layout.outlines, them.shape, them.at, them.heading, 0.0)
    slid = run_contact(scratch.points, scratch.pieces[0], scratch.pieces[1], -outward, apart)
    return far - scaled(outward, slid - _TOUCH)


@kernel
def contact_spot(
    scratch: Scratch,
    layout: Layout,
    me: int,
    gait: Gait,
    start: complex,
    heading: complex,
    other: int,
    budget: float,
) -> tuple[bool, complex]:
    """A spot in contact with another model that one run can reach, trying its near side first."""
    _, _, sideways, _ = gait
    near = unit(start - layout.figures[other].at)
    for k in range(_WAYS_IN):
        outward = near * rotation(360.0 / _WAYS_IN * ((k + 1) // 2) * (1 if k % 2 else -1))
        spot, facing = complex(layout.figures[other].at), heading
        # A vehicle's heading depends on the spot, which depends a little on its heading.
        for _ in range(1 if sideways else 3):
            facing = _heading_for(gait, start, heading, spot)
            spot = _against(scratch, layout, me, facing, other, outward)
        facing = _heading_for(gait, start, heading, spot)
        touches = figure_gap(scratch, layout, me, spot, facing, other) < 3 * _TOUCH
        in_reach = touches and within(start, spot, budget)
        if in_reach and _reaches(scratch, layout, me, gait, start, facing, spot, budget):
            return True, spot
    return False, 0j
