"""What stands where, read from a record alone, and so the same for every game."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

import geometry
from geometry import Pose
from sim.engine.moments import moments
from sim.engine.records import Record
from sim.engine.rulings import Point, xy
from sim.engine.yardsticks import yardstick_of
from sim.render.outlines import grown, wedge
from sim.render.telling import words
from sim.web.sketches import Sketch


def _core(given: Mapping[str, Any]) -> BaseGeometry:
    corners = given["outline"]
    if len(corners) > 2:
        return shapely.Polygon(corners, given.get("holes"))
    return shapely.Point(corners[0])


class Standing:
    def __init__(self, record: Record) -> None:
        self.header, (self.moment,) = record.header, deque(moments(record), 1)
        self.models = {model["id"]: model for model in record.header["models"]}
        self.poses = self.moment.poses
        self.detachments: dict[str, list[str]] = {}
        for name in self.models:
            self.detachments.setdefault(self.unit_of(name), []).append(name)
        self.table = shapely.box(0, 0, self.header["table"]["width"], self.header["table"]["depth"])
        self.yardstick = yardstick_of(record.header)
        self._squads = {squad["id"]: squad["name"] for squad in record.header.get("squads", ())}

    def unit_of(self, model: str) -> str:
        """A Leader counts as part of the detachment that it has joined."""
        own: str = self.models[model]["detachment"]
        return self.moment.leaders.get(own, own)

    def name_of(self, name: str) -> str:
        return f"{self._squads[name]} {name}" if name in self._squads else name

    def told(self, point: complex | Point) -> str:
        return self.yardstick.place(*(xy(point) if isinstance(point, complex) else point[:2]))

    def body(self, model: str, pose: Pose | None = None) -> BaseGeometry:
        given = self.models[model]
        return grown((pose or self.pose_of(model)).place(_core(given)), given["radius"])

    def piece(self, name: str) -> BaseGeometry:
        return _core(self.moment.terrain[name])

    def reach(self, model: str) -> float:
        given = self.models[model]
        return float(max(abs(complex(*corner)) for corner in given["outline"]) + given["radius"])

    def pose_of(self, model: str) -> Pose:
        """A passenger is where its transport is."""
        return self.poses[self.moment.aboard.get(model, model)]

    def shape_of(self, name: object) -> BaseGeometry | None:
        """Of the model, detachment, piece of terrain or marker with that name, if it is there."""
        if not isinstance(name, str):
            return None
        if bodies := [self.body(m) for m in self.detachments.get(name, [name]) if m in self.poses]:
            return shapely.GeometryCollection(bodies) if len(bodies) > 1 else bodies[0]
        if marker := self.moment.markers.get(name):
            return grown(Pose(*marker["pose"][:3]).place(_core(marker)), marker["radius"])
        return self.piece(name) if name in self.moment.terrain else None

    def places_of(self, names: Iterable[object]) -> list[Point]:
        shapes = [shape for shape in map(self.shape_of, names) if shape is not None]
        return [(x, y) for x, y in shapely.get_coordinates(shapes).tolist()]

    def about(self, name: object) -> str:
        """What a model or a detachment is."""
        if not isinstance(name, str):
            return ""
        members = [m for m in self.detachments.get(name, [name]) if m in self.models]
        left = [m for m in members if m in self.poses or m in self.moment.aboard] or members
        kinds = Counter(self.models[m].get("name") or words(self.models[m]["type"]) for m in left)
        return ", ".join(f"{n} \u00d7 {kind}" if left[1:] else kind for kind, n in kinds.items())

    def show_arcs(self, sketch: Sketch, model: str, pose: Pose, most: float = np.inf) -> None:
        mounts = self.models[model].get("mounts", ())
        arcs = {(m["bearing"], m["width"], min(m.get("range") or 0, most)) for m in mounts}
        for towards, width, reach in sorted(arcs):
            if reach and width:
                arc = pose.x, pose.y, pose.facing + towards, width
                sketch.mark("arc", wedge(arc, reach) & self.table)

    def show_chain(self, sketch: Sketch, detachment: str, moved: Mapping[str, Pose | str]) -> None:
        """The shortest links that join a detachment, some of which has moved or gone into things.

        A building or a transport stands for those in it.
        """
        limit, things = self.header.get("chain") or 0.0, {}
        within: dict[str, Pose | str] = {**self.poses, **self.moment.inside, **self.moment.aboard}
        for model in self.detachments.get(detachment, ()) if limit else ():
            place = moved.get(model, within.get(model))
            if isinstance(place, str) and place in self.moment.terrain:
                things[place] = self.piece(place), 0.0
            elif place is not None:
                body = place if isinstance(place, str) else model
                if isinstance(pose := moved.get(body, self.poses.get(body)), Pose):
                    given = self.models[body]
                    things[body] = pose.place(_core(given)), given["radius"]
        if len(things) < 2:
            return
        cores, radii = zip(*things.values(), strict=True)
        shapes = geometry.Shapes(list(cores), list(radii))
        gaps, joined = geometry.gap_matrix(shapes, shapes), [0]
        while rest := [n for n in range(len(cores)) if n not in joined]:
            gap, one, other = min((gaps[a, b], a, b) for a in joined for b in rest)
            joined.append(other)
            link = shapely.shortest_line(*(grown(cores[n], radii[n]) for n in (one, other)))
            style = "broken" if gap > limit + geometry.TOLERANCE else "whole"
            sketch.mark(f"chain {style}", link)
            if gap > 0.75 * limit:
                middle, tape = complex(*link.centroid.coords[0]), self.yardstick
                sketch.tag(style, middle, f"{tape.figure(gap, 1)} of {tape.told(limit)}")
