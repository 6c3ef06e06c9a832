"""A model's close assault factor and its dice in close combat, by cause."""

from sim.games.epic2 import auras, modifiers
from sim.games.epic2.field import Field
from sim.games.epic2.forces import Unit
from sim.games.epic2.state import State
from sim.games.epic2.terms import Order, Status
from sim.games.epic2.weapons import WeaponSchema


def gear_of(field: Field, unit: Unit) -> dict[str, WeaponSchema]:
    """The weapons that it can fight with. A ripper fist that has fired is not one."""
    if field.has(unit, Status.IMMOBILISED):
        return {}
    return {
        mount: weapon
        for mount, weapon in unit.troop.mounts.items()
        if modifiers.working(field, unit, mount)
        if not ("fires-or-fights" in weapon.rules and (unit.id, mount) in field.fired)
    }


def own_caf(field: Field, unit: Unit) -> int:
    """With its head and tail, and halved, rounding down, by damage to its crew."""
    whole = unit.troop.figures.caf + sum(weapon.caf for weapon in gear_of(field, unit).values())
    return whole // 2 if unit.troop.giant and field.conditions[unit.id].half_caf else whole


def factors(state: State, unit: Unit, foe: Unit) -> dict[str, int]:
    own = own_caf(state, unit)
    causes = {
        "air to air": own * (unit.troop.flies and unit.can("nimble") and foe.troop.airborne),
        "Ulrik": int(auras.near_ulrik(state, unit)),
        "falling back": -2 * (state.order_of(unit) is Order.FALL_BACK),
        "wind blast": -2 * state.has(unit, Status.WIND_PINNED),
        "energy whip": state.charged_up.get(unit.id, 0),
    }
    return {"caf": own} | {cause: amount for cause, amount in causes.items() if amount}


def dice_of(state: State, unit: Unit, foe: Unit) -> dict[str, int]:
    causes = {
        "outnumbering": sum(foe.id in pair for pair in state.fought),
        "weapons": sum(weapon.combat_dice for weapon in gear_of(state, unit).values()),
        "Waaagh!": int(auras.in_waaagh(state, unit)),
        "Corvus": int(state.has(unit, Status.STORMING)),
    }
    return {"basic": 2} | {cause: amount for cause, amount in causes.items() if amount}
