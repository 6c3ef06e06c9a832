"""The auditor's own account of the models, the units and the score."""

import math
import re
from collections import defaultdict

import shapely

from tests.audit.shapes import TOLERANCE, outline_of, posed

INCH = 2.54
VERTICAL = 5 * INCH + TOLERANCE
CONTACT = 0.02
MARKER = 2.0
LARGE = ("monster", "vehicle")


def abilities_in(texts):
    """Such as {"rapid fire": "2", "pistol": ""}."""
    forms = (re.fullmatch(r'(.+?)(?: ([\dd][\dd+]*?)[+"]?)?', t.lower()) for t in texts)
    return {form[1]: form[2] or "" for form in forms}


class Model:
    """Its base is all that is within `radius` of its `core`."""

    def __init__(self, entry, setup, bought):
        self.id, self.side, self.squad = entry["id"], entry["side"], entry["detachment"]
        self.card, self.datasheet = setup["profiles"][entry["type"]], bought["datasheet"]
        self.sheet = setup["datasheets"][self.datasheet]
        self.keywords, self.radius = set(entry["keywords"]), entry["radius"]
        self.rules = {*self.sheet.get("abilities", ()), bought.get("enhancement")} - {None}
        self.abilities = abilities_in([*self.sheet.get("core", ()), *self.card.get("core", ())])
        self.large = bool(self.keywords & {*LARGE})
        self.outline, self.height = outline_of(entry | {"radius": 0}), entry["height"]
        self.reach = self.radius + max(math.hypot(*point) for point in entry["outline"])
        self.wounds, self.dead, self.pose = self.card["wounds"], False, None

    def put(self, pose):
        self.pose, self.at, self.feet = pose, complex(*pose[:2]), sum(pose[3:])
        self.core = shapely.Point(pose[:2]) if self.radius else posed(self.outline, pose)

    @property
    def hurt(self):
        return self.wounds < self.card["wounds"]

    def gap(self, other):
        """Measured level. It is negative where round bases overlap."""
        if self.radius and other.radius:
            return abs(self.at - other.at) - self.radius - other.radius
        return self.core.distance(other.core) - self.radius - other.radius

    def distance(self, other):
        return math.hypot(max(self.gap(other), 0), self.feet - other.feet)

    def near(self, other, inches):
        limit = inches * INCH + TOLERANCE
        if abs(self.at - other.at) - self.reach - other.reach > limit:
            return False
        return self.gap(other) <= limit and abs(self.feet - other.feet) <= VERTICAL

    def gap_to(self, shape):
        return self.core.distance(shape) - self.radius

    def wholly_in(self, area, slack=TOLERANCE):
        if self.radius:
            return area.contains(self.core) and self.gap_to(area.boundary) >= -slack
        return area.contains(self.core.buffer(-slack))


class Piece:
    def __init__(self, entry, grounds):
        self.id, self.height = entry["id"], entry.get("height", 0)
        self.category, self.area = grounds[entry["kind"]]["category"], outline_of(entry)
        self.storey = grounds[entry["kind"]].get("storey", 3) * INCH
        self.solid = self.category in ("hill", "debris", "barricade")
        self._grown = {}

    def grown(self, by):
        if by not in self._grown:
            self._grown[by] = self.area.buffer(by)
            shapely.prepare(self._grown[by])
        return self._grown[by]


