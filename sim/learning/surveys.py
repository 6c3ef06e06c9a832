"""How places stand to the enemy, to friends and to the terrain. All are measured at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.learning.answers import Place
from sim.learning.columns import MANY
from sim.learning.ground import TALL
from sim.learning.knowledge import Knowledge
from terrain.zones import Edge

Points = NDArray[np.complex128]
Measures = dict[str, NDArray[Any]]

NEAR = 5.0
"""Centimetres from a target within which a model counts as near it."""
_OVER_ALL = 1e6


class Survey:
    """The table as one side knows it. Distances are from centre to centre."""

    def __init__(self, known: Knowledge) -> None:
        self._known, self._ground = known, known.ground
        poses, markers = known.moment.poses, known.moment.markers.values()
        friends = [model for model in poses if known.owns(model)]
        enemies = [model for model in poses if not known.owns(model)]
        # Any of the enemy's counters may be troops.
        counters = [m for m in markers if m["kind"] == "counter" and m["side"] != known.side]
        self._friends = np.array([poses[model].at for model in friends], complex)
        self._detachments = np.array([known.models[m]["detachment"] for m in friends], str)
        self._enemies = np.array(
            [*(poses[m].at for m in enemies), *(complex(*m["pose"][:2]) for m in counters)], complex
        )
        self._reaches = np.array([*map(known.reach, enemies), *(0.0 for _ in counters)])
        high = known.moment.statuses.get("high", ())
        self._levels = self._ground.elevations(self._enemies)
        self._levels[[n for n, model in enumerate(enemies) if model in high]] = _OVER_ALL

    def of_places(self, places: Sequence[Place]) -> Measures:
        known, ground, unit = self._known, self._ground, self._ground.diagonal
        at = np.array([place.pose.at for place in places], complex)
        heading = np.array([place.pose.heading for place in places], complex)
        detachments = [known.models[p.model]["detachment"] if p.model else "" for p in places]
        to_friends = abs(at[:, None] - self._friends)
        to_friends[np.array(detachments, str)[:, None] == self._detachments] = unit
        x, y, table = at.real, at.imag, ground.table
        measures = {
            "x": x / unit,
            "y": y / unit,
            "cos": heading.real,
            "sin": heading.imag,
            "distance": np.array([place.distance for place in places]) / unit,
            "leaves_table": np.array([not table.holds(place.pose.at) for place in places]),
            "indoors": ground.indoors(at),
            "elevation": ground.elevations(at) / TALL,
            "nearest_friend": to_friends.min(axis=1, initial=unit) / unit,
            "nearest_enemy": np.ones(len(at)),
        }
        if known.home:
            depths = {
                Edge.SOUTH: y,
                Edge.NORTH: table.depth - y,
                Edge.WEST: x,
                Edge.EAST: table.width - x,
            }
            measures["forward"] = depths[known.home] / unit
        if ground.objective:
            spots = shapely.points(x, y)
            measures["from_objective"] = shapely.distance(ground.objective, spots) / unit
        if objectives := known.objectives:
            gaps = abs(at[:, None] - [complex(*each["pose"][:2]) for each in objectives]) / unit
            unheld = [each["side"] != known.side for each in objectives]
            measures["from_objective"] = gaps.min(axis=1)
            measures["from_unheld"] = gaps[:, unheld].min(axis=1, initial=1)
        if len(self._enemies):
            measures |= self._against_enemies(places, at, heading)
        return measures

    def of_targets(self, at: Points) -> Measures:
        return {
            "target_x": at.real / self._ground.diagonal,
            "target_y": at.imag / self._ground.diagonal,
            "enemies_near": (abs(at[:, None] - self._enemies) <= NEAR).sum(axis=1) / MANY,
            "friends_near": (abs(at[:, None] - self._friends) <= NEAR).sum(axis=1) / MANY,
        }

    def _against_enemies(self, places: Sequence[Place], at: Points, heading: Points) -> Measures:
        known, unit = self._known, self._ground.diagonal
        models = {place.model for place in places if place.model}
        starts = {model: pose.at for model in models if (pose := known.pose(model))}
        reaches = {model: known.reach(model) for model in models}
        was = np.array([starts.get(p.model or "", p.pose.at) for p in places], complex)
        reach = np.array([reaches.get(p.model or "", 0.0) for p in places])
        heights = np.array([known.models[p.model]["height"] if p.model else 0.0 for p in places])

        ranges = abs(at[:, None] - self._enemies)
        nearest, towards = ranges.min(axis=1), self._enemies[ranges.argmin(axis=1)] - at
        clear = self._clear_lines(at, heights + self._ground.elevations(at))
        return {
            "nearest_enemy": nearest / unit,
            "closes": (abs(was[:, None] - self._enemies).min(axis=1) - nearest) / unit,
            "facing_enemy": np.cos(np.angle(towards) - np.angle(heading)),
            "threatens": (clear & (ranges <= reach[:, None])).sum(axis=1) / MANY,
            "threatened": (clear & (ranges <= self._reaches)).sum(axis=1) / MANY,
        }

    def _clear_lines(self, at: Points, heights: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Whether the line from each place to each enemy misses all that is taller than it.

        The hill that an enemy stands on is not in the way, and nothing is for a high flier.
        """
        ends = np.stack(np.broadcast_arrays(at[:, None], self._enemies), axis=-1)
        tops = np.maximum(heights[:, None], self._levels)
        clear = np.empty(tops.shape, bool)
        for top in np.unique(tops):
            segments = np.ascontiguousarray(ends[tops == top]).view(float)
            clear[tops == top] = ~self._ground.table.obstacles.blocks(segments, above=float(top))
        return clear
