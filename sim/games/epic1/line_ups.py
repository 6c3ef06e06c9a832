"""The choice of poses on a site for a detachment or a counter, and the menu of them."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import shapely

import geometry
from geometry import Pose
from geometry.poses import bearing
from sim.engine.crowding import share_covered
from sim.engine.decisions import Decision, Kind, Numbered, as_list, as_pose, once, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.spread import spread
from sim.games.epic1 import formation, placing, squeezing
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.formations import CHAIN
from sim.games.epic1.kernels.shots import ROOM
from sim.games.epic1.sites import RULE, Site
from sim.games.epic1.state import State
from sim.games.epic1.terms import Marker, MarkerKind
from terrain.zones import Band, Zone

_PLACES_ON_THE_MENU = 600
_SPACING = 0.6


def _with_fixed_places_kept(state: State) -> State:
    """Models that have yet to be put down where the scenario says must find their places free."""
    trial, forces, waiting = state.copy(), state.forces, set(state.reserves)
    for fixed in forces.detachments.values():
        if fixed.poses and fixed.id in waiting:
            for model, pose in zip(fixed.members, fixed.poses, strict=True):
                unit = forces.units[model]
                pose, building = placing.room_at(trial, unit, pose)
                trial.board.place(unit.figure, pose, forces.kind(unit))
                trial.inside = {**trial.inside, model: building} if building else trial.inside
    return trial


def deploying(state: State, units: Sequence[Unit], site: Site) -> Decision:
    """The choice of a pose for each model of a detachment. One in a room is put in its middle."""
    detachment, reserved = units[0].detachment, _with_fixed_places_kept(state)
    loads = [
        d for d in state.forces.detachments.values() if detachment in _carriers(state, d.seats)
    ]

    def check(answer: Any) -> tuple[Pose, ...]:
        poses = [as_pose(pose) for pose in as_list(answer, "a set-up")]
        if len(poses) != len(units):
            raise IllegalAnswerError(
                RULE, f"{detachment} has {len(units)} models, not {len(poses)}"
            )
        trial = reserved.copy()
        for unit, pose in zip(units, poses, strict=True):
            site.put(trial, unit, pose)
        for load in loads:
            seated = zip(load.members, load.seats, strict=True)
            trial.aboard = {**trial.aboard, **{s: v for s, v in seated if v in trial.poses}}
        if (link := formation.link_to_keep(trial, detachment)).broken:
            raise IllegalAnswerError(formation.RULE, str(link))
        return tuple(trial.poses[unit.id] for unit in units)

    def block(n: int) -> list[Pose]:
        at = site.zone.spot(*spread(n))
        if units[0].card.titan and isinstance(site.zone, Band):
            at = _pushed_in(site.zone, at, units[0].card.radius)
        columns = len(units) if n % 3 else math.ceil(math.sqrt(len(units)))
        facing = _facing_from(state, units[0].side, site.zone, at)
        return _drawn_up(units, Pose(at.real, at.imag, facing), columns)

    @once
    def squeezed() -> tuple[Pose, ...]:
        facing = _facing_from(state, units[0].side, site.zone, site.zone.spot(*spread(0)))
        return squeezing.squeezed(reserved, units, site, facing)

    def garrison(buildings: list[str], first: str) -> list[Pose]:
        """Fill one building from the side that faces the middle, and then those next to it."""
        middle, taken = complex(state.table.width, state.table.depth) / 2, [first]
        rooms = placing.free_rooms(state, units[0].card, first, middle)
        outlines = {name: state.town.features[name].outline for name in buildings}
        while 0 < len(rooms) < len(units) and (rest := [b for b in buildings if b not in taken]):
            gaps = geometry.gap_matrix(
                [outlines[b] for b in taken], [outlines[b] for b in rest]
            ).min(axis=0)
            if gaps.min() > CHAIN:
                break
            taken.append(rest[int(gaps.argmin())])
            rooms += placing.free_rooms(state, units[0].card, taken[-1], middle)
        # A room with no outer wall has no view, so it is filled last.
        walls = shapely.boundary(list(outlines.values()))
        rooms.sort(
            key=lambda room: not shapely.dwithin(walls, shapely.Point(room[:2]), ROOM * 0.6).any()
        )
        return rooms[: len(units)]

    @once
    def proposals() -> Sequence[Callable[[], Any]]:
        buildings = site.buildings(state, units[0])
        indoors = [partial(garrison, buildings, name) for name in buildings]
        cards = [unit.card for unit in units]
        if site.rules.in_buildings or share_covered(cards, site.zone.outline.area) > 1:
            return [*indoors]
        return Numbered(indoors, block, _PLACES_ON_THE_MENU, [squeezed])

    facts = {"zone": site.zone, "models": [unit.id for unit in units]}
    return Decision(Kind.POSE, units[0].side, "set-up", detachment, check, proposals, facts)


def _pushed_in(band: Band, at: complex, radius: float) -> complex:
    """A band may be no deeper than a Titan's base, which then fits only on its middle line."""
    depth = band.edge.distance(band.table, at)
    wanted = max(min(depth, band.depth - radius), radius)
    return at + (wanted - depth) * Pose(0, 0, band.edge.inward).heading


