"""Lines of sight in three dimensions. They run from top to top, and all things are prisms."""

import numpy as np
import shapely

from tests.audit.epic2.models import SLACK, Model, track
from tests.audit.epic2.table import Piece
from tests.audit.shapes import corners, heading, xy

POP_UP, STAND = 30, 0.8
_PITCH = 0.4
"""How far apart the points of a rim are tried, when the record gives no line."""


def top_of(table, thing):
    if isinstance(thing, Piece):
        return thing.height
    if not isinstance(thing, Model):
        return table.elevation(thing) + STAND
    at = table.body(thing).at
    floor = table.elevation(at)
    if "emplaced" in thing.can:
        floor = max((piece.height for piece in table.under(at)), default=0.0)
    return floor + thing.troop.height + POP_UP * table.has(thing, "popped-up")


class View:
    """What stands between two things now. A flier at high level sees and is seen by all."""

    def __init__(self, table, viewer, target, *, ankles=False, base=None):
        self.ends = base or table.body(viewer), table.body(target)
        self.tops = [
            table.elevation(end.at) + 0.01 if ankles else top_of(table, thing)
            for thing, end in zip((viewer, target), self.ends, strict=True)
        ]
        self.walls = []
        if table.has(viewer, "high") or table.has(target, "high"):
            return
        a, b = (end.at for end in self.ends)
        width, along = max(end.reach for end in self.ends), (b - a) or 1

        def is_close(body):
            share = min(max(((body.at - a) / along).real, 0), 1)
            return abs(a + share * along - body.at) <= body.reach + width

        for piece in table.pieces.values():
            if piece.ground.sight != "clear" and piece is not target and is_close(piece.body):
                inside = piece.ground.sight == "deep" and (piece.holds(a) or piece.holds(b))
                self.walls.append((piece, piece.heart if inside else piece.body, piece.height))
        for model, body in table.bodies.items():
            screens = not (model.infantry or model.flies or model is viewer or model is target)
            if screens and is_close(body) and not table.has(model, "popped-up"):
                self.walls.append((model, body, top_of(table, model)))

    def _low_part(self, height):
        """Between what shares of its length a line is below a height."""
        start, end = self.tops
        if min(start, end) >= height:
            return None
        if max(start, end) <= height:
            return 0.0, 1.0
        share = (height - start) / (end - start)
        return (0.0, share) if start < end else (share, 1.0)

    def blockers(self, start, end):
        """What one line passes through, by more than the slack."""
        found = []
        for thing, body, height in self.walls:
            if part := self._low_part(height - SLACK):
                low = track(*(start + share * (end - start) for share in part))
                if low.meets(body) and _strike(low.core, body, -SLACK):
                    found.append(thing)
        return found

    def is_open(self, arc=None, *, surely=False):
        """Whether there surely is a free line; or else whether there may be one.

        Moving each end to the nearest point tried shifts a line by under half the pitch, so if all
        those lines strike walls that are thinner by so much, then all lines strike the walls.
        """
        swell = SLACK if surely else -_PITCH / 2 - SLACK
        middles = [np.array([end.at]) for end in self.ends]
        if all(end.core.intersects(shapely.Point(end.at.real, end.at.imag)) for end in self.ends):
            ends = middles[1] if arc is None else middles[1][in_arc(arc, middles[1], -SLACK)]
            if self._any_free(middles[0], ends, swell):
                return True
        starts, ends = map(_rim, self.ends)
        return self._any_free(starts, ends[in_arc(arc, ends, -SLACK)] if arc else ends, swell)

    def _any_free(self, starts, ends, swell):
        starts, ends = (each.ravel() for each in np.meshgrid(starts, ends))
        for _, body, height in self.walls:
            part = self._low_part(height + (SLACK if swell > 0 else -SLACK))
            if part and len(starts):
                lows = shapely.linestrings(xy(starts[:, None] + np.outer(ends - starts, part)))
                free = ~_strike(lows, body, swell)
                starts, ends = starts[free], ends[free]
        return len(starts) > 0


def _strike(lines, body, swell):
    if body.radius:
        return shapely.dwithin(body.core, lines, body.radius + swell)
    wall = body.core.buffer(swell, join_style="mitre")
    shapely.prepare(wall)
    return shapely.intersects(wall, lines)


def _rim(body):
    if body.radius:
        count = 1 + int(2 * np.pi * body.radius / _PITCH)
        return body.at + body.radius * np.exp(2j * np.pi * np.arange(count) / count)
    return corners(shapely.segmentize(body.core, _PITCH))


def arc_of(table, model, gun):
    """Its apex, middle and width. A stand in a bunker fires through the front."""
    at, facing = table.bodies[model].at, table.poses[model][2]
    for piece in table.stands_in(model) if "needs-no-sight" not in gun.rules else ():
        if piece.ground.holds:
            along = piece.front[1] - piece.front[0]
            return at, -1j * along / abs(along), 180
    return at, heading(facing + gun.bearing), gun.arc


def in_arc(arc, points, slack=0.02):
    apex, middle, width = arc
    spokes = (points - apex) / middle
    return (abs(np.angle(spokes)) - np.radians(width / 2)) * abs(spokes) <= slack + (width >= 360)


def may_see(table, viewer, target):
    return View(table, viewer, target).is_open()


def surely_sees(table, viewer, target, arc=None):
    return View(table, viewer, target).is_open(arc, surely=True)
