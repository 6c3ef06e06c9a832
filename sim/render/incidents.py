"""What happens at one spot: fights, getting on and off, and fire from off the table."""

import math

import shapely
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.render.action import STRIKE
from sim.render.canvas import Canvas
from sim.render.inks import DARK, GREY, WHITE, Ink, Layer, faded
from sim.render.labels import Label, tagged
from sim.render.models import Painter
from sim.render.outlines import towards
from sim.render.tableau import Tableau

_SHELL = "#b34700"
_MARK = Ink("", Layer.MARKS, DARK, WHITE, 0.5)
_DOOR = _MARK._replace(fill="#12a05c")
_LOOKS = {
    "embarked": (_DOOR._replace(name="embarked", legend="got on", key="up"), 3.4),
    "disembarked": (_DOOR._replace(name="disembarked", legend="got off", key="down"), 3.4),
    "regrouped": (_DOOR._replace(name="regrouped", legend="regrouped", key="plus"), 4.0),
    "returned": (_DOOR._replace(name="returned", legend="back from the dead", key="plus"), 4.0),
    "struck": (STRIKE, 4.2),
    "mined": (_MARK._replace(name="mined", fill="#b5331a", legend="mine set off", key="mine"), 4.6),
    "debris": (_MARK._replace(name="debris", legend="flying debris", key="diamond"), 3.6),
    "ram": (_MARK._replace(name="rams", legend="ram", key="star"), 5.0),
    "stomp": (_MARK._replace(name="stomps", legend="stomp", key="blast"), 4.4),
    "overrun": (
        _MARK._replace(name="overruns", edge="none", legend="overrun", key="chevrons"),
        4.0,
    ),
    "assault": (
        _MARK._replace(name="assaults", edge="none", legend="close assault", key="swords"),
        4.2,
    ),
    "fight": (_MARK._replace(name="fights", edge="none", legend="fight", key="swords"), 5.0),
}
_ASIDE = (0, 1j, -1j, 1, -1)
_MEDALLION = Ink("medallions", Layer.MARKS, WHITE, DARK, 0.5, key="dot")
_CALL = Ink(
    "calls", Layer.SHOTS, "none", faded(GREY, 0.7), 0.8, (6, 2.5), None, "call for support", "line"
)
_FLIGHT = _CALL._replace(name="flights", width=1.3, dashes=(2.5, 1.5), legend="missile")
_LOB = _CALL._replace(name="lobs", width=0.9, legend="barrage or other lobbed shot")
_AIM = Ink("aims", Layer.MARKS, _SHELL, WHITE, 0.4, legend="its point of aim", key="sights")
_DEVIATION = Ink(
    "deviations", Layer.PROOFS, edge=_SHELL, width=1.4, legend="deviation", key="arrow"
)
_AIM_RING = Ink("aim-rings", Layer.MARKS, edge=_SHELL, width=1.1, key="dot")
_SUPPORT = Ink("support", Layer.LABELS, _SHELL, _SHELL)


def draw_incidents(canvas: Canvas, tableau: Tableau) -> list[BaseGeometry]:
    """Returns the room that the marks take. One that would hide another stands beside it."""
    taken: list[BaseGeometry] = []
    for kind, (ink, size) in _LOOKS.items():
        poses, reach = [], canvas.cm(size)
        for pose in (pose for each, pose in tableau.incidents if each == kind):
            # A regrouped stand's mark keeps clear of its initial.
            start = pose.at + canvas.cm(6) * (-1 + 1j) * (kind in ("regrouped", "returned"))
            spots = [start + 2 * reach * step for step in _ASIDE]
            cores = shapely.points([(spot.real, spot.imag) for spot in spots])
            hidden = shapely.STRtree(taken).query(cores, "dwithin", reach / 2)[0]
            at = next((spot for n, spot in enumerate(spots) if n not in hidden), start)
            poses.append(Pose(at.real, at.imag, pose.facing * (kind == "overrun")))
            taken.append(shapely.Point(at.real, at.imag).buffer(reach, 2))
        if kind in ("assault", "overrun", "fight"):
            canvas.mark(_MEDALLION, poses, 1.25 * size)
        canvas.mark(ink, poses, size)
    return taken


def draw_calls(
    canvas: Canvas, painter: Painter, tableau: Tableau
) -> tuple[list[Label], list[BaseGeometry]]:
    """From the caller to its aim, and on to where the fire fell.

    Returns the name of each, and the lines of deviation.
    """
    deviations: list[BaseGeometry] = []
    for call in tableau.calls:
        look = painter.liveries[call.caller.model.side]
        sight = shapely.LineString([call.caller.pose[:2], call.aim])
        ink = _LOB if call.way else _FLIGHT if call.launched else _CALL
        canvas.draw(look.tint(ink), [sight] * (call.way != "dropped"), key=ink)
        strays = math.dist(call.aim, call.impact) > 1e-3
        if strays or not call.way:
            canvas.mark(_AIM_RING, [Pose(*call.aim)], 4.2)
            canvas.mark(_AIM, [Pose(*call.aim)], 6.8)
        if strays:
            deviations.append(shapely.LineString([call.aim, call.impact]))
            canvas.draw(_DEVIATION, deviations[-1:])
            head = Ink("deviation-heads", Layer.PROOFS, _SHELL, key="arrow")
            canvas.mark(head, [towards(call.aim, call.impact)], 4)
    table = shapely.box(0, 0, tableau.width, tableau.depth)
    labels = []
    for call in (each for each in tableau.calls if each.support):
        spot = shapely.Point(call.impact if table.covers(shapely.Point(call.impact)) else call.aim)
        labels.append(
            tagged(call.support.replace("-", " "), spot.buffer(canvas.cm(5), 2), _SUPPORT)
        )
    return labels, deviations
