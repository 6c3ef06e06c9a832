"""What lingers and drifts ("Blind Missile", "Stasis Missile", "Vortex Missile")."""

import math

import shapely

from geometry import TOLERANCE, Pose
from geometry.batches import with_scratch
from geometry.kernels.driving import step_along
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking
from sim.engine.rulings import xy
from sim.engine.words import listed
from sim.games.epic1 import victory
from sim.games.epic1.advanced import hidden, markers
from sim.games.epic1.damage import remove
from sim.games.epic1.forces import Unit
from sim.games.epic1.infantry import buildings
from sim.games.epic1.kernels.kinds import SCREEN, STAND, TITAN, VEHICLE
from sim.games.epic1.schema import Options
from sim.games.epic1.state import State
from sim.games.epic1.terms import Fate, Marker, MarkerKind, Status
from sim.games.epic1.titans import harm
from sim.games.epic1.town import BUILDING

_FADES = {MarkerKind.BLIND: 1, MarkerKind.STASIS: 2, MarkerKind.VORTEX: 2}
_DRIFTS = 5


def along_arrow(options: Options, template: Pose, arrow: int, distance: float) -> Pose:
    """Arrow 1 of the deviation template is its facing, and the rest follow at even angles.

    >>> [round(number, 2) for number in along_arrow(Options(), Pose(0, 40, 270), 3, 7)]
    [-6.06, 43.5, 270]
    """
    apart = -60 if options.deviation_arrows == "clockwise" else 60
    return template.turned(apart * (arrow - 1)).ahead(distance)._replace(facing=template.facing)


def deviated(state: State, clerk: Clerk, template: Pose) -> tuple[Pose, list[int]]:
    """Where a template goes by a die for its arrow and two for the distance; and those dice."""
    dice = clerk.rolls(3)
    return along_arrow(state.forces.options, template, dice[0], sum(dice[1:])), dice


def open_field(
    state: State, clerk: Clerk, kind: MarkerKind, side: str, pose: Pose, by: Unit | None = None
) -> Asking[None]:
    return _take_effect(state, clerk, markers.lay(state, clerk, kind, side, pose), pose, by)


def open_due(state: State, clerk: Clerk) -> Asking[None]:
    """The fields of missiles that have been destroyed on their mounts."""
    losses = len(state.fates)
    while state.explosions and not state.result:
        (kind, side, pose), *rest = state.explosions
        state.explosions = tuple(rest)
        yield from open_field(state, clerk, kind, side, pose)
    if len(state.fates) > losses:
        victory.check(state, clerk)


def roll_for(kinds: tuple[MarkerKind, ...], state: State, clerk: Clerk) -> Asking[None]:
    """Each cloud or field fades, stays or drifts."""
    for field in [marker for marker in state.markers.values() if marker.kind in kinds]:
        if field.id not in state.markers:
            continue
        die = clerk.roll()
        if die <= _FADES[field.kind]:
            markers.lift(state, clerk, field, f"{field.id} rolls {die}, and dissipates.")
            markers.update_stasis(state, clerk)
            continue
        start, news = field.pose, "stays"
        if die >= _DRIFTS and field.kind is not MarkerKind.BLIND:
            end, dice = deviated(state, clerk, start)
            field = field._replace(pose=_stopped(state, field, end))
            news = f"then {listed(dice)}: it drifts {abs(field.pose.at - start.at):.1f} cm"
        field = markers.show(state, clerk, field, f"{field.id} rolls {die}, {news}.")
        yield from _take_effect(state, clerk, field, start, None)


def _stopped(state: State, field: Marker, end: Pose) -> Pose:
    """A stasis field stops at the first model, hulk or field that it does not already touch."""
    if field.kind is not MarkerKind.STASIS:
        return end
    board, start = state.board.copy(), field.pose
    held = [state.forces.units[model].figure for model in state.having(Status.FROZEN)]
    for figure in [*held, *(hulk.figure for hulk in state.markers_of(MarkerKind.HULK))]:
        if board.gap(field.figure, start, figure) <= TOLERANCE:
            board.remove(figure)
    for cloud in state.markers_of(MarkerKind.BLIND):
        board.remove(cloud.figure)
    run, solid = end.at - start.at, (math.inf, VEHICLE | STAND | TITAN | SCREEN)
    arguments = (field.figure, solid, start.at, 1 + 0j, run / abs(run), abs(run), False)
    _, free, _ = with_scratch(step_along, board.layout, *arguments)
    return Pose(*xy(start.at + run / abs(run) * free), start.facing)


def _take_effect(
    state: State, clerk: Clerk, field: Marker, start: Pose, by: Unit | None
) -> Asking[None]:
    if field.kind is MarkerKind.VORTEX:
        yield from _annihilate(state, clerk, field, start, by)
    elif field.kind is MarkerKind.STASIS:
        met = [
            other
            for other in state.markers_of(MarkerKind.STASIS)
            if other.id != field.id
            and state.board.gap(field.figure, field.pose, other.figure) <= TOLERANCE
        ]
        for each in [field, *met] if met else ():
            markers.lift(state, clerk, each, f"{each.id} meets another field, and dissipates.")
    radius = markers.radius_of(state, field.kind)
    off = not state.table.outline.dwithin(shapely.Point(xy(field.pose.at)), radius)
    if off and field.id in state.markers:
        markers.lift(state, clerk, field, f"{field.id} is off the table.")
    markers.update_stasis(state, clerk)


def _annihilate(
    state: State, clerk: Clerk, vortex: Marker, start: Pose, by: Unit | None
) -> Asking[None]:
    """Destroy all that a vortex has passed over, but for what is in stasis."""
    track = shapely.LineString([xy(start.at), xy(vortex.pose.at)]).convex_hull
    reach, why = markers.radius_of(state, vortex.kind) + TOLERANCE, f" by {vortex.id}"
    for unit in [state.forces.units[model] for model in state.poses]:
        if unit.id not in state.poses:  # a reactor has taken it
            continue
        footprint = state.poses[unit.id].place(unit.card.outline)
        passed = track.dwithin(footprint, reach + unit.card.radius)
        if passed and not state.has(unit, Status.FROZEN):
            if unit.card.titan:
                yield from _engulf(state, clerk, unit, by)
            else:
                remove(state, clerk, unit, Fate.BLASTED, why=why)
    for counter in state.markers_of(MarkerKind.COUNTER):
        passed = track.dwithin(counter.pose.place(markers.outline_of(state, counter)), reach)
        if passed and not hidden.in_stasis(state, counter):
            hidden.destroy(state, clerk, counter, Fate.BLASTED, why)
    for piece in state.table.features:
        spared = piece.kind != BUILDING or piece.id == state.scenario.data.objective
        if (
            not spared
            and track.dwithin(piece.outline, reach)
            and not markers.in_stasis(state, piece.id)
        ):
            buildings.collapse(state, clerk, piece.id)


def _engulf(state: State, clerk: Clerk, titan: Unit, by: Unit | None) -> Asking[None]:
    """A vortex knocks down every shield, and does critical damage."""
    stripped = state.titans[titan.id]._replace(shields=0)
    harm.set_condition(
        state, clerk, titan, stripped, f"{titan} is caught in the vortex, and has no shields left."
    )
    yield from harm.real_damage(state, clerk, titan, True, by)