class Table:
    def __init__(self, header):
        self.setup = setup = header["setup"]
        self.sides = [side["id"] for side in header["sides"]]
        self.area = shapely.box(0, 0, setup["table"]["width"], setup["table"]["depth"])
        self.pieces = [Piece(entry, setup["grounds"]) for entry in setup["table"]["terrain"]]
        bought = [entry for side in self.sides for entry in setup["sides"][side]["units"]]
        bought = dict(zip((squad["id"] for squad in header["squads"]), bought, strict=True))
        self.prices = {squad["id"]: squad["points"] for squad in header["squads"]}
        self.models = {m["id"]: Model(m, setup, bought[m["detachment"]]) for m in header["models"]}
        self.rolls = defaultdict(list)
        """Each unit's models, dead or alive, with its Leader's last."""
        for model in self.models.values():
            model.unit = model.squad
            self.rolls[model.unit].append(model)
        self.turn, self.phase, self.active, self.next_up = 0, "set-up", None, None
        self.command_points = {side: setup["sides"][side]["command_points"] for side in self.sides}
        self.victory_points = dict.fromkeys(self.sides, 0)
        self.zones, self.objectives, self.holders, self.claims = {}, {}, {}, {}
        self.aboard, self.reserves, self.led, self.shocked = {}, {}, set(), set()
        self.deeds, self.struck, self.spent = defaultdict(set), set(), set()
        self.boons, self.lingering, self.owed, self.done = {}, [], [], set()

    def side(self, unit):
        return self.rolls[unit][0].side

    def enemy(self, side):
        return self.sides[1 - self.sides.index(side)]

    def living(self, unit):
        return [model for model in self.rolls[unit] if not model.dead]

    def standing(self, unit):
        return [model for model in self.rolls[unit] if model.pose and not model.dead]

    def units(self, side):
        return [unit for unit in self.rolls if self.living(unit) and self.side(unit) == side]

    def fielded(self, side):
        return [unit for unit in self.units(side) if self.standing(unit)]

    def bodies(self):
        """All that are on the table, with the dying."""
        return [model for model in self.models.values() if model.pose]

    def foes(self, side):
        return [model for model in self.bodies() if model.side != side and not model.dead]

    def has(self, unit, *keywords):
        models = self.living(unit) or self.rolls[unit]
        return any(model.keywords.intersection(keywords) for model in models)

    def all_have(self, unit, ability):
        return all(ability in model.abilities for model in self.living(unit))

    def rules(self, unit):
        """A squad's rules last until the attacks that destroy it are over."""
        models = self.rolls[unit] if unit in self.led else self.living(unit) or self.rolls[unit]
        return set().union(*(model.rules for model in models))

    def did(self, unit, *deeds):
        return not self.deeds[unit].isdisjoint(deeds)

    def strength(self, unit):
        living = self.living(unit)
        squads = {model.squad for model in living}
        start = sum(model.squad in squads for model in self.rolls[unit])
        if start == 1:
            return living[0].wounds / living[0].card["wounds"]
        return len(living) / max(start, 1)

    def within(self, unit, other, inches):
        return self.distance(unit, other) <= inches * INCH + TOLERANCE

    def distance(self, unit, other):
        pairs = (a.distance(b) for a in self.standing(unit) for b in self.standing(other))
        return min(pairs, default=math.inf)

    def engaging(self, models):
        foes = self.foes(models[0].side) if models else ()
        return {foe.unit for foe in foes if any(model.near(foe, 1) for model in models)}

    def engaged(self, unit):
        return self.engaging(self.standing(unit))

    def reached_by(self, model):
        """The enemies in its Engagement Range, or within 2" of it across a barricade."""
        close = [foe for foe in self.foes(model.side) if model.near(foe, 2)]
        return [foe for foe in close if model.near(foe, 1) or self._barricaded(model, foe)]

    def _barricaded(self, a, b):
        line = shapely.LineString([a.pose[:2], b.pose[:2]])
        walls = [piece.area for piece in self.pieces if piece.category == "barricade"]
        beside = (w for w in walls if min(a.gap_to(w), b.gap_to(w)) <= INCH + TOLERANCE)
        return any(map(line.intersects, beside))

    def coherent(self, unit):
        models = self.standing(unit)
        mates = {a: {b for b in models if b is not a and a.near(b, 2)} for a in models}
        group = set(models[:1])
        for _ in models:
            group = group.union(*map(mates.get, group))
        needs = min(len(models) - 1, 2 if len(models) >= 7 else 1)
        return len(group) == len(models) and all(len(each) >= needs for each in mates.values())

    def level_of(self, objective):
        hills = (piece for piece in self.pieces if piece.category == "hill")
        return max((h.height for h in hills if h.area.contains(objective)), default=0)

    def in_range(self, model, name):
        point = self.objectives[name]
        if abs(model.at - complex(point.x, point.y)) - model.reach > 4 * INCH:
            return False
        near = model.gap_to(point) - MARKER <= 3 * INCH + TOLERANCE
        return near and abs(model.feet - self.level_of(point)) <= VERTICAL

    def objectives_by(self, unit):
        models = self.standing(unit)
        return [name for name in self.objectives if any(self.in_range(m, name) for m in models)]

    def grant(self, holder, name, span="phase"):
        """Lay something on a unit or a side. A span that is a side ends at its Command phase."""
        self.boons[holder, name] = span

    def under(self, holder, name):
        return (holder, name) in self.boons

    def expire(self, span):
        self.boons = {boon: until for boon, until in self.boons.items() if until != span}
