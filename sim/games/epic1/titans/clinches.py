"""Titans whose bases touch ("Close Combat", "Merging Shields")."""

import math
from collections.abc import Callable, Iterable

from geometry import TOLERANCE, Pose
from geometry.poses import turn_between
from sim.games.epic1.contacts import touch
from sim.games.epic1.field import Field
from sim.games.epic1.forces import Unit
from sim.games.epic1.terms import Order, Status
from sim.games.epic1.titans.chassis import Part


def titans_of(field: Field, side: str | None = None) -> list[Unit]:
    """The Titans that are in play."""
    units = (field.forces.units[model] for model in field.titans if model in field.poses)
    return [titan for titan in units if side in (None, titan.side)]


def touching(field: Field, unit: Unit, pose: Pose | None = None) -> list[Unit]:
    """The Titans whose bases a model touches or stands on, but for any in stasis."""
    pose = pose or field.poses[unit.id]
    return [
        titan
        for titan in titans_of(field)
        if titan is not unit
        and abs(field.poses[titan.id].at - pose.at) <= titan.card.reach + unit.card.reach + 1
        and touch(field.board.gap(unit.figure, pose, titan.figure))
        and not field.has(titan, Status.FROZEN)
    ]


def opponents(field: Field, unit: Unit, pose: Pose | None = None) -> list[Unit]:
    return [titan for titan in touching(field, unit, pose) if titan.side != unit.side]


def fresh_opponents(state: Field, titan: Unit) -> list[Unit]:
    """The opponents that a Titan has come to grips with this turn."""
    return [foe for foe in opponents(state, titan) if {titan.id, foe.id} not in state.clinches]


def note_clinches(state: Field) -> None:
    """As a turn begins: these pairs have fought a turn of close combat."""
    pairs = ((titan, foe) for titan in titans_of(state) for foe in opponents(state, titan))
    state.clinches = frozenset(frozenset((titan.id, foe.id)) for titan, foe in pairs)


def _joined(field: Field, titan: Unit, linked: Callable[[Unit, Unit], bool]) -> list[Unit]:
    group = [titan]
    for member in group:
        group += [t for t in touching(field, member) if t not in group and linked(member, t)]
    return group


def melee_of(field: Field, titan: Unit) -> list[Unit]:
    """A Titan, and then all that are in the same close combat."""
    return _joined(field, titan, lambda one, other: one.side != other.side)


def shield_group(field: Field, titan: Unit) -> list[Unit]:
    """A Titan, and then all that its shields are merged with."""

    def merged(one: Unit, other: Unit) -> bool:
        steady = Order.FIRST_FIRE in (field.order_of(one), field.order_of(other))
        return one.side != other.side or (steady and field.forces.options.merge_shields)

    return _joined(field, titan, merged)


def with_melees(field: Field, units: Iterable[Unit]) -> list[Unit]:
    """What is under a burst, and every Titan that is in close combat with any of it."""
    caught = list(units)
    joined = [each for unit in caught if unit.card.titan for each in melee_of(field, unit)]
    return list(dict.fromkeys([*caught, *joined]))


def fair_game(state: Field, titan: Unit) -> tuple[list[Unit], bool]:
    """The enemies that a Titan may shoot at, and whether that is because it is in close combat."""
    if opponents(state, titan):
        return fresh_opponents(state, titan), True
    return state.enemies_of(titan), False


def in_reach(field: Field, titan: Unit, part: Part, foe: Unit) -> bool:
    """Whether some part of an opponent's base is in a mount's arc."""
    place = field.forces.armoury.hull.places[part]
    pose, at = field.poses[titan.id], field.poses[foe.id].at
    spread = math.degrees(math.asin(min(foe.card.radius / abs(at - pose.at), 1)))
    off = abs(turn_between(place.bearing, pose.bearing_to(at)))
    return off - spread <= place.width / 2 + TOLERANCE
