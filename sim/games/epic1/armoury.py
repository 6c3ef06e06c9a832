"""A scenario's cards, packed for the kernels."""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

import geometry
from geometry import Pose, Shapes
from geometry.kernels.layout import Packed
from geometry.outlines import corners_of
from sim.engine.templates import TemplateSchema, template_outline
from sim.games.epic1 import odds
from sim.games.epic1.cards import Card, Mount
from sim.games.epic1.figures import FireSchema
from sim.games.epic1.kernels.shots import GIANT, GUN, ROOM, Arms
from sim.games.epic1.odds import Cover, Posture, Stance
from sim.games.epic1.schema import Options
from sim.games.epic1.titans.chassis import Hull

# How far a room's outline shows through the building's outer walls.
_SILL = 0.01
_MOST_BUILDINGS_KEPT = 256
# A missile has no odds of its own. This token lets the search for snap fire find its shots.
_SOME_CHANCE = 1e-6


class Template(NamedTuple):
    """A burst about its centre, or a flame from its point along +x."""

    name: str
    outline: int
    """Its place among the armoury's outlines."""
    flame: bool
    corners: tuple[complex, ...]
    radius: float
    length: float


class Gun(NamedTuple):
    """One mount, fired in one mode at one kind of target."""

    index: int  # type: ignore[assignment]
    mount: Mount
    fire: FireSchema
    template: Template | None
    at_infantry: bool

    def with_barrels(self, barrels: int) -> "Gun":
        return self._replace(mount=replace(self.mount, barrels=barrels))


def window_outline() -> shapely.Polygon:
    """A room and its sills. Its corners are cut, or it would show where two outer walls meet."""
    out, along = ROOM / 2 + _SILL, ROOM / 2 - 2 * _SILL
    corners = np.outer([1, 1j, -1, -1j], [complex(out, -along), complex(out, along)]).ravel()
    return shapely.Polygon(np.column_stack([corners.real, corners.imag]))


