"""What characters and idols do for those around them ("Epic Personalities", "Da Gaze of Gork")."""

from sim.games.epic2 import sight
from sim.games.epic2.field import Field
from sim.games.epic2.figures import Ability
from sim.games.epic2.forces import Unit
from sim.games.epic2.terms import Status
from sim.games.epic2.titans.condition import HEAD

ULRIK_REACH, GHAZGHKULL_REACH, GORK_REACH = 15.0, 25.0, 25.0
MEDIC = 5


def is_wolf(unit: Unit) -> bool:
    return unit.troop.infantry and unit.troop.army == "space-wolves"


def near_ulrik(field: Field, unit: Unit) -> bool:
    """Whether a stand has his +1 in close combat and his saving throw. He has neither himself."""
    if not is_wolf(unit) or (body := field.body(unit)) is None:
        return False
    priests = (
        field.body(each) for each in field.able("wolf-priest", unit.side) if each is not unit
    )
    return any(each and sight.within(field, each, body, ULRIK_REACH) for each in priests)


def in_waaagh(field: Field, unit: Unit) -> bool:
    callers = field.having(Status.WAAAGH)
    return unit.troop.army == "orks" and any(
        field.forces.units[m].side == unit.side for m in callers
    )


def is_immune(field: Field, unit: Unit) -> bool:
    return field.has(unit, Status.WAAAGH)


def inspiration(field: Field, detachment: str) -> Unit | None:
    """The hero in sight, or the Gork head nearby, by which a detachment passes any morale test."""
    given = field.forces.detachments[detachment]
    if given.army == "orks":
        idols = [each for each in field.forces.giants if _has_gork_head(field, each)]
        idols = [each for each in idols if field.side_of(each) == given.side]
        return next(
            (g for g in idols if detachment in sight.detachments_near(field, g, GORK_REACH)), None
        )
    heroes: dict[str, Ability] = {"space-wolves": "wolf-priest", "guard": "hero"}
    for hero in field.able(heroes[given.army], given.side) if given.army in heroes else ():
        if hero.id in field.poses and any(
            sight.sees(field, u, hero) for u in field.bodies(detachment)
        ):
            return hero
    return None


def _has_gork_head(field: Field, unit: Unit) -> bool:
    whole = unit.id in field.poses and HEAD not in field.conditions[unit.id].destroyed
    return whole and bool(unit.troop.fitted("gork-head"))


def near_ghazghkull(field: Field, detachment: str) -> bool:
    given = field.forces.detachments[detachment]
    return given.army == "orks" and any(
        detachment in sight.detachments_near(field, warlord, GHAZGHKULL_REACH)
        for warlord in field.able("waaagh", given.side)
    )