def _carriers(state: State, seats: Sequence[str]) -> set[str]:
    return {state.forces.units[vehicle].detachment for vehicle in seats}


def placing_counter(state: State, stand: Unit, site: Site) -> Decision:
    """The choice of a place for one hidden set-up counter, which is any that a stand could have."""
    reserved = _with_fixed_places_kept(state)

    def check(answer: Any) -> Pose:
        trial = reserved.copy()
        site.put(trial, stand, as_pose(answer))
        pose, building = trial.poses[stand.id], trial.inside.get(stand.id)
        trial.lift(stand.id)
        figure = trial.put_marker(Marker("", MarkerKind.COUNTER, stand.side, pose, building)).figure
        if not building and trial.board.overlap(figure, pose, above=stand.card.height):
            raise IllegalAnswerError(
                RULE, "the counter, which is a little wider than a stand, has no room"
            )
        return pose

    def outdoors(n: int) -> Pose:
        at = site.zone.spot(*spread(n))
        return Pose(
            round(at.real, 3), round(at.imag, 3), _facing_from(state, stand.side, site.zone, at)
        )

    def proposals() -> list[Callable[[], Any]]:
        rooms = [
            r
            for b in site.buildings(state, stand)
            for r in placing.free_rooms(state, stand.card, b, 0j)
        ]
        spots = range(0 if site.rules.in_buildings else _PLACES_ON_THE_MENU // 6)
        return [*ready(rooms), *(partial(outdoors, n) for n in spots)]

    facts = {"zone": site.zone, "models": [stand.id]}
    return Decision(Kind.POSE, stand.side, "counter", None, check, proposals, facts)


def _facing_from(state: State, side: str, zone: Zone, at: complex) -> float:
    """Across the table from a side's own edge; from elsewhere, towards the enemy or the middle."""
    if isinstance(zone, Band) and zone.depth < math.inf:
        return zone.edge.inward
    enemies = [state.poses[unit.id].at for unit in state.units_of(state.forces.enemy(side))]
    middle = (
        sum(enemies) / len(enemies)
        if enemies
        else complex(state.table.width, state.table.depth) / 2
    )
    return round(bearing(middle - at)) % 360


def _drawn_up(units: Sequence[Unit], centre: Pose, columns: int) -> list[Pose]:
    """Poses in ranks of so many abreast, with room for each model to pivot."""
    pitch = 2 * max(unit.card.reach for unit in units) + _SPACING
    ranks = math.ceil(len(units) / columns)
    offsets = [
        complex((ranks - 1) / 2 - n // columns, (columns - 1) / 2 - n % columns)
        for n in range(len(units))
    ]
    places = [centre.at + offset * pitch * centre.heading for offset in offsets]
    return [Pose(round(at.real, 3), round(at.imag, 3), centre.facing) for at in places]