class Armoury:
    """Outlines of all hulls, weapons, templates and markers, each card's guns, and their odds."""

    def __init__(
        self,
        cards: Mapping[str, Card],
        templates: Mapping[str, TemplateSchema],
        options: Options,
        hull: Hull,
    ) -> None:
        self.hull = hull
        # A card's outline has the card's own index.
        self._outlines = [(card.outline, card.radius) for card in cards.values()]
        self.point = self._add(shapely.Point(0, 0))
        self.templates = {name: self._template(name, given) for name, given in templates.items()}
        # A model may stand in a cloud, and cutting it by a true circle is far too slow.
        cloud = shapely.Point(0, 0).buffer(templates["field"].width / 2, quad_segs=4)
        corners = [corner for card in cards.values() if card.infantry for corner in card.corners]
        half = max((max(abs(corner.real), abs(corner.imag)) for corner in corners), default=1.0)
        self.markers = {
            # A counter is no smaller than any stand, and so keeps a place clear for one.
            "counter": self._add(geometry.square_base(2 * half + options.counter_margin)),
            "cloud": self._add(cloud),
            "field": self.templates["field"].outline,
        }
        self.guns: dict[str, list[Gun]] = {name: [] for name in cards}
        rows: list[tuple[complex, float, float, float, int, int, complex, float, bool, float]] = []
        for card in cards.values():
            for number, mount in enumerate(card.mounts):
                muzzle = shapely.Polygon(mount.muzzle(Pose(0, 0)))
                outline = card.index if card.infantry else self._add(muzzle)
                arc = Pose(0, 0, mount.bearing).heading, mount.width
                sweep = Pose(0, 0, mount.width / 2).heading, abs(mount.centre)
                for at_infantry, fires in ((False, mount.at_vehicles), (True, mount.at_infantry)):
                    for fire in fires:
                        template = self.templates[fire.template] if fire.template else None
                        self.guns[card.id].append(
                            Gun(len(rows), mount, fire, template, at_infantry)
                        )
                        burst = template.radius if template else 0.0
                        ranges = fire.ranges[0], fire.ranges[-1]
                        rows.append((*arc, *ranges, outline, number, *sweep, at_infantry, burst))
        window = self._add(window_outline())
        self.legs, giants = self.point, np.zeros(len(cards), GIANT)
        if titans := [card for card in cards.values() if card.titan]:
            self.legs, face = self._add(hull.legs, hull.leg_radius), self._add(hull.model)
            for card in titans:
                # Its last gun is the one in its head.
                giants[card.index] = face, rows[self.guns[card.id][-1].index][4], card.cloak
        shapes, radii = zip(*self._outlines, strict=True)
        self.outlines = Shapes(shapes, radii)
        self.arms = Arms(
            guns=np.array(rows, GUN),
            firsts=np.cumsum([0, *map(len, self.guns.values())], dtype=np.int64),
            odds=self._odds(cards, options),
            range_in_arc=options.range_to == "part-in-arc",
            models_block=options.models_block,
            window=window,
            giants=giants,
            longest=max((row[3] + row[7] for row in rows), default=0.0),
            bursts=any(row[-1] for row in rows),
        )
        kinds = {
            (name, gun.at_infantry, gun.template is None)
            for name, guns in self.guns.items()
            for gun in guns
        }
        self._splashers = {kind[:2] for kind in kinds if (*kind[:2], True) not in kinds}
        self._with_buildings: dict[shapely.Polygon, tuple[Packed, complex]] = {}

    def guns_against(self, firer: Card, target: Card) -> list[Gun]:
        """Each mount's guns for that kind of target; or, where it has none, its first other."""
        found = []
        for mount in firer.mounts:
            own = [gun for gun in self.guns[firer.id] if gun.mount is mount]
            found += [gun for gun in own if gun.at_infantry == target.infantry] or own[:1]
        return found

    def lays_templates(self, firer: Card, target: Card) -> bool:
        """Whether all that a card can fire at some kind of target is bursts and flames."""
        return (firer.id, target.infantry) in self._splashers

    def twin(self, firer: Card, gun: Gun, target: Card) -> Gun | None:
        """The gun by which a template attacks one of the models under it, if it can harm it."""
        for other in self.guns[firer.id]:
            alike = other.mount is gun.mount and other.fire.mode == gun.fire.mode
            if alike and other.template and other.at_infantry == target.infantry:
                return other
        return None

    def outlines_with(self, building: shapely.Polygon) -> tuple[Packed, complex]:
        """All the outlines and, last, a building's about a centre; and where that centre is."""
        if building not in self._with_buildings:
            if len(self._with_buildings) >= _MOST_BUILDINGS_KEPT:
                self._with_buildings.clear()
            x, y = shapely.get_coordinates(building.centroid)[0].tolist()
            shapes, radii = zip(*self._outlines, (Pose(-x, -y).place(building), 0.0), strict=True)
            self._with_buildings[building] = Shapes(shapes, radii).packed, complex(x, y)
        return self._with_buildings[building]

    def _add(self, outline: BaseGeometry, radius: float = 0.0) -> int:
        self._outlines.append((outline, radius))
        return len(self._outlines) - 1

    def _template(self, name: str, given: TemplateSchema) -> Template:
        outline, radius = template_outline(given)
        index = self._add(outline, radius)
        return Template(name, index, not radius, corners_of(outline), radius, given.length or 0.0)

    def _odds(self, cards: Mapping[str, Card], options: Options) -> np.ndarray:
        guns = list(itertools.chain(*self.guns.values()))
        table = np.zeros((len(guns), len(Stance), len(cards), 2, len(Cover), len(Posture)))
        alike = {odds.defences(card): card for card in cards.values()}
        for gun, stance, card in itertools.product(guns, Stance, alike.values()):
            mount, fire = gun.mount, gun.fire
            if gun.at_infantry != card.infantry or odds.why_not(mount, fire, stance, options):
                continue
            if mount.missile:
                table[gun.index, Stance.SNAP_FIRE, card.index] = _SOME_CHANCE
                continue
            for cover, posture in itertools.product(Cover, Posture):
                added = odds.modifiers(mount, fire, stance, options, card, cover, posture)
                total, elite = sum(added.values()), added.get("elite", 0)
                table[gun.index, stance, card.index, : len(fire.to_hit), cover, posture] = [
                    odds.pressure(fire, mount.barrels, score - total, options)
                    if card.titan
                    else odds.kill_chance(fire, mount.barrels, score - total, card, options, elite)
                    for score in fire.to_hit
                ]
        for card in cards.values():
            table[:, :, card.index] = table[:, :, alike[odds.defences(card)].index]
        return table
