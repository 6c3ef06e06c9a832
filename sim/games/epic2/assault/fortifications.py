"""Putting down the pieces of fortification cards ("Space Marine Fortification Cards")."""

from typing import Any

import shapely

import geometry
from geometry import TOLERANCE, Pose
from geometry.outlines import corners_of
from sim.engine.clerk import Clerk
from sim.engine.decisions import Asking, Decision, Kind, Numbered, as_pose, ready
from sim.engine.errors import IllegalAnswerError
from sim.engine.spread import spread
from sim.games.epic2 import casualties, deployment
from sim.games.epic2.forces import Unit, Work
from sim.games.epic2.state import State
from terrain import Feature

_PLACES = 80
_RULE = "Fortifications"


def piece_of(work: Work, pose: Pose) -> Feature:
    """Its front is the side that it faces."""
    outline = shapely.transform(
        pose.place(geometry.hull(*work.figures.size)), lambda at: at.round(9)
    )
    return Feature(work.id, work.figures.kind, outline, work.figures.height)


def due(state: State, clerk: Clerk) -> list[str]:
    """Those with given places go down at once, and then each side's, its strongholds first."""
    works = state.forces.works.values()
    for work in works:
        if work.pose is not None:
            _put_down(state, clerk, work, work.pose)
    loose = [work for work in works if work.pose is None]
    return [
        work.id
        for work in sorted(
            loose, key=lambda w: (w.side != state.first_player, not w.figures.turret)
        )
    ]


def check_site(state: State, work: Work, pose: Pose) -> None:
    """It may stand on a hill or across a road, but on no other terrain."""
    piece = piece_of(work, pose)
    if not state.ground.table.outline.buffer(TOLERANCE).covers(piece.outline):
        raise IllegalAnswerError(_RULE, f"{work.id} is not wholly on the table")
    for other in state.ground.table.features:
        kind = state.ground.kinds[other.kind]
        gap = piece.outline.distance(other.outline)
        shared = 0 if gap or kind.raises or kind.road else (piece.outline & other.outline).area
        if shared > 0.01:
            raise IllegalAnswerError(_RULE, f"{work.id} overlaps {other.id} by {shared:.2f} cm²")
        if other.kind == piece.kind and gap < work.figures.apart - TOLERANCE:
            raise IllegalAnswerError(
                _RULE, f"{work.id} is {gap:.2f} cm from {other.id}, least {work.figures.apart:g} cm"
            )


def _check_clear(state: State, work: Work, pose: Pose) -> None:
    """The models whose places the scenario gives are not yet down, and must still have room."""
    piece = piece_of(work, pose)
    if state.ground.kinds[piece.kind].save is None:
        return
    for given in state.forces.detachments.values():
        for unit, place in zip(deployment.afoot(state, given.id), given.poses, strict=False):
            if place.place(unit.troop.outline).distance(piece.outline) <= unit.troop.radius:
                raise IllegalAnswerError(_RULE, f"{work.id} is on the place of {unit}")


def fortify_next(state: State, clerk: Clerk) -> Asking[None]:
    """The answer is a pose, or nothing to do without the piece."""
    work = state.forces.works[state.pending.pop(0)]
    zone = deployment.zone_of(state, work.side)

    def check(answer: Any) -> Pose | None:
        if answer is None:
            return None
        pose = as_pose(answer)
        corners = corners_of(piece_of(work, pose).outline)
        if (over := max(map(zone.excess, corners))) > TOLERANCE:
            raise IllegalAnswerError(_RULE, f"{work.id} is {over:.2f} cm outside its zone, {zone}")
        check_site(state, work, pose)
        _check_clear(state, work, pose)
        return pose

    def site(n: int) -> Pose:
        at = zone.spot(*spread(n))
        return Pose(round(at.real, 1), round(at.imag, 1), zone.edge.inward)

    facts = {"zone": zone, "piece": piece_of(work, Pose(0, 0))}
    decision = Decision(
        Kind.POSE,
        work.side,
        "fortify",
        work.id,
        check,
        lambda: Numbered((), site, _PLACES, ready([None])),
        facts,
    )
    if pose := (yield decision):
        _put_down(state, clerk, work, pose)
    else:
        text = f"{work.id} is left out by {state.scenario.name_of(work.side)}."
        casualties.leave_out(state, clerk, work.id, _turrets(state, work), text)


def _put_down(state: State, clerk: Clerk, work: Work, pose: Pose) -> None:
    """On a hill it is that much higher."""
    piece, hill = piece_of(work, pose), state.ground.lie(pose.at).elevation
    height = piece.height + hill if piece.height else 0.0
    state.tell_ground(clerk, Feature(piece.id, piece.kind, piece.outline, height), side=work.side)
    for turret in _turrets(state, work):
        state.tell_placed(clerk, turret, pose)


def _turrets(state: State, work: Work) -> list[Unit]:
    return [each for each in state.forces.gifted.get("emplaced", ()) if each.post == work.id]
