"""Measuring on the table: who is near, in contact, in arc and in sight."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from geometry import TOLERANCE, Pose
from geometry.batches import with_scratch
from geometry.kernels.arcs import ALL_ROUND, Arc
from geometry.kernels.layout import Indices, Packed, Scratch
from sim.games.epic2.field import Field
from sim.games.epic2.forces import COUNTER, SPOT, Unit
from sim.games.epic2.kernels import kinds, sight
from sim.games.epic2.kernels.sight import NO_PIECES, Stance
from sim.games.epic2.terms import CONTACT, MarkerKind
from terrain import Feature

STAND_HEIGHT = 0.8
"""A point or a counter sees, and is seen, as a stand there would."""

Thing: TypeAlias = Unit | Feature | complex
"""A model on the table, a building or a point."""


class Mark(NamedTuple):
    """What is looked at, in the form that the kernels take."""

    shapes: Packed
    stance: Stance
    own: tuple[int, int] = NO_PIECES


def stance(field: Field, unit: Unit) -> Stance:
    at, heading, _, top, shape, kind = field.board.layout.figures[unit.figure].item()
    return unit.figure, shape, at, heading, top, bool(kind & kinds.ANY_HIGH)


def spot(field: Field, point: complex, shape: int = SPOT) -> Stance:
    return -1, shape, point, 1 + 0j, field.ground.lie(point).elevation + STAND_HEIGHT, False


def mark_of(field: Field, thing: Thing) -> Mark:
    layout = field.board.layout
    if isinstance(thing, Unit):
        return Mark(layout.outlines, stance(field, thing))
    if isinstance(thing, complex):
        return Mark(layout.outlines, spot(field, thing))
    own = [n for n, piece in enumerate(field.ground.screens) if piece.id == thing.id] or [-1]
    whole = field.ground.table.obstacles.packed, field.ground.table.features.index(thing)
    return Mark(whole[0], (-1, whole[1], 0j, 1 + 0j, float(thing.height), False), (own[0], own[-1]))


def arc_of(pose: Pose, bearing: float, width: float) -> Arc:
    return pose.at, pose.turned(bearing).heading, width


def line(
    field: Field, source: Stance, mark: Mark, arc: Arc = ALL_ROUND
) -> tuple[complex, complex] | None:
    """A free line to the part of something that is in an arc."""
    layout, porous = field.board.layout, field.ground.porous
    seen, start, end = with_scratch(sight.line_to, layout, porous, source, *mark, arc)
    return (start, end) if seen else None


def sees(field: Field, viewer: Unit, thing: Thing) -> bool:
    return line(field, stance(field, viewer), mark_of(field, thing)) is not None


def in_arc(field: Field, source: Stance, mark: Mark, arc: Arc) -> bool:
    return (
        arc[2] >= 360
        or with_scratch(sight.line_among, 0, field.board.layout, source, *mark[:2], arc)[0]
    )


def in_the_way(field: Field, source: Stance, mark: Mark) -> tuple[str, ...]:
    """The pieces and models that stand between two things and are as tall as the lower."""

    def owners(scratch: Scratch) -> list[int]:
        layout, porous = field.board.layout, field.ground.porous
        laid = sight.lay_walls(scratch, layout, porous, source, *mark, False)
        found: list[int] = scratch.pieces["owner"][:laid].tolist()
        return found

    screens, units = field.ground.screens, field.forces.roll_call
    names = (screens[n].id if n >= 0 else units[~n].id for n in with_scratch(owners))
    return tuple(dict.fromkeys(names))


def nearest(field: Field, source: Stance, mark: Mark) -> tuple[float, complex, complex]:
    return with_scratch(sight.nearest, field.board.layout, source, *mark[:2])


def gap(field: Field, unit: Unit, thing: Thing) -> float:
    return nearest(field, stance(field, unit), mark_of(field, thing))[0]


def within(field: Field, unit: Unit, thing: Thing, distance: float) -> bool:
    return gap(field, unit, thing) <= distance + TOLERANCE


def near(field: Field, source: Stance, distance: float, wanted: int) -> dict[Unit, float]:
    """The gap to each model of some kinds that is within a distance."""
    figures, gaps = _room(field)
    arguments = field.board.layout, source, wanted, float(distance), figures, gaps
    return _listed(field, figures, gaps, with_scratch(sight.list_near, *arguments))


def seen(field: Field, source: Stance, arc: Arc, distance: float, wanted: int) -> dict[Unit, float]:
    """As `near`, for those that are seen in an arc."""
    figures, gaps = _room(field)
    arguments = field.ground.porous, source, arc, wanted, float(distance), figures, gaps
    count = with_scratch(sight.list_seen, field.board.layout, *arguments)
    return _listed(field, figures, gaps, count)


def _room(field: Field) -> tuple[np.ndarray, np.ndarray]:
    return np.empty(len(field.forces.units), np.int64), np.empty(len(field.forces.units))


def _listed(field: Field, figures: np.ndarray, gaps: np.ndarray, count: int) -> dict[Unit, float]:
    units = field.forces.roll_call
    return dict(
        zip((units[n] for n in figures[:count].tolist()), gaps[:count].tolist(), strict=True)
    )


def detachments_near(field: Field, unit: Unit, distance: float) -> list[str]:
    """Those of its own side with a model, or a transport that carries one, so near to it."""
    if (body := field.body(unit)) is None:
        return []
    friends = near(field, stance(field, body), distance, field.kinds_of(field.side_of(unit)))
    return detachments_in(field, [body, *friends])


def detachments_in(field: Field, bodies: Iterable[Unit]) -> list[str]:
    """Those of some models, and of their passengers."""
    found = {each.id: each.detachment for each in bodies}
    riders = [field.forces.units[m].detachment for m, v in field.aboard.items() if v in found]
    return list(dict.fromkeys([*found.values(), *riders]))


def observer(field: Field, side: str, mark: Mark) -> str | None:
    """A model or hidden set-up counter of a side that sees something."""
    layout, porous = field.board.layout, field.ground.porous
    figure = with_scratch(sight.first_to_see, layout, porous, field.kinds_of(side), *mark)
    if figure >= 0:
        return field.forces.roll_call[figure].id
    counters = field.markers_of(MarkerKind.COUNTER, side)
    return next(
        (c.id for c in counters if line(field, spot(field, c.pose.at, COUNTER), mark)), None
    )


def contacts(field: Field) -> dict[Unit, list[Unit]]:
    """The enemies that each model in close combat touches."""

    def pairs(scratch: Scratch) -> Indices:
        return scratch.found[: sight.list_contacts(scratch, field.board.layout, CONTACT)]

    units, found = field.forces.roll_call, dict[Unit, list[Unit]]()
    for one, other in with_scratch(pairs).reshape(-1, 2).tolist():
        found.setdefault(units[one], []).append(units[other])
        found.setdefault(units[other], []).append(units[one])
    return found


def pins(foe: Unit, unit: Unit) -> bool:
    """Whether an enemy in contact holds a model where it is."""
    if unit.troop.airborne:
        return not unit.troop.flies and foe.can("skimmer")
    return foe.troop.size >= unit.troop.size
