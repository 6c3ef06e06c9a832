"""The auditor's own account of a battle, and the simplest questions about it."""

import copy
from collections import Counter, defaultdict
from functools import cached_property
from types import SimpleNamespace

import shapely

from tests.audit.epic2.models import Model, disc, region
from tests.audit.shapes import outline_of

CONTACT = 0.1


class Piece:
    def __init__(self, entry, grounds):
        self.id, self.kind, self.height = entry["id"], entry["kind"], entry["height"]
        self.ground = SimpleNamespace(**grounds[self.kind])
        self.body = region(outline_of(entry))

    def __repr__(self):
        return self.id

    def holds(self, at):
        near = abs(at - self.body.at) <= self.body.reach
        return near and shapely.intersects_xy(self.body.core, at.real, at.imag)

    @cached_property
    def heart(self):
        """What lies more than 2 cm into a wood or a building."""
        return region(self.body.core.buffer(-2, join_style="mitre"))

    @cached_property
    def front(self):
        """The ends of its first side, with the inside on the left."""
        ring = self.body.core.exterior
        return [complex(*each) for each in ring.coords[:2]][:: 1 if ring.is_ccw else -1]


class Table:
    def __init__(self, header):
        self.setup = setup = header["setup"]
        self.sides = [side["id"] for side in header["sides"]]
        self.defender, self.cards = setup["defender"], {c["id"]: c for c in header["cards"]}
        self.outline = shapely.box(0, 0, setup["table"]["width"], setup["table"]["depth"])
        self.models = {entry["id"]: Model(entry, setup) for entry in header["models"]}
        self.giants = [model for model in self.models.values() if model.giant]
        self.detachments = defaultdict(list)
        for model in self.models.values():
            self.detachments[model.detachment].append(model)
        self.pieces, self.goings, self.works_as_built = {}, {}, {}
        for entry in setup["table"]["terrain"]:
            self.build(entry)
        self.turn, self.first = 0, None
        self.poses, self.bodies, self.aboard, self.lost, self.posts = {}, {}, {}, {}, {}
        self.orders, self.status, self.conditions = {}, defaultdict(set), {}
        self.markers, self.objectives, self.hidden, self.zones = {}, {}, {}, {}
        self.shaken, self.broken, self.bosses, self.blasted = {}, set(), {}, []
        self.spent, self.drained, self.rounds, self.reloading = set(), Counter(), {}, {}
        self.new_turn()

    def new_turn(self):
        self.last_orders, self.orders = self.orders, {}
        self.fired, self.fought, self.volleys = set(), [], []
        self.travelled, self.charged_up = Counter(), Counter()

    def copy(self):
        """As it is now, to measure on after losses."""
        twin = copy.copy(self)
        twin.poses, twin.bodies, twin.pieces = {**self.poses}, {**self.bodies}, {**self.pieces}
        twin.status = defaultdict(set, {name: {*models} for name, models in self.status.items()})
        twin.orders = {**self.orders}
        twin.conditions = {model: each.copy() for model, each in self.conditions.items()}
        return twin

    def build(self, entry):
        self.pieces[entry["id"]] = Piece(entry, self.setup["grounds"])
        self.works_as_built.setdefault(entry["id"], self.pieces[entry["id"]].body.core)
        self.goings.clear()

    def place(self, model, pose):
        self.poses[model], self.bodies[model] = pose[:3], model.body(pose)
        self.aboard.pop(model, None)

    def lift(self, model):
        for places in (self.poses, self.bodies, self.aboard):
            places.pop(model, None)

    # Who is who

    def has(self, model, status):
        return model in self.status[status]

    def other(self, side):
        return self.sides[1 - self.sides.index(side)]

    def side(self, model):
        return self.other(model.side) if model in self.status["captured"] else model.side

    def owner(self, detachment):
        return self.side(self.detachments[detachment][0])

    def order(self, model):
        return self.orders.get(model.detachment)

    def commands(self, detachment):
        return any("command" in model.can for model in self.detachments[detachment])

    def is_free(self, model):
        """Whether it comes with a Titan or a stronghold, and does not count against its card."""
        return model.id not in self.cards[model.card]["models"]

    def survivors(self, detachment):
        return [m for m in self.detachments[detachment] if m in self.poses or m in self.aboard]

    def carriers(self, detachment):
        """Its models on the table, and the transports that the others are in."""
        return list(dict.fromkeys(self.aboard.get(m, m) for m in self.survivors(detachment)))

    def passengers(self, vehicle):
        return [model for model, carrier in self.aboard.items() if carrier is vehicle]

    def able(self, ability, side):
        there = (m for m in (*self.poses, *self.aboard) if ability in m.can and m.side == side)
        return [model for model in there if not self.has(model, "immobilised")]

    def alive(self, ability, side):
        models = self.models.values()
        return any(ability in m.can and m.side == side and m not in self.lost for m in models)

    def works(self, model, mount):
        condition = self.conditions.get(model)
        return not condition or mount not in condition.damaged | condition.destroyed

    def working(self, model, rule):
        return [mount for mount in model.fitted(rule) if self.works(model, mount)]

    def in_waaagh(self, model):
        return model.army == "orks" and any(m.side == model.side for m in self.status["waaagh"])

    # Where things are

    def body(self, thing):
        """Of a model or its transport, a piece or a point."""
        if isinstance(thing, Model):
            return self.bodies[self.aboard.get(thing, thing)]
        return thing.body if isinstance(thing, Piece) else disc(thing, 0.01)

    def within(self, one, other, limit):
        return self.body(one).within(self.body(other), limit)

    def reaches(self, model, detachment, limit):
        return any(self.within(model, each, limit) for each in self.carriers(detachment))

    def around(self, body, limit):
        """The models that may be within a distance, by a rough test."""
        at, far = body.at, body.reach + limit + 0.01
        return [m for m, other in self.bodies.items() if abs(other.at - at) <= far + m.reach]

    def near(self, body, limit):
        return [m for m in self.around(body, limit) if body.within(self.bodies[m], limit)]

    def enemies(self, model):
        side = self.side(model)
        return [each for each in self.poses if self.side(each) != side]

    def foes(self, model):
        """The enemies that it is in contact with."""
        if model not in self.bodies:
            return []
        body, side, high = self.bodies[model], self.side(model), self.has(model, "high")
        return [
            each
            for each in self.around(body, CONTACT)
            if self.side(each) != side and self.has(each, "high") == high
            if body.within(self.bodies[each], CONTACT)
        ]

    def is_pinned(self, model):
        if model.airborne:
            return not model.flies and any("skimmer" in foe.can for foe in self.foes(model))
        return any(foe.size >= model.size for foe in self.foes(model))

    def under(self, at):
        return [piece for piece in self.pieces.values() if piece.holds(at)]

    def stands_in(self, model):
        aloft = self.has(model, "high") or "emplaced" in model.can
        return [] if aloft else self.under(self.bodies[model].at)

    def elevation(self, at):
        hills = (p for p in self.pieces.values() if p.ground.raises and p.holds(at))
        return max((hill.height for hill in hills), default=0.0)

    def buildings(self):
        return [piece for piece in self.pieces.values() if piece.ground.save]

    def near_ulrik(self, model):
        wolf = model.infantry and model.army == "space-wolves"
        priests = self.able("wolf-priest", model.side) if wolf else ()
        return any(each is not model and self.within(each, model, 15) for each in priests)
