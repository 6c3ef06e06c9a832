"""Models, their guns and their shapes, from a record's header. Points are complex numbers."""

import copy
import math
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import shapely

from tests.audit.shapes import heading, xy

SLACK = 2e-3
"""What is nearer than this to a limit may be ruled either way."""
_SIZES = {"infantry": 0, "vehicle": 0, "super-heavy": 1, "titan": 2, "gargant": 2}
_GARGANT_ARCS = {"left": (90, 180), "right": (270, 180), "belly": (0, 90)}


class Body(NamedTuple):
    """A shape grown by a radius, so that a circle is exact. None of it is beyond `reach`."""

    core: shapely.Geometry
    radius: float
    at: complex
    reach: float

    def gap(self, other):
        """Negative where a round body overlaps another."""
        return self.core.distance(other.core) - self.radius - other.radius

    def within(self, other, limit):
        close = abs(self.at - other.at) <= self.reach + other.reach + limit + SLACK
        return close and self.gap(other) <= limit + 1e-4

    def meets(self, other):
        return self.within(other, -1e-4)

    def solid(self):
        return self.core.buffer(self.radius, quad_segs=64) if self.radius else self.core


def disc(at, radius=0.0):
    return Body(shapely.points(at.real, at.imag), radius, at, radius)


def region(shape):
    west, south, east, north = (0, 0, 0, 0) if shape.is_empty else shape.bounds
    middle = complex(west + east, south + north) / 2
    shapely.prepare(shape)
    return Body(shape, 0.0, middle, abs(complex(east, north) - middle))


def track(start, end, radius=0.0):
    line = shapely.linestrings([(start.real, start.imag), (end.real, end.imag)])
    return Body(line, radius, (start + end) / 2, abs(end - start) / 2 + radius)


def strip(start, along, width):
    half = 0.5j * width * along / abs(along)
    return region(shapely.polygons(xy(start + np.array([-half, along - half, along + half, half]))))


def point(pose):
    return complex(pose[0], pose[1])


@dataclass
class Condition:
    shields: int
    damaged: set = field(default_factory=set)
    destroyed: set = field(default_factory=set)
    wounds: set = field(default_factory=set)
    wear: list = field(default_factory=list)
    fires: int = 0
    blaze: int = 0
    harpooned: bool = False

    def copy(self):
        return Condition(*map(copy.copy, vars(self).values()))

    def destroy(self, *parts):
        self.destroyed.update(parts)
        self.damaged.difference_update(parts)

    @property
    def dazed(self):
        return "mind-impulse-units" in self.damaged or "crew-injured" in self.wounds


class Model:
    def __init__(self, entry, setup):
        self.id, self.side, self.type = entry["id"], entry["side"], entry["type"]
        self.detachment, self.card = entry["detachment"], entry["card"]
        self.troop = troop = SimpleNamespace(**setup["troops"][self.type])
        self.can, self.army, self.size = set(troop.abilities), troop.army, _SIZES[troop.kind]
        self.infantry, self.gargant = troop.kind == "infantry", troop.kind == "gargant"
        self.giant, self.hull = self.size == 2, setup["hulls"].get(troop.hull)
        self.flies, self.airborne = "flier" in self.can, bool(self.can & {"flier", "skimmer"})
        self.save = min(filter(None, (troop.save, troop.fixed_save)), default=None)
        self.radius, self.corners = entry["radius"], np.array(entry["outline"]) @ [1, 1j]
        self.reach = self.radius + float(abs(self.corners).max())
        names = {mount["id"]: mount["weapon"] for mount in entry["mounts"]} | troop.mounts
        self.weapons = {mount: setup["weapons"][name] for mount, name in names.items()}
        self.guns = {
            (mount, mode): self._gun(mount, mode, names[mount], fire)
            for mount, weapon in self.weapons.items()
            for mode, fire in (weapon["modes"] or {None: weapon}).items()
            if fire["range"] or fire["effect"] != "hits"
        }

    def __repr__(self):
        return self.id

    def _gun(self, mount, mode, weapon, fire):
        bearing, width = 0, 180
        if self.gargant:
            bearing, width = _GARGANT_ARCS.get(mount.partition("-")[0], (0, 360))
        own = {
            "mount": mount,
            "mode": mode,
            "weapon": weapon,
            "rules": {*fire["rules"], *self.weapons[mount]["rules"]},
            "range": math.inf if fire["range"] == "unlimited" else fire["range"],
            "bearing": bearing,
            "arc": 360 if self.infantry or "emplaced" in self.can else fire["arc"] or width,
        }
        return SimpleNamespace(**fire | own)

    def fitted(self, rule):
        return [mount for mount, weapon in self.weapons.items() if rule in weapon["rules"]]

    def body(self, pose):
        at = point(pose)
        if self.radius:
            return disc(at, self.radius)
        outline = shapely.polygons(xy(at + self.corners * heading(pose[2])))
        return Body(outline, 0.0, at, self.reach)

    def sweep(self, pose, shift=0j):
        """The ground that its base covers on a run, less the slack, so that it may touch things."""
        at = point(pose)
        if self.radius:
            return track(at, at + shift, self.radius - SLACK)
        start = at + self.corners * heading(pose[2]) * (1 - 2 * SLACK / self.reach)
        hull = shapely.convex_hull(shapely.linestrings(xy(np.append(start, start + shift))))
        return Body(hull, 0.0, at + shift / 2, abs(shift) / 2 + self.reach)
