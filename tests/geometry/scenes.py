"""Seeded scenes: at random, and on a whole-number lattice, where everything lines up."""

import numba
import numpy as np
import shapely
from shapely import LineString, Point, Polygon, box

from geometry import Pose, cross_building, hull, t_building
from tests.effort import EFFORT
from tests.geometry.reference import Body

FAMILIES = ("random", "lattice", "turned lattice")


def seeds(count):
    """Fewer without the compiler."""
    share = 0.1 if numba.config.DISABLE_JIT else 1
    return range(max(1, int(count * share * EFFORT)))


def disc(x, y, radius):
    return Body(Point(x, y), radius)


def block(x0, y0, x1, y1):
    return Body(box(x0, y0, x1, y1))


class Scene:
    """Draws bodies, all seen through one frame: in a turned lattice, turned, mirrored and far."""

    def __init__(self, family, seed):
        self.rng = np.random.default_rng([FAMILIES.index(family), seed])
        self.lattice = family != "random"
        self.frame, self.mirror = Pose(0, 0), 1
        if family == "turned lattice":
            shift = self.rng.uniform(-1, 1, 2) * self.pick(0, 100, 10_000)
            self.frame, self.mirror = Pose(*shift, self.rng.uniform(0, 360)), self.pick(1, -1)

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def number(self, low, high):
        return float(
            self.rng.integers(low, high + 1) if self.lattice else self.rng.uniform(low, high)
        )

    def size(self, most):
        return self.number(1, most) if self.lattice else self.rng.uniform(0.1, most)

    def angle(self, low=0, high=360):
        return 45 * self.number(low // 45, high // 45) if self.lattice else self.number(low, high)

    def framed(self, geometry):
        return self.frame.place(shapely.transform(geometry, lambda xy: xy * (1, self.mirror)))

    def pose(self, reach):
        at = self.framed(Point(self.number(-reach, reach), self.number(-reach, reach)))
        return Pose(at.x, at.y, self.frame.facing + self.mirror * self.angle())

    def arc(self, reach):
        return (*self.pose(reach), self.angle(45, 360) if self.lattice else self.number(1, 360))

    def outline(self, most=3):
        """A body about the origin."""
        w, h = self.size(most), self.size(most)
        return self.pick(
            lambda: Body(box(0, 0, w, h)),
            lambda: Body(box(-1, -1, w, h)),
            lambda: Body(Polygon([(0, 0), (w, 0), (self.number(-2, 2), h)])),
            lambda: Body(hull(4, 2, over_sponsons=4, sponson_length=2)),
            lambda: Body(box(0, 0, w + 1, h + 1) - box(1, 1, 9, 9)),
            lambda: disc(0, 0, self.size(2)),
            lambda: Body(box(0, 0, w, h), self.size(1)),
            lambda: disc(0, 0, 0),
            lambda: Body(LineString([(0, 0), (w, self.number(-2, 2))]), self.pick(0, 1)),
        )()

    def model(self, x, y, spread=2):
        return self._placed(self.outline(), x, y, spread, spread)

    def wall(self, spread_x, spread_y, most=4):
        w, h = self.size(most), self.size(most)
        body = self.pick(
            lambda: self.outline(most),
            lambda: self.outline(most),
            lambda: Body(box(0, 0, w, h)),
            lambda: Body(box(0, 0, 1, h)),
            lambda: Body(box(0, 0, 1, 1) if self.lattice else box(0, 0, w / 8, h / 8)),
            lambda: Body(self.pick(t_building, cross_building)(2 if self.lattice else w / 2)),
            lambda: Body(box(-1, -1, w + 1, h + 1) - box(0, 0, w, h)),
            lambda: Body(LineString([(0, 0), (0, h), (w, h + self.number(-2, 2))])),
            lambda: Body(box(0, 0, 1, 1) | box(1, 1 + self.pick(0, 1), 2, 3)),
        )()
        return self._placed(body, 0, 0, spread_x, spread_y)._replace(height=self.pick(1, 2, 3))

    def _placed(self, body, x, y, spread_x, spread_y):
        at = complex(x + self.number(-spread_x, spread_x), y + self.number(-spread_y, spread_y))
        turn = self.pick(1, 1j, -1, -1j) if self.lattice else np.exp(1j * self.number(0, 7))
        core = shapely.transform(
            body.core, lambda xy: (at + turn * (xy @ [1, 1j])).view(float).reshape(-1, 2)
        )
        return body._replace(core=self.framed(core))
