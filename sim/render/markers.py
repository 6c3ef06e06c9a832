"""What is on the table and is not a model: counters, mines, clouds and fields."""

from collections.abc import Mapping

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geometry import Pose
from sim.render.canvas import Canvas
from sim.render.inks import (
    DARK,
    DASHED,
    DOTTED,
    GOLD,
    GREY,
    WHITE,
    Ink,
    Layer,
    Livery,
    faded,
    spare_look,
)
from sim.render.lettering import Face
from sim.render.outlines import towards
from sim.render.page import NOTE
from sim.render.tableau import Marker

_AREA = Ink("", Layer.TEMPLATES, width=1.0, key="disc")
_LOOKS = {
    "counter": Ink("", Layer.MODELS, WHITE, GREY, 1.3, None, None, "hidden counter", "square", "?"),
    "mine": Ink("", Layer.MARKS, GREY, WHITE, 0.4, legend="mine counter", key="mine"),
    "blind": _AREA._replace(fill=faded("#d5dae3", 0.72), edge="#4d525b", legend="blind cloud"),
    "stasis": _AREA._replace(fill=faded("#8fe3fa", 0.45), edge="#00a3cc", legend="stasis field"),
    "vortex": _AREA._replace(fill=faded("#3d1663", 0.72), edge="#23093d", legend="vortex"),
    "warding": _AREA._replace(
        fill=faded("#d57bf0", 0.45), edge="#8e24aa", width=0.6, legend="warding", key="box"
    ),
    "bomb": _AREA._replace(
        fill=faded("#ff4d1f", 0.12), edge="#e0350b", dashes=DASHED, legend="bomb, yet to burst"
    ),
    "flames": _AREA._replace(
        fill=faded("#ff6a1f", 0.5), edge="#e0350b", hatch="...", legend="flames", key="box"
    ),
    "wind-blast": _AREA._replace(fill=faded("#5aa9c9", 0.6), edge="#1f6f8f", legend="wind blast"),
    "hulk": _AREA._replace(
        layer=Layer.FALLEN, fill=faded(GREY, 0.55), edge=DARK, legend="fallen Titan, in the way"
    ),
    "blast": _AREA._replace(
        fill=faded("#ff4d1f", 0.2), edge="#e0350b", hatch="..", legend="mine's blast"
    ),
}
_OBJECTIVE = Ink(
    "objectives", Layer.MARKS, WHITE, "#9a7400", 1.2, None, None, "objective", "disc", "★"
)
_HELD = _OBJECTIVE._replace(fill=GREY, edge=GOLD, legend="objective, in its holder's colour")
# Filled with a side's colour, one that is as large as a base would pass for a model.
_NUMBERED = _OBJECTIVE._replace(sign="1")
_NUMBERED_HELD = _NUMBERED._replace(
    fill=GOLD, edge=DARK, width=2.4, legend="objective, ringed in its holder's colour"
)
_OBJECTIVE_SIZE = 6.5
_REACH = Ink("reaches", Layer.RINGS, faded(GREY, 0.1), faded(GREY, 0.7), 0.9, DASHED, key="disc")
# These go with a model, or give way to a template, and so leave no trace.
_FLEETING = ("warding", "bomb", "flames")
_SWIRL = Ink("swirls", Layer.TEMPLATES, edge=faded(WHITE, 0.6), width=0.8)
_DRIFT = Ink("drifts", Layer.SHOTS, "none", DARK, 0.9, DASHED, None, "drift", "arrow")


