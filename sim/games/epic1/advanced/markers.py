"""Putting markers on the table and taking them off, and what a stasis field holds."""

from typing import Any

from shapely.geometry.base import BaseGeometry

from geometry import TOLERANCE, Pose
from geometry.outlines import corners_of
from sim.engine.clerk import Clerk
from sim.engine.rulings import rounded, xy
from sim.games.epic1 import contacts
from sim.games.epic1.state import State
from sim.games.epic1.terms import Marker, MarkerKind, Status

BLAST = 6.0
"""How far from a mine its explosion reaches."""


def radius_of(state: State, kind: MarkerKind) -> float:
    if kind is MarkerKind.MINE:
        return 0.0
    return BLAST if kind is MarkerKind.BLAST else state.forces.armoury.templates["field"].radius


def lay(
    state: State,
    clerk: Clerk,
    kind: MarkerKind,
    side: str,
    pose: Pose,
    building: str | None = None,
    holds: str | None = None,
) -> Marker:
    state.markers_made += 1
    name = f"{kind}-{state.markers_made}"
    marker = Marker(name, kind, side, pose, building, holds, state.turn)
    where = f"in {building}" if building else f"at ({pose.x:.1f}, {pose.y:.1f})"
    return show(state, clerk, marker, f"{name} is put down {where}.")


def show(state: State, clerk: Clerk, marker: Marker, text: str) -> Marker:
    """Put a marker where it says, and tell all but what is on its face."""
    marker = state.put_marker(marker)
    clerk.write(
        "marker",
        state.turn,
        marker=marker.id,
        kind=str(marker.kind),
        side=marker.side,
        pose=marker.pose,
        **_shape_of(state, marker),
        building=marker.building,
        **({"of": state.forces.ids[marker.figure]} if marker.kind is MarkerKind.HULK else {}),
        text=text,
    )
    return marker


def outline_of(state: State, marker: Marker) -> BaseGeometry:
    """Of a marker that has a figure, about its own centre."""
    shape = state.board.layout.figures["shape"][marker.figure]
    outline: BaseGeometry = state.forces.armoury.outlines.geometries[shape]
    return outline


def _shape_of(state: State, marker: Marker) -> dict[str, Any]:
    """As a model's is: about its own centre."""
    if marker.figure < 0:
        return {"outline": [(0.0, 0.0)], "radius": radius_of(state, marker.kind)}
    corners = corners_of(outline_of(state, marker))
    radius = state.forces.armoury.outlines.radii[state.board.layout.figures["shape"][marker.figure]]
    return {"outline": rounded(list(map(xy, corners))), "radius": float(radius)}


def lift(state: State, clerk: Clerk, marker: Marker, text: str) -> None:
    state.take_marker(marker)
    clerk.write("marker-removed", state.turn, marker=marker.id, text=text)


def reaches_building(state: State, marker: Marker, building: str) -> bool:
    return contacts.gap_to_terrain(state, marker.figure, marker.pose, building) <= TOLERANCE


def in_stasis(state: State, building: str) -> bool:
    """A field that takes in any part of a building holds all of it."""
    fields = state.markers_of(MarkerKind.STASIS) if state.markers else ()
    return any(reaches_building(state, field, building) for field in fields)


def why_closed(state: State, building: str) -> str:
    """Why no stand may be set up in a building, if that is so."""
    if building == state.scenario.data.objective:
        return f"nobody may set up in {building}"
    return f"{building} is in stasis" if in_stasis(state, building) else ""


def update_stasis(state: State, clerk: Clerk) -> None:
    """Freeze all that the fields now hold, and thaw the rest."""
    radius = radius_of(state, MarkerKind.STASIS)
    held = {
        unit.id
        for field in state.markers_of(MarkerKind.STASIS)
        for unit in contacts.units_within(state, field.pose.at, radius)
    }
    held |= {stand for stand, building in state.inside.items() if in_stasis(state, building)}
    text = f"In stasis: {', '.join(sorted(held)) or 'nothing'}."
    state.tell_status(clerk, Status.FROZEN, held, text)
