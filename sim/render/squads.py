"""A battle between squads is drawn unit by unit: a line for each model would bury the table."""

from collections.abc import Iterable
from dataclasses import replace

import shapely
import shapely.ops
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.render.canvas import Canvas
from sim.render.inks import DARK, GOLD, WHITE, Ink, Layer
from sim.render.tableau import Move, Shot, Standing, Tableau, inner_circle

_HURT = Ink("wounds", Layer.PARTS, edge="#ff2d2d", width=2.3, legend="wounds lost", key="line")
_HURT_EDGING = Ink("wound-edging", Layer.PARTS, edge=WHITE, width=3.5)
_UPSTAIRS = Ink("upstairs", Layer.MARKS, "#7fd4ff", DARK, 0.5, legend="off the ground", key="up")
_CHARACTER = Ink("characters", Layer.MODELS, edge=GOLD, width=1.8, legend="character", key="disc")
_SHUFFLES = ("pile-in", "consolidate")


def unit_by_unit(tableau: Tableau) -> Tableau:
    """With one real path for each move of a unit, and one real line for its fire at another."""
    moves: dict[object, list[Move]] = {}
    for move in (each for each in tableau.moves if each.order not in _SHUFFLES):
        moves.setdefault((tableau.unit_of(move.model), move.turn, move.order), []).append(move)
    volleys: dict[object, list[Shot]] = {}
    for shot in tableau.shots:
        volleys.setdefault((tableau.unit_of(shot.firer), shot.against, shot.snap), []).append(shot)
    paths = [own[_midmost((m.path[0][:2], m.path[-1][:2]) for m in own)] for own in moves.values()]
    lines = [
        own[_midmost(shot.line for shot in own)]._replace(
            hit=any(shot.hit for shot in own), target=None
        )
        for own in volleys.values()
    ]
    return replace(tableau, moves=paths, shots=lines)


def _midmost(lines: Iterable[tuple[tuple[float, ...], ...]]) -> int:
    """The place of the one whose ends are nearest to the mean of all."""
    ends = [(complex(*start), complex(*end)) for start, end in lines]
    start, end = (sum(each) / len(ends) for each in zip(*ends, strict=True))
    return min(range(len(ends)), key=lambda n: abs(ends[n][0] - start) + abs(ends[n][1] - end))


def draw_marks(canvas: Canvas, tableau: Tableau) -> None:
    """Who is a character, who is hurt, and who stands on a floor or a hill."""
    models = list(tableau.models.values())
    heroes = [each.footprint for each in models if "character" in each.model.keywords]
    canvas.draw(_CHARACTER, [hero.buffer(-canvas.cm(1.2)) for hero in heroes])
    arcs = [
        _rim(each, lost / each.model.wounds)
        for each in models
        if (lost := tableau.lost(each.model))
    ]
    canvas.draw(_HURT_EDGING, arcs)
    canvas.draw(_HURT, arcs)
    raised = [each for each in models if each.model.id in tableau.heights]
    corners = [each.pose.at + inner_circle(each.model)[1] * (0.75 + 0.75j) for each in raised]
    canvas.mark(_UPSTAIRS, [Pose(at.real, at.imag) for at in corners], 3.8)


def _rim(model: Standing, share: float) -> BaseGeometry:
    rim = shapely.LineString(shapely.get_coordinates(model.footprint.convex_hull))
    return shapely.ops.substring(rim, 0, share * rim.length)


def notes_on_unit(tableau: Tableau, members: Iterable[Standing]) -> str:
    """For a label: its hurt models' wounds, how high it stands, and whether it is shocked."""
    models = [each.model for each in members]
    hurt = [f"{m.wounds - lost}/{m.wounds}W" for m in models if (lost := tableau.lost(m))]
    height = max((tableau.heights.get(model.id, 0) for model in models), default=0)
    notes = hurt[:2] + [f"↑{tableau.header.yardstick.told(height)}"] * bool(height)
    shocked = any(model.id in tableau.statuses.get("battle-shocked", ()) for model in models)
    return " ".join(notes + ["shocked"] * shocked)
