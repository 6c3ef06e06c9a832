"""The locations that cover keeps from harm ("Real Damage")."""

import shapely

from geometry import TOLERANCE, Obstacles, Shapes, Sight
from sim.engine.rulings import Point, xy
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.kernels.shots import TOUCHING
from sim.games.epic1.titans.chassis import Hull, Part

_MUZZLE = 0.01


def _parts(hull: Hull) -> dict[Part, tuple[shapely.Polygon, float]]:
    """Each location's outline, and the height that a piece must exceed to hide it."""
    parts = {
        part: (shapely.Polygon(list(map(xy, place.corners))), place.height)
        for part, place in hull.places.items()
    }
    return parts | {
        Part.LEGS: (hull.legs.convex_hull.buffer(hull.leg_radius), hull.hip - TOLERANCE)
    }


def hidden_parts(field: Field, titan: Unit, source: Point) -> set[Part]:
    """The locations that the pieces which a Titan touches hide wholly from a weapon."""
    pose, reach = field.poses[titan.id], titan.card.radius + TOUCHING + TOLERANCE
    middle, eye = shapely.Point(pose.x, pose.y), Shapes(shapely.Point(source), _MUZZLE)
    touched = [piece for piece in field.table.features if piece.outline.dwithin(middle, reach)]
    hidden = set()
    for part, (outline, height) in _parts(field.forces.armoury.hull).items() if touched else ():
        walls = [piece.outline for piece in touched if piece.height > height]
        if walls and Obstacles(walls).sight(eye, pose.place(outline))[0] == Sight.BLOCKED:
            hidden.add(part)
    return hidden