def draw_markers(
    canvas: Canvas, markers: Mapping[str, Marker], liveries: Mapping[str, Livery]
) -> list[BaseGeometry]:
    """Returns those that a label must not cover. All counters of a side look alike."""
    groups: dict[tuple[str, str, bool], list[Marker]] = {}
    objectives = {name: each for name, each in markers.items() if each.kind == "objective"}
    solid = _draw_objectives(canvas, objectives, liveries)
    for each in markers.values():
        if each.kind == "objective" or (each.gone and each.kind in _FLEETING):
            continue
        # A blast is over within its turn, and is still to be seen.
        groups.setdefault((each.kind, each.side, each.gone and each.kind != "blast"), []).append(
            each
        )
    strangers = sorted({kind for kind, _, _ in groups} - _LOOKS.keys())
    for (kind, side, gone), group in groups.items():
        key = _look_of(kind, strangers, group[0])
        if gone:
            key = _faint(key)
        ink = liveries[side].tint(key) if side in liveries else key
        shapes = [each.shape for each in group if each.shape.area]
        points = [Pose(*each.track[-1]) for each in group if not each.shape.area]
        canvas.draw(ink, shapes, key=key)
        canvas.mark(ink._replace(key="mine" if kind == "mine" else "dot"), points, 4.5, key=key)
        solid += [shapely.Point(point[:2]).buffer(canvas.cm(4.5), 2) for point in points]
        if key.sign:
            solid += shapes
            for shape in filter(canvas.shows, shapes):
                size = min(0.62 * shape.area**0.5 * canvas.scale, 24)
                face, at = Face(size, ink.edge, bold=True), shape.centroid
                canvas.sign(key.sign, at.x, at.y, face, "counter")
        if kind in ("vortex", "wind-blast") and not gone:
            canvas.draw(_SWIRL, map(_swirl, shapes))
    tracks = [
        list(dict.fromkeys(each.track)) for each in markers.values() if each.kind not in _FLEETING
    ]
    drifts = [track for track in tracks if len(track) > 1]
    canvas.draw(_DRIFT, map(shapely.LineString, drifts))
    heads = Ink("drift-heads", Layer.SHOTS, DARK, key="arrow")
    canvas.mark(heads, [towards(*track[-2:]) for track in drifts], 3.4)
    return solid


def number_of(name: str, objective: Marker) -> str:
    """What the story calls an objective by, if it is large enough to bear that."""
    number = name.rpartition("-")[2]
    return number if objective.reach and number.isdecimal() and len(number) < 3 else ""


def _draw_objectives(
    canvas: Canvas, objectives: Mapping[str, Marker], liveries: Mapping[str, Livery]
) -> list[BaseGeometry]:
    discs: list[BaseGeometry] = []
    for name, each in objectives.items():
        at, holder = each.track[-1], liveries.get(each.side)
        discs.append(shapely.Point(at).buffer(canvas.cm(_OBJECTIVE_SIZE)))
        if each.reach:  # then models measure to it, so it is drawn true to size
            discs[-1] = each.shape if each.shape.area else discs[-1]
            key = _REACH._replace(legend="in range of an objective")
            canvas.draw(
                holder.tint(key) if holder else key, [each.shape.buffer(each.reach)], key=key
            )
        ink = holder.tint(_HELD) if holder else _OBJECTIVE
        if number := number_of(name, each):
            key = _NUMBERED_HELD if holder else _NUMBERED
            canvas.draw(key._replace(edge=holder.colour) if holder else key, discs[-1:], key=key)
            size = min(0.62 * discs[-1].area ** 0.5 * canvas.scale, 24)
            face = Face(size, DARK, bold=True)
            canvas.sign(number, *at, face, "counter", Layer.MARKS)
            continue
        canvas.draw(ink, discs[-1:], key=_HELD if holder else _OBJECTIVE)
        star = Ink("objective-stars", Layer.MARKS, GOLD if holder else ink.edge, key="mullet")
        canvas.mark(star, [Pose(*at, 90)], 0.75 * _OBJECTIVE_SIZE)
    return discs


def _look_of(kind: str, strangers: list[str], sample: Marker) -> Ink:
    if kind in _LOOKS:
        return _LOOKS[kind]._replace(name=f"{kind}-markers")
    fill, edge, hatch = spare_look(strangers.index(kind))
    return _AREA._replace(
        name="other-markers",
        fill=faded(fill, 0.6) if sample.shape.area else fill,
        edge=edge,
        hatch=hatch,
        legend=NOTE.fitted(kind.replace("-", " "), 120),
    )


def _faint(ink: Ink) -> Ink:
    """The trace of a marker that was taken off this turn."""
    face_down = ink.key != "disc"
    return ink._replace(
        name=f"gone-{ink.name}",
        layer=Layer.FALLEN,
        fill=faded(GREY if face_down else ink.fill, 0.12),
        edge=GREY if face_down else ink.edge,
        width=0.6,
        dashes=None if ink.key == "mine" else DOTTED,
        hatch=None,
        legend=f"{ink.legend}, {'turned over' if face_down else 'now gone'}",
        sign="",
    )


def _swirl(disc: BaseGeometry) -> shapely.LineString:
    along, centre = np.linspace(0, 1, 90), disc.centroid
    spiral = 0.9 * (disc.area / np.pi) ** 0.5 * along * np.exp(6j * np.pi * along)
    return shapely.LineString(np.column_stack([centre.x + spiral.real, centre.y + spiral.imag]))
