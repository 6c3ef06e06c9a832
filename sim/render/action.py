"""What happens in a turn: moves, shots and templates."""

import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import shapely
import shapely.ops
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.engine.rulings import Point
from sim.render.canvas import Canvas
from sim.render.inks import DASHED, DOTTED, FIRE, GREY, WHITE, Ink, Layer, faded
from sim.render.models import Painter
from sim.render.outlines import towards
from sim.render.tableau import Move, Standing, Tableau

_ZONE = Ink(
    "zones", Layer.WASH, faded(GREY, 0.09), faded(GREY, 0.6), 0.7, DASHED, None, "set-up zone"
)
_TRACK = Ink(
    "tracks", Layer.WASH, edge=faded(GREY, 0.25), width=1.3, legend="earlier moves", key="line"
)
_PATH = Ink("paths", Layer.PATHS, edge=faded(GREY, 0.42), width=2.4, legend="move", key="arrow")
_WALK = _PATH._replace(name="walks", width=1.1, legend="move on foot")
_CHARGE = _PATH._replace(name="charges", edge=GREY, dashes=(3.0, 1.6), legend="charge")
_GHOST = Ink(
    "ghosts",
    Layer.PATHS,
    faded(GREY, 0.08),
    faded(GREY, 0.55),
    0.6,
    (1.6, 1.2),
    None,
    "where it was",
)
_HIT = Ink("hits", Layer.SHOTS, edge=GREY, width=1.0, legend="shot that hit", key="line")
_MISS = Ink("misses", Layer.SHOTS, "none", faded(GREY, 0.85), 0.7, DOTTED, None, "miss", "line")
_SHOT_HEAD = Ink("shot-heads", Layer.SHOTS, GREY, key="arrow")
_TRACK_STOP = Ink("track-stops", Layer.WASH, faded(GREY, 0.4), key="dot")
STRIKE = Ink("strikes", Layer.MARKS, "#ffd43b", "#a34700", 0.5, legend="hit", key="star")
_SNAP = Ink("snap-fire", Layer.MARKS, WHITE, GREY, 0.9, legend="snap fire", key="diamond")
_BOMBARDS = Ink(
    "bombardments",
    Layer.PROOFS,
    GREY,
    WHITE,
    0.4,
    legend="shot at a building or counter",
    key="pip",
)
TEMPLATE = Ink(
    "templates", Layer.TEMPLATES, faded(FIRE, 0.27), "#d9620b", 0.8, None, None, "template", "disc"
)
_SCAR = TEMPLATE._replace(fill=faded("#4a4741", 0.3), edge="#3a3835", key="box")
_SCARS = {
    "explosion": TEMPLATE._replace(
        name="explosions",
        fill=faded("#ff4d1f", 0.2),
        edge="#e0350b",
        hatch="..",
        legend="explosion",
    ),
    "fallen-titan": _SCAR._replace(name="falls", hatch="////", legend="where a Titan fell"),
    "rolling-ball": _SCAR._replace(name="rolls", dashes=DASHED, legend="rolling ball"),
    "flames": TEMPLATE._replace(name="flames", legend="flames", key="box"),
}
_HEAVY_FIRE = 40
_ARROWHEADS = {_PATH: 4.0, _WALK: 2.6, _CHARGE: 4.6}


def draw_zones(canvas: Canvas, painter: Painter, tableau: Tableau) -> None:
    table = shapely.box(0, 0, tableau.width, tableau.depth)
    for side, look in painter.liveries.items():
        zones = [
            zone & table for own, zone in tableau.zones if own == side and not zone.covers(table)
        ]
        canvas.draw(look.tint(_ZONE), zones, key=_ZONE)


def draw_tracks(canvas: Canvas, painter: Painter, tableau: Tableau) -> None:
    """Earlier turns' moves, with a dot where each began. In a crowd, one model's a detachment."""
    earlier, key = [m for m in tableau.moves if m.turn < tableau.turn and _trail(m)], _TRACK
    if tableau.crowded and not tableau.header.squads:
        busiest = Counter(move.model.id for move in earlier)
        ranked = sorted(earlier, key=lambda move: busiest[move.model.id])
        leaders = {move.model.detachment: move.model for move in ranked}
        earlier = [move for move in earlier if move.model is leaders[move.model.detachment]]
        key = _TRACK._replace(legend="earlier moves, one model a detachment")
    for side, look in painter.liveries.items():
        moves = [move for move in earlier if move.model.side == side]
        canvas.draw(look.tint(_TRACK), filter(None, map(_trail, moves)), key=key)
        canvas.mark(look.tint(_TRACK_STOP), [move.path[0] for move in moves], 1.6)


