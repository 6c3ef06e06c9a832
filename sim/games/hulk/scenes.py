"""Pieces on a board, ready to be measured."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

import geometry
from geometry import Pose, SightMap
from sim.engine import scenes
from sim.engine.clerk import Event
from sim.engine.errors import IllegalAnswerError, UnknownNameError
from sim.engine.measuring import Glimpse, TemplateMeasurement
from sim.engine.rulings import Verdict
from sim.engine.sightings import centres
from sim.games.hulk import casualties, rulings, shooting, sight, sightings
from sim.games.hulk.board import door_feature, patches
from sim.games.hulk.schema import MARINES
from sim.games.hulk.squares import SIDE, Square, distance, facing_of, shape_of, square_at
from sim.games.hulk.state import Field, Piece
from terrain import Table, centimetres

_FLAMES = "flames"


class Scene(scenes.Scene):
    convention = "centre"

    def __init__(self, header: Mapping[str, Any], field: Field) -> None:
        super().__init__(header, _table_of(field), {n: p.pose for n, p in field.pieces.items()})
        self._field = field

    def _events(self) -> list[Event]:
        events = super()._events() + self._status_events(casualties.statuses(self._field))
        for n, squares in enumerate(patches(dict.fromkeys(sorted(self._field.burning), 1)), 1):
            marker = {"event": "marker", "marker": f"flames-{n}", "kind": _FLAMES, "side": MARINES}
            events.append(marker | shooting.shown(squares))
        return events

    def _piece(self, model: str) -> Piece:
        self.pose_of(model)
        if (piece := self._field.pieces[model]).entry:
            raise UnknownNameError(f"{model} waits off the board at this moment")
        return piece

    def shot(self, model: str, target: str) -> sightings.Shot:
        field, gap = self._field, self._gap(model, target)
        piece, mark = self._piece(model), self._piece(target)
        core, radius = self._outline(target)
        return sightings.Shot(
            self.record,
            f"{model} ({piece.card.name}) at {target} ({mark.card.name})",
            model,
            target,
            gap,
            tuple(sightings.of_every_mode(field, piece, mark, core.buffer(radius))),
            squares=distance(piece.square, mark.square),
            seen=sight.sees(field, piece, mark.square),
            overview=sightings.overview(field, piece, mark),
        )

    def _seen(self, piece: Piece) -> list[Square]:
        return [s for s in self._field.board.floor if sight.sees(self._field, piece, s)]

    def view(self, model: str) -> sightings.View:
        field, piece = self._field, self._piece(model)
        seen, gun = self._seen(piece), piece.weapon
        reached = [
            square for square in seen if gun and sight.can_hit(field, piece, square, gun.range)
        ]
        others = [self._glimpse(piece, field.pieces[n]) for n in field.at.values() if n != model]
        return sightings.View(
            self.record,
            f"What {model} ({piece.card.name}) sees",
            model,
            shape_of(seen),
            shape_of(reached),
            tuple(sorted(others, key=lambda glimpse: (glimpse.range, glimpse.model))),
        )

    def _glimpse(self, piece: Piece, other: Piece) -> Glimpse:
        """One with no gun is asked only what it sees."""
        field, gun = self._field, piece.weapon
        names = tuple(sightings.blockers(field, piece, other, shot=bool(gun)))
        if gun:
            verdict = sight.verdict(field, piece, other.square, gun.range)
        elif sight.in_view(piece, other.square):
            verdict = Verdict.BLOCKED if names else Verdict.EXPOSED
        else:
            verdict = Verdict.OUT_OF_ARC
        return Glimpse(other.id, verdict, SIDE * distance(piece.square, other.square), names)

    def sight_map(self, viewers: str, cell: scenes.Length | None = None) -> SightMap:
        """Each cell is seen, or not, with the square that holds its centre."""
        step = self._cell(SIDE if cell is None else cell, 1)
        x, y = centres(0, self.table.width, step), centres(0, self.table.depth, step)
        counts = np.zeros((len(y), len(x)), int)
        for piece in (self._field.pieces[name] for name in self.models_of(viewers)):
            if not piece.entry:
                counts += shapely.intersects_xy(shape_of(self._seen(piece)), *np.meshgrid(x, y))
        return SightMap(x, y, np.where(counts, geometry.Sight.CLEAR, 0).astype(np.int8), counts)

    def template(
        self,
        template: scenes.Length,
        at: str | tuple[scenes.Length, scenes.Length],
        *,
        facing: float | None = None,
        model: str | None = None,
    ) -> TemplateMeasurement:
        """Flames take the shape of the section that they are laid in."""
        if template != _FLAMES:
            return super().template(template, at, facing=facing, model=model)
        field = self._field
        aim = self._piece(at).square if isinstance(at, str) else square_at(*map(centimetres, at))
        if field.solid(aim):
            raise IllegalAnswerError("Flamers", f"{aim} holds {field.filling(aim)}")
        title = f"Flames on {aim}"
        if model is not None and (firer := self._piece(model)).can_burn:
            try:
                rulings.check_aim(field, firer, aim)
            except IllegalAnswerError as refusal:
                title += f", where {model} cannot fire: {refusal.fault}"
        return self._under(title, shape_of(rulings.blaze(field, aim)), 0, list(self.poses), None)

    def _templates(self) -> Mapping[str, tuple[BaseGeometry, float]]:
        return {_FLAMES: (shape_of([(0, 0)]), 0.0)}

    def _flame(self, model: str, template: str, towards: complex) -> Pose:
        return self.poses[model]

    def _moved(self, model: str, pose: Pose) -> Self:
        field, piece = self._field.copy(), self._piece(model)
        field.lift(model)
        stand(field, piece, pose)
        return type(self)(self._header, field)


def stand(field: Field, piece: Piece, pose: Pose) -> None:
    square = square_at(pose.x, pose.y)
    if field.solid(square) or square in field.at:
        raise IllegalAnswerError(
            "Movement", f"{square} holds {field.at.get(square) or field.filling(square)}"
        )
    field.put(piece._replace(square=square, facing=facing_of(pose.facing)))


def _table_of(field: Field) -> Table:
    table = field.board.table
    for name, square in field.board.doors.items():
        if square not in field.closed:
            kind = "broken-door" if square in field.broken else "open-door"
            table = table.with_feature(door_feature(name, square, kind))
    return table
