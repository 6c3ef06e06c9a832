"""This game's rulings in words, counted in squares."""

import math
from dataclasses import dataclass, replace
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from sim.engine.errors import IllegalAnswerError
from sim.engine.measuring import ShotMeasurement, ViewMeasurement
from sim.engine.reasons import Sighting
from sim.engine.rulings import Ruling, Verdict
from sim.engine.words import counted
from sim.games.hulk import assault, rulings, sight
from sim.games.hulk.squares import SIDE, distance, offset, shape_of
from sim.games.hulk.state import Field, Piece

_RULES = {
    Verdict.OUT_OF_ARC: "Firing Arc: a target must be at least as far ahead as it is aside",
    Verdict.OUT_OF_RANGE: "Firing Arc: a weapon reaches so many squares, and a diagonal counts 1",
    Verdict.BLOCKED: "Line of Sight: any wall, corner, closed door, piece or flames stop a shot",
    Verdict.EXPOSED: "Ranged Combat: the highest die must reach the score",
}


@dataclass(frozen=True, repr=False)
class Shot(ShotMeasurement):
    squares: int = 0
    seen: bool = False
    overview: str = ""

    def lines(self) -> list[str]:
        return [self.overview, *(line for weapon in self.weapons for line in weapon.lines())]

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"squares": self.squares, "seen": self.seen}


class View(ViewMeasurement):
    def lines(self) -> list[str]:
        seen, reached = (round(part.area / SIDE**2) for part in (self.region, self.in_range))
        return [
            f"It sees {counted(seen, 'square')}, and can fire into {reached}.",
            *(
                f"  {other.model}: {other.verdict}, {counted(round(other.range / SIDE), 'square')}"
                + (f", behind {', '.join(other.in_the_way)}" if other.in_the_way else "")
                for other in self.others
            ),
        ]


def blockers(field: Field, piece: Piece, target: Piece, shot: bool) -> dict[str, BaseGeometry]:
    squares = sight.obstacle(field, piece.square, target.square, shot)
    return {sight.name_of(field, square): shape_of([square]) for square in squares}


def _sight(field: Field, piece: Piece, target: Piece) -> str:
    if not sight.in_view(piece, target.square):
        return f"{piece.id} does not see {target.id}, which is behind it"
    if names := blockers(field, piece, target, shot=False):
        return f"{piece.id} does not see {target.id}: the line is blocked by {' and '.join(names)}"
    return f"{piece.id} sees {target.id}"


def overview(field: Field, piece: Piece, target: Piece) -> str:
    told = f"They are {counted(distance(piece.square, target.square), 'square')} apart."
    told += f" {_sight(field, piece, target)}."
    if assault.faces(piece, target) and not (piece.is_blip or target.is_blip):
        wins, ties, loses = map(float, assault.odds(piece, target))
        told += f" In close assault {piece.id} wins {wins:.2%}, ties {ties:.2%} and loses"
        told += f" {loses:.2%}, before any parry or guard."
    return told


def of_every_mode(field: Field, piece: Piece, target: Piece, body: BaseGeometry) -> list[Sighting]:
    """`body` is the target's footprint."""
    if not (weapon := piece.weapon):
        return []
    modes = {
        None: True,
        rulings.OVERWATCH: weapon.overwatch_range,
        rulings.FULL_AUTO: weapon.full_auto,
    }
    return [
        _sighting(
            field,
            piece,
            target,
            body,
            rulings.rule_on(field, piece, target.id, target.square, mode),
        )
        for mode, has in modes.items()
        if has
    ]


def _forbidden(field: Field, piece: Piece, target: Piece) -> str:
    if piece.jammed or piece.ammunition == 0:
        return "it is jammed" if piece.jammed else "it is empty"
    try:
        rulings.check_aim(field, piece, target.square)
    except IllegalAnswerError as refusal:
        return refusal.fault
    return ""


def _sighting(
    field: Field, piece: Piece, target: Piece, body: BaseGeometry, ruling: Ruling
) -> Sighting:
    assert piece.weapon is not None
    reach, (x, y) = rulings.reach_of(piece.weapon, ruling.mode), ruling.muzzle[0]
    ahead, left = offset(piece.square, piece.facing, target.square)
    where = f"{abs(ahead)} {'behind' if ahead < 0 else 'ahead'} and {abs(left)} aside"
    within = "outside" if ruling.verdict is Verdict.OUT_OF_ARC else "inside"
    limit = "with no limit" if reach is None else f"limit {reach}"
    names, told = blockers(field, piece, target, shot=True), _sight(field, piece, target)
    seen, screens = sight.sees(field, piece, target.square), blockers(field, piece, target, False)
    if names.keys() != screens.keys() and sight.in_view(piece, target.square):
        told += f", {'but' if seen else 'and'} the shot is stopped by {' and '.join(names)}"
    remarks = {
        "range": f"{counted(distance(piece.square, target.square), 'square')}, {limit}",
        "arc": f"{where}: {within} the 90° arc",
        "sight": told,
    }
    forbidden = _forbidden(field, piece, target) if ruling.can_fire else ""
    if forbidden:
        ruling = replace(ruling, needs=None, kill=0.0)
    elif ruling.can_fire:
        dice = "1 die" if piece.weapon.dice == 1 else f"the best of {piece.weapon.dice} dice"
        bonus = "".join(f" ({cause} +{n})" for cause, n in ruling.modifiers.items())
        remarks["to hit"] = f"{ruling.needs}+ on {dice}{bonus}; chance of a kill {ruling.kill:.2%}"
    half, nothing = ruling.bands[0] + SIDE / 2, shapely.Polygon()
    bearing = math.degrees(math.atan2(abs(left), ahead))
    return Sighting(
        name=piece.weapon.name + (f" on {ruling.mode.replace('-', ' ')}" if ruling.mode else ""),
        ruling=ruling,
        rule=_RULES[ruling.verdict],
        arc_margin=45 - bearing,
        seen=nothing if screens else body,
        hidden=body if screens else nothing,
        covered=nothing,
        forbidden=forbidden,
        remarks=remarks,
        reach=(
            shapely.box(x - half, y - half, x + half, y + half),
            "no limit" if reach is None else f"{reach} squares",
        ),
        blockers=names | screens,
    )
