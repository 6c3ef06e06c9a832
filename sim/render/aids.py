"""What a snapshot shows only on request: chains and fire arcs."""

from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geometry import TOLERANCE
from sim.render.canvas import Canvas
from sim.render.inks import ALARM, DASHED, GREY, Ink, Layer, faded
from sim.render.labels import Label
from sim.render.lettering import Face
from sim.render.models import Painter
from sim.render.outlines import grown, wedge
from sim.render.tableau import Tableau

_LINK = Ink("links", Layer.SHOTS, edge="#1b7f4b", width=1.7, key="line")
_HOST = _LINK._replace(name="linked", width=1.3, legend="building in a chain", key="box")
_BROKEN = Ink("broken-links", Layer.SHOTS, "none", ALARM, 1.5, DASHED, None, "broken link", "line")
_ARC = Ink(
    "arcs",
    Layer.RINGS,
    faded(GREY, 0.09),
    faded(GREY, 0.5),
    0.5,
    legend="fire arc, not to full range",
)


def draw_chains(canvas: Canvas, tableau: Tableau) -> list[Label]:
    """The shortest links that join each detachment. Returns a label for each that is too long.

    A building or a transport counts for the stands in it.
    """
    limit = tableau.header.chain
    if limit is None:
        return []
    detachments: dict[tuple[str, str], dict[str, tuple[BaseGeometry, float]]] = {}
    hosts: dict[str, BaseGeometry] = {}
    for model in tableau.header.models:
        if body := tableau.body_of(model.id):
            members = detachments.setdefault((model.side, tableau.unit_of(model)), {})
            if building := tableau.pieces.get(name := tableau.inside.get(model.id, "")):
                members[name], hosts[name] = (building, 0.0), building
            else:
                members[body.model.id] = body.core, body.model.radius
    links = [link for members in detachments.values() for link in _links(*members.values())]
    canvas.draw(_HOST, hosts.values())
    broken = [(gap, line) for gap, line in links if gap > limit + TOLERANCE]
    whole = [line for gap, line in links if gap <= limit + TOLERANCE]
    told = tableau.header.yardstick.told
    canvas.draw(_LINK._replace(legend=f"chain, up to {told(limit)}"), whole)
    canvas.draw(_BROKEN, [line for _, line in broken])
    return [
        Label(told(gap, 2 if gap - limit > 0.01 else 4), line.centroid, Face(6.5, ALARM))
        for gap, line in broken
    ]


def _links(*members: tuple[BaseGeometry, float]) -> Iterator[tuple[float, shapely.LineString]]:
    """Prim's spanning tree, on gaps from edge to edge. A member is a core and a radius."""
    cores = np.array([each for each, _ in members], object)
    radii = np.array([radius for _, radius in members])
    gaps = shapely.distance(cores[:, None], cores) - radii[:, None] - radii
    joined = np.arange(len(members)) == 0
    while not joined.all():
        open_gaps = np.where(joined[:, None] & ~joined, gaps, np.inf)
        one, other = divmod(int(open_gaps.argmin()), len(members))
        joined[other] = True
        yield (
            gaps[one, other],
            shapely.shortest_line(grown(*members[one]), grown(*members[other])),
        )


def draw_arcs(canvas: Canvas, painter: Painter, tableau: Tableau) -> None:
    """Narrower arcs reach further, so that one does not hide another."""
    for look, models in painter.by_side(tableau.models.values()):
        wedges = []
        for each in models:
            x, y, facing = each.pose
            for bearing, width in dict.fromkeys((m.bearing, m.width) for m in each.model.mounts):
                if (each.model.is_stand or tableau.header.squads) and width >= 360:
                    continue
                beyond = canvas.cm(8 + 14 * (1 - min(width, 360) / 360) ** 2)
                wedges.append(wedge((x, y, facing + bearing, width), each.reach + beyond))
        canvas.draw(look.tint(_ARC), wedges, key=_ARC)