def draw_moves(
    canvas: Canvas, painter: Painter, tableau: Tableau, *, as_units: bool = False
) -> list[BaseGeometry]:
    """Each path, and a ghost wherever a vehicle began or a model was fired at on its way.

    Returns what is drawn.
    """
    moves = [move for move in tableau.moves if move.turn == tableau.turn]
    ends = {move.model.id: move.path[-1] for move in moves}
    earlier = [Standing(move.model, move.path[0]) for move in moves if not move.model.is_stand]
    earlier += [shot.target for shot in tableau.shots if shot.target]
    ghosts = {
        (each.model.id, each.pose): each
        for each in earlier
        if ends.get(each.model.id, each.pose) != each.pose
    }
    drawn: list[BaseGeometry] = []
    for (side, look), (ink, size) in product(painter.liveries.items(), _ARROWHEADS.items()):
        trails, heads, starts = [], [], []
        for move in moves:
            own = move.model.side == side and _ink_of(move, as_units) is ink
            if own and (trail := _trail(move)):
                shaft, head = _arrow(canvas, trail, Standing(move.model, move.path[-1]), size)
                trails.append(shaft)
                heads += head
                starts += move.path[:1] * move.model.is_stand
        canvas.draw(look.tint(ink), trails, key=ink)
        tip = Ink("arrowheads", Layer.PATHS, faded(look.colour, 0.6), key="arrow")
        canvas.mark(tip, heads, size)
        canvas.mark(tip._replace(name="starts", key="dot"), starts, 1.4)
        drawn += trails
    for look, models in painter.by_side(ghosts.values()):
        footprints = [each.footprint for each in models]
        canvas.draw(look.tint(_GHOST), footprints, key=_GHOST)
        drawn += footprints
    return drawn


def _ink_of(move: Move, of_a_unit: bool) -> Ink:
    if of_a_unit:
        return _CHARGE if move.order == "charge" else _PATH
    return _WALK if move.model.is_stand else _PATH


def draw_fire(canvas: Canvas, painter: Painter, tableau: Tableau) -> list[BaseGeometry]:
    scars = {shape for _, shape in tableau.scars}
    canvas.draw(TEMPLATE, [shape for shape in tableau.templates if shape not in scars])
    for name, ink in _SCARS.items():
        canvas.draw(ink, [shape for kind, shape in tableau.scars if kind == name])
    standing = [*tableau.models.values(), *(loss.standing for loss in tableau.losses)]
    counters = [each.shape for each in tableau.markers.values() if each.kind == "counter"]
    bodies = shapely.STRtree([each.footprint for each in standing] + counters)
    heavy = len(tableau.shots) > _HEAVY_FIRE
    drawn: list[BaseGeometry] = []
    for side, look in painter.liveries.items():
        shots = [shot for shot in tableau.shots if shot.firer.side == side]
        hits = dict.fromkeys(shot.line for shot in shots if shot.hit)
        misses = dict.fromkeys(shot.line for shot in shots if shot.line not in hits)
        for ink, lines in ((_MISS, misses), (_HIT, hits)):
            drawn += (strokes := [shapely.LineString(line) for line in lines])
            stroke = ink._replace(width=0.65 * ink.width) if heavy else ink
            canvas.draw(look.tint(stroke), strokes, key=ink)
        walls = dict.fromkeys(shot.line for shot in shots if shot.bombards)
        heads = [towards(*line) for line in misses | hits if line not in walls]
        canvas.mark(look.tint(_SHOT_HEAD), heads, 2.2 if heavy else 2.8)
        stops = [towards(*line).ahead(-canvas.cm(5 if line in hits else 1.5)) for line in walls]
        canvas.mark(look.tint(_BOMBARDS), stops, 2.4, key=_BOMBARDS)
        snaps = dict.fromkeys(shot.line for shot in shots if shot.snap)
        spots = [_near_firer(canvas, line, bodies) for line in snaps]
        key = _SNAP._replace(legend="fire out of turn") if tableau.header.squads else _SNAP
        canvas.mark(look.tint(_SNAP), spots, 3, key=key)
        drawn += [shapely.Point(spot[:2]).buffer(canvas.cm(3), 2) for spot in spots]
    strikes = [Pose(*shot.strikes) for shot in tableau.shots if shot.hit]
    canvas.mark(STRIKE, strikes, 3.4 if heavy else 4.2)
    # A star counts as two lines would.
    return drawn + 2 * [shapely.Point(p.x, p.y).buffer(canvas.cm(4), 2) for p in strikes]


def _near_firer(canvas: Canvas, line: tuple[Point, Point], bodies: shapely.STRtree) -> Pose:
    """The first open spot on a shot's line, where a mark says plainly whose shot it is."""
    start, length = towards(line[1], line[0]), math.dist(*line)
    spots = (start.ahead(-out) for out in np.arange(canvas.cm(20), 0.8 * length, canvas.cm(4)))
    clear = (
        s for s in spots if not len(bodies.query(shapely.Point(s[:2]), "dwithin", canvas.cm(4)))
    )
    return next(clear, start.ahead(-length / 2))


def _trail(move: Move) -> shapely.LineString | None:
    """None for a pivot on the spot."""
    runs = [(b.x, b.y) for a, b in pairwise(move.path) if a.at != b.at]
    return shapely.LineString([move.path[0][:2], *runs]) if runs else None


def _arrow(
    canvas: Canvas, trail: shapely.LineString, arrived: Standing, size: float
) -> tuple[BaseGeometry, list[Pose]]:
    """A trail that stops for an arrowhead just short of the model, if there is room for one."""
    outside = shapely.get_coordinates(trail - arrived.footprint.buffer(canvas.cm(1)))
    tip = max((trail.project(shapely.Point(corner)) for corner in outside), default=0.0)
    neck = tip - canvas.cm(1.3 * size)
    if neck <= 0:
        return trail, []
    head = towards(trail.interpolate(neck).coords[0], trail.interpolate(tip).coords[0])
    return shapely.ops.substring(trail, 0, neck), [head]
